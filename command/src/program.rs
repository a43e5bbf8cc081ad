//! The commands that read documents. [`run`] is the whole command, and [`try_run`] and [`run_with`] are the same
//! for Rust code.

pub use scrapec_pipeline::RunError;
pub use scrapec_pipeline::extract::Emptiness;
pub use scrapec_pipeline::monitor::Summary;
pub use scrapec_pipeline::options::{CommonOptions, FetchOptions, ParseShardError, Settings, Shard};
pub use scrapec_pipeline::run::RunOptions;
pub use scrapec_pipeline::sink::SinkOptions;
pub use scrapec_pipeline::warc::{Filter, ParseStatusError, StatusRange};
pub use scrapec_runtime::extractor::{Emit, Event, Extractor, emit};
pub use scrapec_runtime::schema::Schema;

#[doc(hidden)]
pub use crate::limits::LimitOptions;
#[doc(hidden)]
pub use crate::run::{TreeOptions, tree, url, with_patterns};
pub use crate::run::{run, run_with, try_run};
pub use crate::standalone::main;
#[cfg(feature = "jobs")]
#[doc(hidden)]
pub use crate::{run::run_job, standalone::main_with_jobs};
