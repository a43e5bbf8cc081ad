//! What the compiler and the pipeline share about jobs. It does no I/O, and is not public API.
//!
//! The compiler makes a [`Job`], which describes the source, the filters and the target, and the [`Code`] for
//! its plans. The pipeline reads and writes, and passes the rows through the [`Filters`] in batches. Templates,
//! SQL names and database URLs are read here, so that the compiler checks exactly what the pipeline will use.

mod batch;
mod code;
mod csv;
pub mod database_url;
mod description;
mod filters;
mod pattern;
mod sql_names;
mod template;

pub use batch::{Batch, Cell};
pub use code::Code;
pub use csv::{Splitter, Survey};
pub use description::{
    Column, DocumentSource, Element, Endpoint, Export, Filter, Import, Job, Mapping, Secret, Selector,
    Separator, Style,
};
pub use filters::{FilterError, Filters};
pub use pattern::pattern_columns;
pub use sql_names::split_sql_names;
pub use template::{Part, parse_template};
