//! The commands that read documents, shared by the `scrapec` program and the programs that it builds.
//!
//! [`run`] is the whole command, and [`try_run`] and [`run_with`] are the same for Rust code.

mod archived;
mod body;
mod command;
mod delivery;
mod document;
pub(crate) mod fetch_options;
mod fields;
mod inputs;
#[cfg(feature = "jobs")]
mod job;
mod json_argument;
mod lines;
mod matching;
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
mod summary;
mod tasks;
pub(crate) mod warnings;
mod worker;
pub(crate) mod written;

pub use command::{run, run_with, tree, try_run, url};
pub use fetch_options::{FetchOptions, split_pairs};
pub use fields::Emptiness;
pub use monitor::Monitor;
pub use options::{CommonOptions, LimitOptions, RunOptions, TreeOptions};
pub use report::{Failure, Outcome, Provenance, Report};
pub use scrapec_runtime::extractor::{Emit, Event, Extractor, emit};
pub use scrapec_runtime::schema::Schema;
pub use set::{Set, with_patterns};
pub use settings::Settings;
pub(crate) use shape::Encoding;
pub use shape::{Shape, Sources};
pub use shard::Shard;
pub use standalone::main;
pub use stop::{Stop, exit_status};
pub use summary::Summary;
pub(crate) use worker::{Page, Worker};

#[cfg(feature = "jobs")]
pub use {job::run_job, standalone::main_with_jobs};

pub use crate::sink::SinkOptions;
pub use crate::warc::{Filter, StatusRange};
