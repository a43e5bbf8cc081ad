//! A job as data, and the rows that pass through it.
