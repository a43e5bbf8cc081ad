//! The options of a run.

use std::path::PathBuf;

use crate::options::CommonOptions;
use crate::warc::Filter;

/// The inputs and options of `run`.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct RunOptions {
    /// Documents and WARC archives: files, folders, http(s) URLs, or - for standard input, which is the default
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// Make the request that the pattern describes, and extract from the answer
    #[arg(long = "fetch", conflicts_with = "inputs")]
    pub makes_request: bool,

    /// Print this value of a data_def, such as total-item-count, in place of the result
    #[arg(long, value_name = "NAME", conflicts_with = "also")]
    pub value: Option<String>,

    /// Wrap each line as {"source": ..., "data": ...}
    #[arg(long)]
    pub with_source: bool,

    /// Resolve the links of files and standard input against this absolute URL
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,

    /// Read each document whole before matching, however large it is
    #[arg(long)]
    pub buffered: bool,

    /// Fetch a job's pages anew, in place of those in its cache
    #[arg(long)]
    pub refresh: bool,

    /// The options that `crawl` has too.
    #[command(flatten)]
    pub common: CommonOptions,

    /// Which pages of an archive to read.
    #[command(flatten)]
    pub filter: Filter,
}
