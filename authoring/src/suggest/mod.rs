//! Writes a pattern from example values.
//!
//! It finds the values in a page, lists ways to reach them by how likely each is to last, and runs the
//! likeliest in the interpreter until one fits every page. Each way has a *cost*, which says how likely it is
//! to give something else on another page of the site. Costs add up, and only their order matters.
//!
//! ```
//! use scrapec::{Context, Pattern};
//! use scrapec_authoring::suggest::{ExamplePage, ExampleValues, Syntax, suggest};
//!
//! let page = ExamplePage { name: "larch.html", input: "<h1>Larch</h1>".into(), context: Context::new() };
//! let values = ExampleValues::new([("title", "Larch")], Syntax::GraphQuery)?;
//! let suggestion = suggest(&[page], &values, None)?;
//!
//! let pattern = Pattern::parse(&suggestion.pattern, Syntax::GraphQuery.language())?;
//! assert_eq!(pattern.extract("<h1>Oak</h1>")?["title"], "Oak");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
mod spelling;
mod substring;
mod syntax;
mod template;
mod text;
mod trial;
mod value_type;

pub use error::{Error, Goal, MissingValue};
pub use examples::{ExamplePage, ExampleValues};
pub use search::{Shape, Suggestion, suggest};
pub use syntax::Syntax;
