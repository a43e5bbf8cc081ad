//! Patterns that are loaded at run time.
