//! Gives the authoring commands their pages, which are read just as `run` reads them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use scrapec::program::{self, CommonOptions, Emit, FetchOptions, RunOptions, Settings, emit};
use scrapec::runtime::counted;
use scrapec::{Context, Error, Input};
use scrapec_authoring::diagnosis::{Depth, Findings, TracedPattern};
use serde_json::Value;

use crate::failure::Failure;

const NO_PAGES: &str = "there is no page to try the pattern on; \
    save some of the site's pages in a folder and name that, or name files, URLs or a WARC archive";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct PageOptions {
    /// Resolve the links of files and standard input against this absolute URL
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    fetch: FetchOptions,
}

/// How many pages were reached, and how many inputs failed. Each failure has been reported.
pub struct Counts {
    pub pages: u64,
    pub failures: u64,
}

impl Counts {
    pub fn all_read(&self) -> Result<(), Failure> {
        match self.failures {
            0 => Ok(()),
            count => Err(Failure::WhileRunning(format!("{} could not be read", counted(count, "input")))),
        }
    }
}

/// Runs `work` on each page, on any thread, and hands the page's name and the outcome to `each`, in order.
pub fn for_each<T: Send>(
    mut options: RunOptions,
    work: impl Fn(Input<'_>, &mut Context) -> Result<T, Error> + Sync,
    mut each: impl FnMut(&str, T) + Send,
) -> Result<Counts, Failure> {
    // A page's line of output holds only a ticket for its outcome.
    let (tickets, waiting) = (AtomicU64::new(0), Mutex::new(HashMap::new()));
    let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    let extractor = |input: Input<'_>, context: &mut Context, out: &mut Emit<'_>| {
        let ticket = tickets.fetch_add(1, Ordering::Relaxed);
        let outcome = work(input, context)?;
        waiting().insert(ticket, outcome);
        emit(&ticket, out);
        Ok(())
    };
    (options.with_source, options.common.quiet) = (true, true);
    let summary = program::run_with(&extractor, options, |line| {
        let line: Value = serde_json::from_slice(line).unwrap_or_default();
        let outcome = line["data"].as_u64().and_then(|ticket| waiting().remove(&ticket));
        outcome.into_iter().for_each(|outcome| each(line["source"].as_str().unwrap_or_default(), outcome));
    })?;
    Ok(Counts { pages: tickets.into_inner(), failures: summary.failures() })
}

/// Hands each page's name and findings to `each`, in order. There must be at least one page.
pub fn examine_all(
    pattern: &TracedPattern,
    inputs: Vec<PathBuf>,
    PageOptions { base_url, settings, fetch }: PageOptions,
    depth: Depth,
    each: impl FnMut(&str, Findings) + Send,
) -> Result<Counts, Failure> {
    let common = CommonOptions { settings, fetch, ..CommonOptions::default() };
    let options = RunOptions { inputs, base_url, buffered: true, common, ..RunOptions::default() };
    match for_each(options, |input, context| pattern.examine(input, depth, context), each)? {
        Counts { pages: 0, .. } => Err(Failure::WhileRunning(NO_PAGES.to_owned())),
        counts => Ok(counts),
    }
}
