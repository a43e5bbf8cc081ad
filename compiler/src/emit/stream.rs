//! Writes the ways to stream a plan's records.
