//! Writes a pattern from example values.
//!
//! It finds the values in a page, lists ways to reach them by how likely each is to last, and runs the
//! likeliest in the interpreter until one fits every page.

mod draft;
mod error;
mod examples;
mod finder;
mod graphquery;
mod json_values;
mod labels;
mod listing;
mod locators;
mod names;
mod nearest;
mod occurrence;
mod page;
mod records;
mod scrapemark;
mod search;
mod selector;
mod selectors;
mod substring;
mod syntax;
mod template;
mod text;
mod trial;

pub use error::{Error, Goal, MissingValue};
pub use examples::{ExamplePage, ExampleValues};
pub use search::{Shape, Suggestion, suggest};
pub use syntax::Syntax;
#[doc(hidden)]
pub use text::quoted;
