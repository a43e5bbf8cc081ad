//! Tools for writing patterns and keeping them working.
//!
//! | Module | Does |
//! |---|---|
//! | [`suggest`] | Writes a pattern from example values |
//! | [`diagnosis`] | Says why a pattern does not match a page, or leaves a field empty |
//! | [`check`] | Counts how well a pattern fits many pages, and compares that with a baseline |
//!
//! They take patterns and documents, and give values. None prints, fetches a page or writes a file.

pub mod check;
pub mod diagnosis;
pub mod suggest;
mod tree;
