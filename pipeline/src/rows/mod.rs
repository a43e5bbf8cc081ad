//! Typed rows. A pattern emits its result as events, which become [`Values`] or, for a JSON output, text.
//!
//! Columns, counts, required fields and a crawl's links are all read from those, and never from JSON.

#[cfg(feature = "program")]
mod batch;
mod cells;
mod json;
#[cfg(feature = "program")]
mod spooled;
#[cfg_attr(not(feature = "program"), expect(dead_code))]
mod value;

pub(crate) use cells::fill_cells;
pub(crate) use value::{Value, Values};
#[cfg(feature = "program")]
pub(crate) use {
    batch::{Data, RowBatch},
    json::{JsonWriter, write_json},
    spooled::read_spooled,
    value::{Kind, path_after},
};
