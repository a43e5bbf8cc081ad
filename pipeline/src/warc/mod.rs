//! Reads web archives.
