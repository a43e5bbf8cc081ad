//! Writes a pattern from example values.
//!
//! It finds the values in a page, lists ways to reach them by how likely each is to last, and runs the
//! likeliest in the interpreter until one fits every page.

mod cut;
mod draft;
mod error;
mod examples;
mod graphquery;
mod json_spots;
mod labels;
mod listing;
mod matcher;
mod names;
mod nearest;
mod recipes;
mod records;
mod scrapemark;
mod search;
mod selector;
mod selectors;
mod sketch;
mod spots;
mod syntax;
mod text;
mod tree;
mod trial;

pub use error::{Error, Goal, MissingValue};
pub use examples::{ExamplePage, ExampleValues};
pub use search::{Shape, Suggestion, suggest};
pub use syntax::Syntax;
#[doc(hidden)]
pub use text::quoted;
