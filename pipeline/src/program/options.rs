//! The options of `run` and `tree`.
//!
//! Clap repeats a value that it rejects, so options that may hold a secret are plain strings here.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use scrapec_runtime::Error;

use super::Settings;
use crate::SessionBuilder;

pub(super) type Pairs = Vec<(String, String)>;

/// The inputs and options of `run`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunOptions {
    /// Files, folders, http(s) URLs, or - for standard input, which is the default
    #[arg(value_name = "INPUT")]
    pub(super) inputs: Vec<PathBuf>,

    /// Make the request that the pattern describes, and extract from the answer
    #[arg(long = "fetch", conflicts_with = "inputs")]
    pub(super) makes_request: bool,

    /// Print this value of a data_def, such as total-item-count, in place of the result
    #[arg(long, value_name = "NAME")]
    pub(super) value: Option<String>,

    /// Write to this file, which only a finished run replaces
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Wrap each line as {"source": ..., "data": ...}
    #[arg(long)]
    pub(super) with_source: bool,

    /// Resolve the links of files and standard input against this absolute URL
    #[arg(long, value_name = "URL")]
    pub(super) base_url: Option<String>,

    /// How many files to work on at once [default: all cores]
    #[arg(short = 'j', long, value_name = "THREADS")]
    pub(super) threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub(super) settings: Settings,

    #[command(flatten)]
    pub(super) fetch: FetchOptions,
}

impl RunOptions {
    /// The file given with `-o`, unless that is `-` for standard output.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }
}

/// The input and options of `tree`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct TreeOptions {
    /// A file, an http(s) URL, or - for standard input
    pub(super) input: PathBuf,

    #[command(flatten)]
    fetch: FetchOptions,
}

impl From<TreeOptions> for RunOptions {
    fn from(TreeOptions { input, fetch }: TreeOptions) -> Self {
        RunOptions {
            inputs: vec![input],
            makes_request: false,
            value: None,
            output: None,
            with_source: false,
            base_url: None,
            threads: None,
            settings: Settings::default(),
            fetch,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Fetching")]
pub(super) struct FetchOptions {
    /// Let links and redirects lead to this host although it is not public; repeatable
    #[arg(long, value_name = "HOST")]
    pub(super) allow_host: Vec<String>,

    /// Send this header to one origin; repeatable
    #[arg(long, value_name = "NAME: VALUE")]
    pub(super) header: Vec<String>,

    /// POST this field to the URL inputs on one origin; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub(super) form: Vec<String>,

    /// The origin that --header and --form are for, unless the inputs and base URL have just one
    #[arg(long, value_name = "URL")]
    pub(super) origin: Option<String>,

    /// Add this parameter to every URL input; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub(super) query: Vec<String>,

    /// Load cookies from this Netscape cookie file, and save them to it
    #[arg(long, value_name = "FILE")]
    pub(super) cookie_jar: Option<PathBuf>,

    /// The User-Agent header, for all origins [default: the pattern's, or scrapec/VERSION]
    #[arg(long, value_name = "TEXT")]
    pub(super) user_agent: Option<String>,

    /// Use this HTTP or SOCKS proxy, or none if empty [default: from the environment]
    #[arg(long, value_name = "URL")]
    pub(super) proxy: Option<String>,

    /// The limit for each attempt at a request, body included
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = SessionBuilder::DEFAULT_TIMEOUT.as_secs_f64())]
    pub(super) timeout: f64,

    /// How many more attempts may follow one that failed
    #[arg(long, value_name = "N", default_value_t = SessionBuilder::DEFAULT_RETRIES)]
    pub(super) retries: usize,

    /// The limit for a decompressed body, in bytes or with K, M or G
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    #[arg(default_value_t = SessionBuilder::DEFAULT_MAX_BODY)]
    pub(super) max_body: usize,
}

/// The error is `usage` alone, as the text may be a secret.
pub(super) fn split_pairs(texts: &[String], separator: char, usage: &str) -> Result<Pairs, String> {
    let split = |text: &String| text.split_once(separator).map(|(name, value)| (name.into(), value.into()));
    texts.iter().map(split).collect::<Option<_>>().ok_or_else(|| usage.to_owned())
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let is_duration = |&seconds: &f64| Duration::try_from_secs_f64(seconds).is_ok_and(|time| !time.is_zero());
    text.parse().ok().filter(is_duration).ok_or("expected a number of seconds above 0")
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let multiplier: usize = match unit.to_ascii_uppercase().as_str() {
        "" => 1,
        "K" | "KIB" => 1 << 10,
        "M" | "MIB" => 1 << 20,
        "G" | "GIB" => 1 << 30,
        _ => return Err("expected a size such as 500000, 800K or 64M"),
    };
    digits
        .parse()
        .ok()
        .and_then(|count| multiplier.checked_mul(count))
        .filter(|bytes| (1..=Error::MAX_DOCUMENT_BYTES).contains(bytes))
        .ok_or("expected a size above 0 and under 2G")
}
