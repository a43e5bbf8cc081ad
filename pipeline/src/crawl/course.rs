//! The course of a crawl whose state is open: filling the queue, working it off, and writing the outputs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use scrapec_runtime::value::datum::SettingNames;

use super::engine::{Ending, Engine};
use super::given::Lists;
use super::host::Manners;
use super::interrupt::Interrupt;
use super::ledger::Ledger;
use super::open_files::Connections;
use super::patterns::Patterns;
use super::pool::Pool;
use super::progress::Progress;
use super::reader::Materials;
use super::requests::Requests;
use super::saved::Recorder;
use super::schedule::Schedule;
use super::seeds::Seeds;
use super::{CrawlOptions, other_shards};
use crate::program::output::Output;
use crate::program::{Shape, Stop};
use crate::say::counted;
use crate::warc::Compression;

/// What stays the same once the state is open.
pub(super) struct Course<'a> {
    pub(super) options: &'a CrawlOptions,
    pub(super) shape: &'a Shape,
    pub(super) progress: &'a Progress,
    pub(super) interrupt: &'a Interrupt,
    pub(super) manners: Manners,
}

impl Course<'_> {
    /// Nothing is committed before the options are known to be right, so a mistake leaves the state as it was.
    pub(super) fn prepare<'p>(
        &self,
        patterns: Patterns<'p>,
        lists: &Lists,
        ledger: &mut Ledger,
    ) -> Result<(Materials<'p>, Requests), Stop> {
        let Course { options, shape, progress, .. } = *self;
        if options.results_so_far && ledger.frontier.extracted == 0 {
            return Err(Stop::Mistake(
                "--results-so-far: no stopped crawl has results for this command".to_owned(),
            ));
        }
        let state = &ledger.frontier.state;
        // Opened now in any case, so that a wrong output does not come to light only at the end.
        let output = Output::open(&options.common, shape, progress.is_resumable().then(|| state.run_id()))?;
        ledger.output = Some(output).filter(|_| !progress.is_resumable());
        ledger.records = options.save_warc.as_ref().map(|_| state.spool("saved.warc")).transpose()?;
        let names = patterns.extractors.iter().map(|pattern| pattern.setting_names());
        options.common.settings.warn_of_unused(SettingNames::of_all(names))?;
        let context = options.common.settings.context().map_err(Stop::Mistake)?;

        let requests = self.fill_queue(lists, ledger)?;
        let recorder =
            |path: &Path| Recorder { compression: Compression::of_file(path), query: requests.query.clone() };
        let materials = Materials {
            shapes: patterns.extractors.iter().map(|&extractor| shape.for_pattern(extractor)).collect(),
            patterns,
            context,
            recorder: options.save_warc.as_deref().map(recorder),
        };
        Ok((materials, requests))
    }

    fn fill_queue(&self, lists: &Lists, ledger: &mut Ledger) -> Result<Requests, Stop> {
        let (Course { options, progress, .. }, Ledger { frontier, monitor, scope, .. }) =
            (self, &mut *ledger);
        // An implicit state goes when the crawl finishes, so its failed pages will have no later chance.
        if (options.common.retry_failed || progress.is_implicit()) && !options.results_so_far {
            frontier.retry_failed()?;
        }
        frontier.state.each_failure(|failed| monitor.recall_failure(&failed.source, &failed.reason))?;
        if !options.results_so_far {
            monitor.check_failures()?;
        }
        let seeds = Seeds::load(lists, options.common.shard, progress.is_implicit(), frontier, monitor)?;
        if !options.follow.is_empty() {
            scope.count_starts(frontier)?;
        }
        let connections = Connections::allowed(options);
        let requests =
            Requests::new(&options.common, &seeds, frontier, connections, progress.is_resumable())?;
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

    pub(super) fn go(
        &self,
        materials: &Materials<'_>,
        mut requests: Requests,
        ledger: &mut Ledger,
    ) -> Result<Ending, Stop> {
        let Course { options, shape, progress, .. } = *self;
        if options.results_so_far {
            write_outputs(options, shape, materials, ledger)?;
            let (pages, queued) =
                (counted(ledger.frontier.extracted.cast_unsigned(), "page"), ledger.frontier.queued);
            ledger
                .monitor
                .say(&format!("note: wrote the results of {pages}, with {queued} more in the queue"))?;
            return Ok(Ending::Stopped);
        }
        let outcome = self.work(materials, ledger, &mut requests);
        if keep_progress(options, &requests, ledger, outcome)? == Ending::Stopped {
            return Ok(Ending::Stopped);
        }
        write_outputs(options, shape, materials, ledger)?;
        other_shards::tell(&ledger.frontier, options.common.state.as_deref(), &ledger.monitor)?;
        if ledger.frontier.is_exhausted()? && !progress.is_implicit() {
            ledger.frontier.state.delete_cookies()?;
        }
        Ok(Ending::Finished)
    }

    fn work(
        &self,
        materials: &Materials<'_>,
        ledger: &mut Ledger,
        requests: &mut Requests,
    ) -> Result<Ending, Stop> {
        let Course { options, progress, interrupt, manners, .. } = *self;
        if !ledger.has_pages_left() {
            if options.common.state.is_some() && ledger.is_resumed {
                let limit = if ledger.frontier.queued > 0 { "--max-pages is reached and " } else { "" };
                let finished = ledger.frontier.state.describe_finished()?;
                ledger.monitor.say(&format!("note: nothing was fetched, as {limit}{finished}"))?;
            }
            return Ok(Ending::Finished);
        }
        // Without it Ctrl-C is a kill, which loses nothing either.
        _ = interrupt.listen();
        let (events, receiver) = mpsc::channel();
        let ending = thread::scope(|scope| {
            let pool = Pool::new(scope, materials, events.clone(), options.common.thread_count());
            let (recorder, schedule) = (materials.recorder.as_ref(), Schedule::new(manners));
            let in_flight = HashMap::new();
            Engine {
                options,
                ledger,
                requests,
                recorder,
                schedule,
                pool,
                events,
                in_flight,
                sent: 0,
                open: 0,
            }
            .run(receiver, interrupt, &progress.advice(options))
        })?;
        ledger.frontier.state.note_work()?;
        Ok(ending)
    }
}

/// The cookies come first, as the pages that are left may need them.
fn keep_progress(
    options: &CrawlOptions,
    requests: &Requests,
    ledger: &mut Ledger,
    outcome: Result<Ending, Stop>,
) -> Result<Ending, Stop> {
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
