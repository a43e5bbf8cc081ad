//! What lets several patterns share the work on one document.
//!
//! Each pattern runs its own matcher. A [`Shared`] document is decoded once, and lends its tree to
//! each matcher that opens it. A lent page has an index, which turns a search's [`Constraint`]s into the
//! few elements that are worth testing. The index only ever rules elements out, and the matcher's
//! own tests decide about the rest, so it cannot add to a result.

mod cache;
mod constraint;
mod entries;
mod index;
mod literal;
mod offsets;
mod shared;
mod tags;
mod text;
mod values;

pub(crate) use cache::{CachedTree, Form, TreeCache};
pub use constraint::Constraint;
pub use index::{candidates, elements_among, is_indexed};
pub(crate) use index::{next_indexed, pieces_with};
pub use shared::{Member, Shared};
