//! The course of a crawl.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use super::CrawlOptions;
use super::engine::Engine;
use super::frontier::Frontier;
use super::host::Manners;
use super::ledger::Ledger;
use super::other_shards;
use super::patterns::Patterns;
use super::pool::Pool;
use super::reader::Materials;
use super::requests::Requests;
use super::saved::Recorder;
use super::schedule::Schedule;
use super::scope::Scope;
use super::seeds::Seeds;
use crate::program::output::{Output, open_state};
use crate::program::{Extractor, Monitor, Shape, Sources, Stop, Summary, written};
use crate::state::{Error, State};
use crate::warc::Compression;
use crate::{Access, AtomicFile};

/// Crawls, or goes on with the crawl in the state folder. It blocks, and reports on standard error.
///
/// `extractor` reads the start pages. `others` are the patterns that `follow` may name.
/// [`exit_status`](crate::program::exit_status) turns the outcome into the program's.
pub fn crawl(
    extractor: &dyn Extractor,
    others: &[(&str, &dyn Extractor)],
    mut options: CrawlOptions,
) -> Result<Summary, Stop> {
    let patterns = Patterns::new(extractor, others, &options.follow).map_err(Stop::Mistake)?;
    let mut shape =
        Shape::of_all(&patterns.extractors, &options.common, Sources::Crawl).map_err(Stop::Mistake)?;
    let (scope, manners) =
        (Scope::new(&options).map_err(Stop::Mistake)?, options.manners().map_err(Stop::Mistake)?);
    check_files(&options)?;

    // The queue is on disk even if the run cannot be resumed.
    let temporary =
        options.common.state.is_none().then(tempfile::tempdir).transpose().map_err(Error::from)?;
    let folder =
        options.common.state.clone().or(temporary.as_ref().map(|folder| folder.path().join("state")));
    let state = open(&folder.unwrap_or_default(), &patterns, &mut options, &mut shape)?;
    // Opened now in any case, so that a wrong output does not come to light only at the end.
    let output = Some(Output::open(&options.common, &shape, temporary.is_none().then(|| state.run_id()))?);
    let context = options.common.settings.context().map_err(Stop::Mistake)?;

    let mut ledger = Ledger {
        records: options.save_warc.as_ref().map(|_| state.spool("saved.warc")).transpose()?,
        frontier: Frontier::open(state)?,
        scope,
        monitor: Monitor::new(&options.common, true),
        output: output.filter(|_| temporary.is_some()),
        max_pages: options.max_pages,
        stopped_between_pages: false,
    };
    let mut requests = fill_queue(&mut ledger, &options)?;
    let recorder =
        |path: &Path| Recorder { compression: Compression::of_file(path), query: requests.query.clone() };
    let materials = Materials {
        shapes: patterns.extractors.iter().map(|&extractor| shape.for_pattern(extractor)).collect(),
        patterns,
        context,
        recorder: options.save_warc.as_deref().map(recorder),
        max_sitemap_bytes: options.common.fetch.body_limit() as u64,
    };
    let outcome = work(&options, manners, &materials, &mut ledger, &mut requests);
    let outcome = keep_progress(&options, &requests, &mut ledger, outcome).and_then(|()| {
        write_outputs(&options, &shape, &materials, &mut ledger)?;
        other_shards::tell(&ledger.frontier, options.common.state.as_deref(), &ledger.monitor)?;
        if ledger.frontier.is_exhausted()? {
            ledger.frontier.state.delete_cookies()?;
        }
        Ok(())
    });
    let summary = ledger.monitor.finish();
    outcome.map(|()| summary)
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

fn open(
    folder: &Path,
    patterns: &Patterns<'_>,
    options: &mut CrawlOptions,
    shape: &mut Shape,
) -> Result<State, Stop> {
    let compression = options.save_warc.as_deref().map(Compression::of_file);
    // As format 1 of the state spells it.
    let warc = match compression {
        Some(Some(compression)) => format!("{:?}", Some(compression)),
        other => format!("{other:?}"),
    };
    let identity = [
        ("--follow", format!("{:?}", patterns.follows)),
        ("--depth", format!("{:?}", options.depth)),
        ("--scope", options.scope.join(" ")),
        ("--ignore-robots", options.ignore_robots.to_string()),
        ("--save-warc", warc),
        ("--query", options.common.fetch.query.join("\n")),
        ("--form", options.common.fetch.form.join("\n")),
    ];
    let identity: Vec<_> = identity.iter().map(|(name, description)| (*name, description.as_str())).collect();
    open_state(folder, "crawl", &mut options.common, shape, &identity)
}

/// Nothing is committed before the options are known to be right, so a mistake leaves the state as it was.
fn fill_queue(ledger: &mut Ledger, options: &CrawlOptions) -> Result<Requests, Stop> {
    let Ledger { frontier, monitor, .. } = ledger;
    if options.common.retry_failed {
        frontier.retry_failed()?;
    }
    frontier.state.each_failure(|failed| monitor.recall_failure(&failed.source, &failed.reason))?;
    monitor.check_failures()?;
    let seeds = Seeds::load(&options.urls, options.common.shard, frontier, monitor)?;
    let requests = Requests::new(&options.common, &seeds, frontier)?;
    if frontier.queued > 0 && frontier.state.has_lost_cookies()? {
        let loss = "the crawl had finished, so its cookies were deleted";
        if frontier.has_forms()? || !options.common.fetch.form.is_empty() {
            return Err(Stop::Mistake(format!(
                "{loss}, and its POSTs are not repeated; to add URLs give a --cookie-jar, or give --state a new folder"
            )));
        }
        monitor.say(&format!("warning: {loss}; the new URLs are fetched without them"))?;
    }
    ledger.commit()?;
    Ok(requests)
}

fn work(
    options: &CrawlOptions,
    manners: Manners,
    materials: &Materials<'_>,
    ledger: &mut Ledger,
    requests: &mut Requests,
) -> Result<(), Stop> {
    let (events, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let pool = Pool::new(scope, materials, events.clone(), options.common.thread_count());
        let (recorder, schedule) = (materials.recorder.as_ref(), Schedule::new(manners));
        let in_flight = HashMap::new();
        Engine { options, ledger, requests, recorder, schedule, pool, events, in_flight, sent: 0, open: 0 }
            .run(receiver)
    })
}

/// The cookies come first, as the pages that are left may need them.
fn keep_progress(
    options: &CrawlOptions,
    requests: &Requests,
    ledger: &mut Ledger,
    outcome: Result<(), Stop>,
) -> Result<(), Stop> {
    if options.common.fetch.cookie_jar.is_some() || requests.session.has_unsaved_cookies() {
        requests.save_cookies()?;
    }
    if outcome.is_ok() || ledger.stopped_between_pages {
        ledger.commit()?;
    }
    outcome
}

fn write_outputs(
    options: &CrawlOptions,
    shape: &Shape,
    materials: &Materials<'_>,
    ledger: &mut Ledger,
) -> Result<(), Stop> {
    // An archive of nothing must not replace an earlier one.
    if let Some((recorder, path)) = materials.recorder.as_ref().zip(options.save_warc.as_deref())
        && (ledger.frontier.extracted > 0 || !path.exists())
    {
        ledger.save_warc(recorder, path)?;
    }
    let output = match ledger.output.take() {
        Some(output) => output,
        None => {
            let state = &mut ledger.frontier.state;
            let mut output = Output::open(&options.common, shape, Some(state.run_id()))?;
            output.replay(state)?;
            output
        }
    };
    output.finish(&ledger.monitor)
}
