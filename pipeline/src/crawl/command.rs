//! The command: checks the options, opens the state, and tidies up.

use std::process::ExitCode;

use super::course::Course;
use super::engine::Ending;
use super::given::Lists;
use super::interrupt::Interrupt;
use super::ledger::Ledger;
use super::patterns::Patterns;
use super::progress::Opener;
use super::scope::Scope;
use super::{CrawlOptions, open_files};
use crate::program::{Encoding, Extractor, Monitor, Shape, Sources, Stop, Summary, exit_status, written};
use crate::say::say;
use crate::{Access, AtomicFile};

/// Crawls, or goes on with a crawl that was stopped. It blocks, and reports on standard error.
///
/// `extractor` reads the start pages. `others` are the patterns that `follow` may name.
/// It leaves the process's signals and limits as they are.
pub fn crawl(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    options: CrawlOptions,
) -> Result<Summary, Stop> {
    execute(extractor, others, options, &Interrupt::default()).map(|(summary, _)| summary)
}

/// As [`crawl`], for a program that ends with the crawl. The status is as for [`run`](crate::program::run).
///
/// It raises the limit on open files, and takes over Ctrl-C and SIGTERM for good. Either of them makes it keep its
/// progress, say how to go on, and end the process.
pub fn run(extractor: &dyn Extractor, others: &[(&str, &dyn Extractor)], options: CrawlOptions) -> ExitCode {
    open_files::raise_limit();
    let interrupt = Interrupt::wanted();
    let outcome = execute(extractor, others, options, &interrupt);
    let is_finished = matches!(outcome, Ok((_, Ending::Finished)));
    let status = exit_status(outcome.map(|(summary, _)| summary));
    if !is_finished {
        interrupt.pass_on();
    }
    status
}

fn execute(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    mut options: CrawlOptions,
    interrupt: &Interrupt,
) -> Result<(Summary, Ending), Stop> {
    let patterns = Patterns::new(extractor, others, &options.follow).map_err(Stop::Mistake)?;
    let mut shape =
        Shape::of_all(&patterns.extractors, &options.common, Sources::Crawl).map_err(Stop::Mistake)?;
    let (scope, manners) =
        (Scope::new(&options).map_err(Stop::Mistake)?, options.manners().map_err(Stop::Mistake)?);
    check_files(&options)?;
    // A summary would count no pages.
    options.common.quiet |= options.results_so_far;

    let (monitor, mut lists) = (Monitor::new(&options.common, true), Lists::new(&options.urls));
    let opener = Opener {
        patterns: &patterns,
        options: &mut options,
        shape: &mut shape,
        lists: &mut lists,
        monitor: &monitor,
    };
    let (progress, frontier) = opener.open()?;
    if progress.is_resumable() {
        shape.encoding = Encoding::Json;
    }
    let mut ledger = Ledger {
        is_resumed: frontier.last_id > 0,
        frontier,
        scope,
        monitor,
        output: None,
        records: None,
        max_pages: options.max_pages,
        stopped_between_pages: false,
    };
    let course = Course { options: &options, shape: &shape, progress: &progress, interrupt, manners };
    let (outcome, has_begun) = match course.prepare(patterns, &lists, &mut ledger) {
        Ok((materials, requests)) => (course.go(&materials, requests, &mut ledger), true),
        Err(stop) => (Err(stop), false),
    };

    // The state's files are closed before its folder is removed.
    let Ledger { frontier, monitor, .. } = { ledger };
    let summary = if has_begun { monitor.finish() } else { Summary::default() };
    let (run, has_results) = (frontier.state.run_id().to_owned(), frontier.extracted > 0);
    drop(frontier);
    match &outcome {
        Ok(Ending::Finished) => progress.finish(&options, &run)?,
        Ok(Ending::Stopped) => {}
        Err(_) if !has_results => progress.abandon(),
        Err(_) if has_begun && progress.is_implicit() => {
            _ = say(&format!("note: {}", progress.advice(&options)))
        }
        Err(_) => {}
    }
    outcome.map(|ending| (summary, ending))
}

fn check_files(options: &CrawlOptions) -> Result<(), Stop> {
    let warc = options.save_warc.as_deref();
    let files = [&written::named(&options.common)[..], &[("--save-warc", warc)]].concat();
    written::check(&files, &options.urls).map_err(Stop::Mistake)?;
    match warc.filter(|path| path.is_file() || path.is_dir() || !path.exists()) {
        Some(path) if let Err(error) = AtomicFile::create(path, Access::Ordinary) => {
            Err(Stop::Failed(format!("cannot write to {}: {error}", path.display())))
        }
        _ => Ok(()),
    }
}
