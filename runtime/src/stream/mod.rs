//! Hands over records while a document's bytes still arrive.
