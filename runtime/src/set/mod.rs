//! What lets several patterns share the work on one document.
//!
//! Each pattern runs its own matcher. A [`Shared`] document is decoded once, and lends its tree to
//! each matcher that opens it. A lent page has an index, which turns a search's [`Clue`]s into the
//! few elements that are worth testing.

mod clue;
mod shared;
mod shelf;

pub use clue::Clue;
pub use shared::Shared;
pub(crate) use shelf::{Form, Loan, Shelf, borrow};
