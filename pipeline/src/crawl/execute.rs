//! A crawl from its start to its end: checks the options, opens the state, and tidies up.

use scrapec_runtime::extractor::Extractor;

use super::engine::{Ending, Interrupt};
use super::options::CrawlOptions;
use super::patterns::Patterns;
use super::phases::Crawl;
use super::progress::Progress;
use super::scope::Scope;
use super::start_lists::List;
use super::state_location::Opener;
use crate::atomic_file::{Access, AtomicFile};
use crate::error::RunError;
use crate::extract::{Encoding, Shape, Sources};
use crate::monitor::{Level, Monitor, Observer, Summary};
use crate::options::written_files;
use crate::state;

/// Crawls, or goes on with a crawl that was stopped. It blocks.
///
/// `extractor` reads the start pages. `others` are the patterns that `follow` may name.
pub fn crawl(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    mut options: CrawlOptions,
    observer: Box<dyn Observer>,
    interrupt: Option<&dyn Interrupt>,
) -> Result<(Summary, Ending), RunError> {
    let patterns = Patterns::new(extractor, others, &options.follow)?;
    let mut shape = Shape::of_all(&patterns.extractors, &options.common, Sources::Crawl)?;
    let (scope, politeness) = (Scope::new(&options)?, options.politeness()?);
    check_files(&options)?;

    let monitor = Monitor::new(observer, options.common.max_errors);
    let mut lists = Vec::from_iter(options.urls.iter().cloned().map(List::new));
    let opener = Opener {
        patterns: &patterns,
        options: &mut options,
        shape: &mut shape,
        lists: &mut lists,
        monitor: &monitor,
    };
    let (location, frontier) = opener.open()?;
    if location.is_resumable() {
        shape.encoding = Encoding::Json;
    }
    let mut progress = Progress {
        is_resumed: frontier.last_id > 0,
        frontier,
        scope,
        monitor,
        output: None,
        records: None,
        max_pages: options.max_pages,
        stopped_between_pages: false,
    };
    let phases = Crawl { options: &options, shape: &shape, location: &location, interrupt, politeness };
    let (outcome, has_begun) = match phases.prepare(patterns, &lists, &mut progress) {
        Ok((setup, requests)) => (phases.run(&setup, requests, &mut progress), true),
        Err(stop) => (Err(stop), false),
    };

    // The state's files are closed before its folder is removed.
    let Progress { frontier, mut monitor, .. } = { progress };
    let summary = if has_begun { monitor.finish() } else { Summary::default() };
    let (run, has_results) = (frontier.state.run_id().to_owned(), frontier.extracted > 0);
    drop(frontier);
    match &outcome {
        Ok(Ending::Finished) => location.finish(&options, &run)?,
        Ok(Ending::Stopped) => {}
        Err(_) if !has_results => location.abandon(),
        Err(_) if has_begun && location.is_implicit() => {
            _ = monitor.tell(Level::Note, &location.advice(&options))
        }
        Err(_) => {}
    }
    outcome.map(|ending| (summary, ending))
}

fn check_files(options: &CrawlOptions) -> Result<(), RunError> {
    let warc = options.save_warc.as_deref();
    let files = [&written_files::named(&options.common)[..], &[("--save-warc", warc)]].concat();
    written_files::check(&files, &options.urls)?;
    match warc.filter(|path| path.is_file() || path.is_dir() || !path.exists()) {
        Some(path) if let Err(error) = AtomicFile::create(path, Access::Ordinary) => {
            Err(state::Error::Unwritable(path.to_owned(), error).into())
        }
        _ => Ok(()),
    }
}
