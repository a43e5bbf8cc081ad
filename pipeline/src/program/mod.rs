//! The commands that read documents, shared by the `scrapec` program and the programs that it builds.
//!
//! [`run`] is the whole command, and [`try_run`] and [`run_with`] are the same for Rust code. [`Shape`],
//! [`Worker`] and [`Monitor`] are the pieces that it shares with a crawl.

mod archived;
mod body;
mod command;
mod delivery;
mod document;
mod extractor;
pub(crate) mod fetch_options;
mod fields;
mod inputs;
#[cfg(feature = "jobs")]
mod job;
mod json_argument;
mod json_text;
mod limited;
mod lines;
mod monitor;
mod network;
mod opened;
mod options;
pub(crate) mod output;
pub(crate) mod parallel;
mod paths;
mod pattern_request;
mod report;
mod resume;
mod running;
mod set;
mod settings;
mod shape;
mod shard;
mod standalone;
mod stop;
mod streamed;
mod summary;
mod tasks;
pub(crate) mod warnings;
mod worker;
pub(crate) mod written;

pub(crate) use body::Body;
pub use command::{run, run_with, tree, try_run, url};
pub use extractor::Extractor;
pub use fetch_options::{FetchOptions, split_pairs};
pub use fields::Emptiness;
pub(crate) use json_text::strings_at;
pub use monitor::Monitor;
pub use options::{CommonOptions, LimitOptions, RunOptions, TreeOptions};
pub use report::{Failure, Outcome, Provenance, Report};
pub use scrapec_runtime::schema::Schema;
pub use set::{Set, with_patterns};
pub use settings::Settings;
pub use shape::{Shape, Sources};
pub use shard::Shard;
pub use standalone::main;
pub use stop::{Stop, exit_status};
pub use streamed::RecordLines;
pub use summary::Summary;
pub use worker::Worker;

#[cfg(feature = "jobs")]
pub use {job::run_job, standalone::main_with_jobs};

pub use crate::sink::SinkOptions;
pub use crate::warc::{Filter, StatusRange};

/// Appends `value` as JSON on one line.
///
/// # Panics
/// If the value has no JSON form, such as a map whose keys are lists. A pattern's result always has one.
pub fn write_json(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(out, value).expect("the value has a JSON form");
}
