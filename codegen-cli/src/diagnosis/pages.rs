//! Examines each page of some inputs, which are read just as `run` reads them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use scrapec::program::{self, CommonOptions, FetchOptions, RunOptions, Settings, write_json};
use scrapec::{Context, Input};
use scrapec_pipeline::counted;
use serde_json::Value;

use super::{Findings, Subject};
use crate::failure::Failure;

const NO_PAGES: &str = "there is no page to try the pattern on; \
    save some of the site's pages in a folder and name that, or name files, URLs or a WARC archive";

/// How far to look into a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Counts,
    /// Also where the captures are, and why anything is missing.
    Reasons,
}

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

/// How many pages could not be read. Each has been reported.
pub struct Unread(u64);

impl Unread {
    pub fn all_read(&self) -> Result<(), Failure> {
        match self.0 {
            0 => Ok(()),
            count => Err(Failure::WhileRunning(format!("{} could not be read", counted(count, "input")))),
        }
    }
}

/// Hands each page's name and findings to `each`, in order. There must be at least one page.
pub fn examine_all(
    subject: &Subject,
    inputs: Vec<PathBuf>,
    PageOptions { base_url, settings, fetch }: PageOptions,
    depth: Depth,
    mut each: impl FnMut(&str, Findings) + Send,
) -> Result<Unread, Failure> {
    // A page's line of output holds only a ticket for its findings.
    let (tickets, waiting) = (AtomicU64::new(0), Mutex::new(HashMap::new()));
    let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    let examine = |input: Input<'_>, context: &mut Context, out: &mut Vec<u8>| {
        let ticket = tickets.fetch_add(1, Ordering::Relaxed);
        let findings = subject.examine(input, depth, context)?;
        waiting().insert(ticket, findings);
        write_json(&ticket, out);
        Ok(())
    };
    let common = CommonOptions { settings, fetch, quiet: true, ..CommonOptions::default() };
    let options =
        RunOptions { inputs, base_url, with_source: true, buffered: true, common, ..RunOptions::default() };
    let summary = program::run_with(&examine, options, |line| {
        let line: Value = serde_json::from_slice(line).unwrap_or_default();
        let findings = line["data"].as_u64().and_then(|ticket| waiting().remove(&ticket));
        findings.into_iter().for_each(|findings| each(line["source"].as_str().unwrap_or_default(), findings));
    })?;
    match tickets.into_inner() {
        0 => Err(Failure::WhileRunning(NO_PAGES.to_owned())),
        _ => Ok(Unread(summary.failures())),
    }
}
