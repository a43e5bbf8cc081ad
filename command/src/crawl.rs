//! The command `crawl`: fetches pages politely, extracts from them, follows their links, and resumes.
//!
//! ```no_run
//! use scrapec_command::crawl::{CrawlOptions, crawl};
//! use scrapec_command::program::{Extractor, RunError};
//!
//! fn crawl_shop(pattern: &dyn Extractor) -> Result<u64, RunError> {
//!     let mut options = CrawlOptions::default();
//!     options.urls.push("https://shop.example/sitemap.xml".into());
//!     options.common.sink.output = Some("products.jsonl".into());
//!     Ok(crawl(pattern, &[], options)?.failures())
//! }
//! ```

use std::process::ExitCode;

use scrapec_pipeline::RunError;
pub use scrapec_pipeline::crawl::CrawlOptions;
use scrapec_pipeline::crawl::{Ending, Interrupt};
use scrapec_pipeline::monitor::Summary;
use scrapec_runtime::extractor::Extractor;

use crate::signals::Signals;
use crate::status::exit_status;
use crate::terminal::Terminal;

/// Crawls, or goes on with a crawl that was stopped. It blocks, and reports on standard error.
///
/// `extractor` reads the start pages. `others` are the patterns that `follow` may name.
/// It leaves the process's signals and limits as they are.
pub fn crawl(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    options: CrawlOptions,
) -> Result<Summary, RunError> {
    crawl_until(extractor, others, options, None).map(|(summary, _)| summary)
}

/// As [`crawl`], for a program that ends with the crawl. The status is as for [`run`](crate::program::run).
///
/// It raises the limit on open files, and takes over Ctrl-C and SIGTERM for good. Either of them makes it keep its
/// progress, say how to go on, and end the process.
pub fn run(extractor: &dyn Extractor, others: &[(&str, &dyn Extractor)], options: CrawlOptions) -> ExitCode {
    // If this fails, the crawl makes do with fewer connections.
    _ = rlimit::increase_nofile_limit(u64::MAX);
    let signals = Signals::default();
    let outcome = crawl_until(extractor, others, options, Some(&signals));
    let is_finished = matches!(outcome, Ok((_, Ending::Finished)));
    let status = exit_status(outcome.map(|(summary, _)| summary));
    if !is_finished {
        signals.pass_on();
    }
    status
}

fn crawl_until(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    mut options: CrawlOptions,
    interrupt: Option<&dyn Interrupt>,
) -> Result<(Summary, Ending), RunError> {
    // A summary would count no pages.
    options.common.quiet |= options.results_so_far;
    let terminal = Terminal::new(&options.common, true);
    scrapec_pipeline::crawl::crawl(extractor, others, options, terminal, interrupt)
}
