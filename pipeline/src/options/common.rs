//! The options that runs and crawls share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use super::fetch::FetchOptions;
use super::settings::Settings;
use super::shard::Shard;
use crate::sink::SinkOptions;

/// The options that `run` and `crawl` share.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct CommonOptions {
    /// Match this pattern too, and print an object keyed by file stem; repeatable
    #[arg(long, value_name = "PATTERN")]
    pub also: Vec<String>,

    /// Give a line for each item of the result's list, or of the list in FIELD
    #[arg(long, value_name = "FIELD", require_equals = true)]
    pub records: Option<Option<String>>,

    /// Leave out the pages that give no data
    #[arg(long)]
    pub skip_empty: bool,

    /// Count a page as failed if this field is empty; repeatable
    #[arg(long, value_name = "FIELD")]
    pub require: Vec<String>,

    /// Stop once more than N pages have failed
    #[arg(long, value_name = "N")]
    pub max_errors: Option<u64>,

    /// Print a summary even if the run is small and goes well
    #[arg(long)]
    pub summary: bool,

    /// Print no summary and no progress bar
    #[arg(short, long, conflicts_with = "summary")]
    pub quiet: bool,

    /// Keep progress in this folder, so that the same command finishes a run that was stopped
    #[arg(long, value_name = "DIR")]
    pub state: Option<PathBuf>,

    /// Try again the pages that failed in earlier runs
    #[arg(long, requires = "state")]
    pub retry_failed: bool,

    /// Do one of N shares of the work, split by file or by host
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// How many threads extract [default: all cores]
    #[arg(short = 'j', long, value_name = "THREADS")]
    pub threads: Option<NonZeroUsize>,

    /// Where the results go.
    #[command(flatten)]
    pub sink: SinkOptions,

    /// What a data_def takes from its caller.
    #[command(flatten)]
    pub settings: Settings,

    /// How URLs are fetched.
    #[command(flatten)]
    pub fetch: FetchOptions,

    /// The pattern's name, which is the default for a table.
    #[arg(skip)]
    pub pattern_name: Option<String>,
}

impl CommonOptions {
    /// What `-j` comes to.
    pub(crate) fn thread_count(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}
