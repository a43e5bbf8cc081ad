//! Comparisons and invariants that the tests here run on seeded input, and the fuzzer on its own.

#![allow(dead_code, reason = "each test uses a few of them")]

pub mod axes;
pub mod json_cursor;
pub mod json_strict;
pub mod outline;
pub mod reference;
pub mod soup;
pub mod tokens;
