//! The options of `crawl`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::host::Politeness;
use crate::error::RunError;
use crate::options::{CommonOptions, defaults};

const DEFAULT_PER_HOST: NonZeroUsize = NonZeroUsize::new(2).unwrap();
const DEFAULT_DELAY: f64 = 0.5;
const MAX_DELAY: f64 = 86_400.0;

/// With the idle ones, they fit in the usual limit of 1,024 open files. A lower limit allows fewer.
const DEFAULT_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// The options of `crawl`. The default is that of the command line.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct CrawlOptions {
    /// A list of URLs, a sitemap, a feed or a robots.txt: a file, a URL, or - for standard input; repeatable
    #[arg(long, visible_alias = "sitemap", value_name = "FILE", required = true)]
    pub urls: Vec<PathBuf>,

    /// Queue the links in this field, to be read by the same pattern or by PATTERN; repeatable
    #[arg(long, value_name = "FIELD[=PATTERN]")]
    pub follow: Vec<String>,

    /// Go no more than this many links from a start [default: no limit]
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,

    /// Finish after this many pages, failed ones included
    #[arg(long, value_name = "N")]
    pub max_pages: Option<u64>,

    /// Follow links to this host and its subdomains as well as to the start hosts, or with * to any; repeatable
    #[arg(long, value_name = "HOST")]
    pub scope: Vec<String>,

    /// How many requests a host may have at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PER_HOST)]
    pub per_host: NonZeroUsize,

    /// The pause between requests to a host, unless its robots.txt asks for more
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_DELAY)]
    pub delay: f64,

    /// How many requests all hosts together may have at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CONNECTIONS)]
    pub connections: NonZeroUsize,

    /// Do not read robots.txt: for sites of your own
    #[arg(long)]
    pub ignore_robots: bool,

    /// Keep what was fetched in this .warc, .warc.gz or .warc.zst
    #[arg(long, value_name = "FILE")]
    pub save_warc: Option<PathBuf>,

    /// Write the results that a stopped crawl has so far, and fetch nothing
    #[arg(long, conflicts_with = "retry_failed")]
    pub results_so_far: bool,

    /// The options that `run` has too.
    #[command(flatten)]
    pub common: CommonOptions,
}

impl Default for CrawlOptions {
    fn default() -> Self {
        defaults()
    }
}

impl CrawlOptions {
    /// The PATTERN of each `--follow FIELD=PATTERN`.
    #[doc(hidden)]
    pub fn followed_patterns(&self) -> impl Iterator<Item = &str> {
        self.follow.iter().filter_map(|follow| Some(follow.split_once('=')?.1))
    }

    pub(super) fn politeness(&self) -> Result<Politeness, RunError> {
        if !(0.0..=MAX_DELAY).contains(&self.delay) {
            return Err(RunError::mistake(format!(
                "--delay takes a number of seconds from 0 to {MAX_DELAY}"
            )));
        }
        let delay = Duration::from_secs_f64(self.delay);
        Ok(Politeness { per_host: self.per_host.get(), delay, obeys_robots: !self.ignore_robots })
    }
}
