//! Typed rows. A pattern emits its result as events, which become [`Values`] or, for a JSON output, text.
//!
//! Columns, counts, required fields and a crawl's links are all read from those, and never from JSON.

mod batch;
mod cells;
mod json;
mod spooled;
mod value;

pub(crate) use batch::{Data, RowBatch};
pub(crate) use cells::fill_cells;
pub(crate) use json::{JsonWriter, write_json};
pub(crate) use spooled::read_spooled;
pub(crate) use value::{Kind, Value, Values, path_after};
