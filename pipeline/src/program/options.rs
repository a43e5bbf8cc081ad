//! The options of the commands. Rust code can fill them in, starting from their defaults.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use scrapec_runtime::{Format, Limits};

use super::settings::parse_format;
use super::{FetchOptions, Settings, Shard};
use crate::sink::SinkOptions;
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

impl RunOptions {
    /// The file given with `-o`, if that is a file.
    pub fn output(&self) -> Option<&Path> {
        self.common.sink.path()
    }
}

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
    pub fn thread_count(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

/// The option that every command has. [Apply](Limits::apply) its limits around the command.
#[derive(clap::Args, Clone, Default)]
#[command(about = None, long_about = None, next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Set document-bytes, token-bytes, nodes-per-byte, steps-per-byte, pattern-bytes or pattern-depth; repeatable
    #[arg(long, global = true, value_name = "NAME=N", value_parser = check_limit)]
    limit: Vec<String>,
}

impl LimitOptions {
    /// Reads a command line that has this option, and the limits that it sets before and after the
    /// subcommand. As a global option, the later ones would replace the earlier.
    pub fn parse<Line: clap::Parser>(before: impl FnOnce(&Line) -> &LimitOptions) -> (Line, Limits) {
        let command = Line::command().mut_arg("limit", |option| option.global(false));
        let option = command.get_arguments().find(|option| option.get_id() == "limit").cloned();
        let matches = command.mut_subcommands(|subcommand| subcommand.args(option.clone())).get_matches();
        let line = Line::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let after = matches.subcommand().and_then(|(_, matches)| matches.get_many::<String>("limit"));
        let settings = Vec::from_iter(before(&line).limit.iter().chain(after.into_iter().flatten()).cloned());
        (line, settings.join(",").parse().expect("each was checked"))
    }
}

fn check_limit(text: &str) -> Result<String, scrapec_runtime::ParseLimitsError> {
    text.parse::<Limits>().map(|_| text.to_owned())
}

/// The input and options of `tree`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct TreeOptions {
    /// A file, an http(s) URL, or - for standard input
    pub(super) input: PathBuf,

    /// Read it as html, xml or json, whatever its name, header and first bytes say
    #[arg(long, value_name = "FORMAT", value_parser = parse_format)]
    format: Option<Format>,

    #[command(flatten)]
    fetch: FetchOptions,
}

impl From<TreeOptions> for RunOptions {
    fn from(TreeOptions { input, format, fetch }: TreeOptions) -> Self {
        let settings = Settings { format, ..Settings::default() };
        let common = CommonOptions { settings, fetch, quiet: true, ..CommonOptions::default() };
        RunOptions { inputs: vec![input], common, ..RunOptions::default() }
    }
}
