//! Writes a result's schema.
