//! Functions of values: filters, conversions and regular expressions. None of them searches a document.

pub(crate) mod backtracking;
pub mod datum;
pub mod filter;
pub mod typed;
