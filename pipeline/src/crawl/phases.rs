//! The phases of a crawl whose state is open: filling the queue, working it off, and writing the outputs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use scrapec_runtime::counted;
use scrapec_runtime::value::datum::SettingNames;

use super::engine::{Ending, Engine, Interrupt};
use super::host::Politeness;
use super::open_files::Connections;
use super::options::CrawlOptions;
use super::patterns::Patterns;
use super::pool::Pool;
use super::progress::Progress;
use super::reader::ReaderSetup;
use super::requests::Requests;
use super::schedule::Schedule;
use super::start_lists::List;
use super::state_location::StateLocation;
use super::warc_writer::WarcWriter;
use super::{other_shards, seeds};
use crate::error::RunError;
use crate::extract::Shape;
use crate::monitor::Level;
use crate::output::Output;
use crate::warc::Compression;

/// What stays the same once the state is open.
pub(super) struct Crawl<'a> {
    pub(super) options: &'a CrawlOptions,
    pub(super) shape: &'a Shape,
    pub(super) location: &'a StateLocation,
    pub(super) interrupt: Option<&'a dyn Interrupt>,
    pub(super) politeness: Politeness,
}

impl Crawl<'_> {
    /// Nothing is committed before the options are known to be right, so a mistake leaves the state as it was.
    pub(super) fn prepare<'p>(
        &self,
        patterns: Patterns<'p>,
        lists: &[List],
        progress: &mut Progress,
    ) -> Result<(ReaderSetup<'p>, Requests), RunError> {
        let Crawl { options, shape, location, .. } = *self;
        if options.results_so_far && progress.frontier.extracted == 0 {
            return Err(RunError::mistake(
                "--results-so-far: no stopped crawl has results for this command".to_owned(),
            ));
        }
        let state = &progress.frontier.state;
        // Opened now in any case, so that a wrong output does not come to light only at the end.
        let output = Output::open(&options.common, shape, location.is_resumable().then(|| state.run_id()))?;
        progress.output = Some(output).filter(|_| !location.is_resumable());
        progress.records = options.save_warc.as_ref().map(|_| state.spool("saved.warc")).transpose()?;
        let names = patterns.extractors.iter().map(|pattern| pattern.setting_names());
        let unused = options.common.settings.unused(SettingNames::of_all(names));
        unused.iter().try_for_each(|text| progress.monitor.tell(Level::Warning, text))?;
        let context = options.common.settings.context()?;

        let requests = self.fill_queue(lists, progress)?;
        let warc_writer = |path: &Path| WarcWriter {
            compression: Compression::of_file(path),
            query: requests.query.clone(),
        };
        let setup = ReaderSetup {
            shapes: patterns.extractors.iter().map(|&extractor| shape.for_pattern(extractor)).collect(),
            patterns,
            context,
            warc_writer: options.save_warc.as_deref().map(warc_writer),
        };
        Ok((setup, requests))
    }

    fn fill_queue(&self, lists: &[List], progress: &mut Progress) -> Result<Requests, RunError> {
        let (Crawl { options, location, .. }, Progress { frontier, monitor, scope, .. }) =
            (self, &mut *progress);
        // An implicit state goes when the crawl finishes, so its failed pages will have no later chance.
        if (options.common.retry_failed || location.is_implicit()) && !options.results_so_far {
            frontier.retry_failed()?;
        }
        frontier.state.each_failure(|(_, source, reason)| monitor.recall_failure(&source, &reason))?;
        if !options.results_so_far {
            monitor.check_failures()?;
        }
        let origins = seeds::load(lists, options.common.shard, location.is_implicit(), frontier, monitor)?;
        if !options.follow.is_empty() {
            scope.count_starts(frontier)?;
        }
        let connections = Connections::allowed(options);
        let requests =
            Requests::new(&options.common, &origins, frontier, connections, location.is_resumable())?;
        if frontier.queued > 0 && frontier.state.has_lost_cookies()? {
            let loss = "the crawl had finished, so its cookies were deleted";
            if frontier.has_forms()? || !options.common.fetch.form.is_empty() {
                return Err(RunError::mistake(format!(
                    "{loss}, and its POSTs are not repeated; to add URLs give a --cookie-jar, or give --state a new folder"
                )));
            }
            monitor.tell(Level::Warning, &format!("{loss}; the new URLs are fetched without them"))?;
        }
        progress.commit()?;
        Ok(requests)
    }

    pub(super) fn run(
        &self,
        setup: &ReaderSetup<'_>,
        mut requests: Requests,
        progress: &mut Progress,
    ) -> Result<Ending, RunError> {
        let Crawl { options, location, .. } = *self;
        if options.results_so_far {
            self.write_outputs(setup, progress)?;
            let (pages, queued) =
                (counted(progress.frontier.extracted.cast_unsigned(), "page"), progress.frontier.queued);
            progress.monitor.tell(
                Level::Note,
                &format!("wrote the results of {pages}, with {queued} more in the queue"),
            )?;
            return Ok(Ending::Stopped);
        }
        let outcome = self.work(setup, progress, &mut requests);
        // The cookies come first, as the pages that are left may need them.
        if options.common.fetch.cookie_jar.is_some() || requests.session.has_unsaved_cookies() {
            requests.save_cookies()?;
        }
        if outcome.is_ok() || progress.stopped_between_pages {
            progress.commit()?;
        }
        if outcome? == Ending::Stopped {
            return Ok(Ending::Stopped);
        }
        self.write_outputs(setup, progress)?;
        other_shards::tell(&progress.frontier, options.common.state.as_deref(), &progress.monitor)?;
        if progress.frontier.is_exhausted()? && !location.is_implicit() {
            progress.frontier.state.delete_cookies()?;
        }
        Ok(Ending::Finished)
    }

    fn work(
        &self,
        setup: &ReaderSetup<'_>,
        progress: &mut Progress,
        requests: &mut Requests,
    ) -> Result<Ending, RunError> {
        let Crawl { options, location, interrupt, politeness, .. } = *self;
        if !progress.has_pages_left() {
            if options.common.state.is_some() && progress.is_resumed {
                let limit = if progress.frontier.queued > 0 { "--max-pages is reached and " } else { "" };
                let finished = progress.frontier.state.describe_finished()?;
                progress.monitor.tell(Level::Note, &format!("nothing was fetched, as {limit}{finished}"))?;
            }
            return Ok(Ending::Finished);
        }
        interrupt.inspect(|interrupt| interrupt.listen());
        let (events, receiver) = mpsc::channel();
        let ending = thread::scope(|scope| {
            let pool = Pool::new(scope, setup, events.clone(), options.common.thread_count());
            let (warc_writer, schedule) = (setup.warc_writer.as_ref(), Schedule::new(politeness));
            let in_flight = HashMap::new();
            Engine {
                options,
                progress,
                requests,
                warc_writer,
                schedule,
                pool,
                events,
                in_flight,
                sent: 0,
                open: 0,
            }
            .run(receiver, interrupt, &location.advice(options))
        })?;
        progress.frontier.state.note_work()?;
        Ok(ending)
    }

    fn write_outputs(&self, setup: &ReaderSetup<'_>, progress: &mut Progress) -> Result<(), RunError> {
        let Crawl { options, shape, .. } = *self;
        // An archive of nothing must not replace an earlier one.
        if let Some((warc_writer, path)) = setup.warc_writer.as_ref().zip(options.save_warc.as_deref())
            && (progress.frontier.extracted > 0 || !path.exists())
        {
            progress.save_warc(warc_writer, path)?;
        }
        let output = match progress.output.take() {
            Some(output) => output,
            None => {
                let state = &mut progress.frontier.state;
                let mut output = Output::open(&options.common, shape, Some(state.run_id()))?;
                output.replay(state)?;
                output
            }
        };
        output.finish(&progress.monitor)
    }
}
