//! Streams a plan's records.
