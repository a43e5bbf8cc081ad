//! A run from its start to its end.

use same_file::Handle;
use scrapec_runtime::Context;
use scrapec_runtime::extractor::Extractor;

use super::archived;
use super::delivery::Delivery;
use super::document::DocumentReader;
use super::inputs::{Source, expand};
use super::options::RunOptions;
use super::parallel::{HandOver, process_in_order};
use super::shared::Run;
use super::task_reports::TaskReports;
use super::tasks::{Content, Task, Tasks, Totals, size_of};
use crate::error::RunError;
use crate::extract::{Encoding, Shape, Sources, Worker};
use crate::monitor::{Level, Monitor, Observer, Summary};
use crate::options::written_files;
use crate::output::{Output, Receiver, open_state};
use crate::state::State;

/// Where the results of a run go.
pub enum Destination<'a> {
    /// To the output that the options name.
    Output,
    /// There too, but each result is text, and is written as it is.
    OutputAsText,
    /// To a function, as lines of JSON that may be cut anywhere.
    Lines(Receiver<'a>),
}

/// Gives the counts, or why the run stopped. A page that fails does not stop it.
pub fn run(
    pattern: &dyn Extractor,
    mut options: RunOptions,
    destination: Destination<'_>,
    observer: Box<dyn Observer>,
) -> Result<Summary, RunError> {
    if options.refresh {
        return Err(RunError::mistake("--refresh is for job files: a pattern has no cache"));
    }
    let value = options.value.as_deref().map(|name| choose_value(pattern, name)).transpose()?;
    let extractor = value.as_deref().unwrap_or(pattern);
    let sources = if options.with_source { Sources::Documents } else { Sources::Hidden };
    let mut shape = Shape::new(extractor, &options.common, sources)?;
    let state = resume(&mut options, &mut shape)?;
    shape.encoding = match destination {
        Destination::OutputAsText => Encoding::Text,
        Destination::Output if state.is_none() => shape.encoding,
        Destination::Output | Destination::Lines(_) => Encoding::Json,
    };

    let (settings, mut monitor) =
        (&options.common.settings, Monitor::new(observer, options.common.max_errors));
    let mut context = settings.context()?;
    settings
        .unused(pattern.setting_names())
        .iter()
        .try_for_each(|text| monitor.tell(Level::Warning, text))?;
    let mut run = Run::prepare(pattern, &options, &mut context)?;
    let run_id = state.as_ref().map(|state| state.run_id().to_owned());
    let open = || Output::open(&options.common, &shape, run_id.as_deref());
    // With a state, the sink is only checked now, and is opened again at the end.
    let mut output = match destination {
        Destination::Lines(receiver) => Some(Output::to_receiver(receiver)),
        Destination::Output | Destination::OutputAsText => Some(open()?).filter(|_| state.is_none()),
    };
    if let Some(state) = state {
        run.resume(state, &mut monitor)?;
    }

    context = context.fetcher(run.network.clone());
    context = run.network.base_url.iter().fold(context, Context::base_url);
    let direct = output.as_mut().filter(|_| run.progress.is_none());
    let extracted = run.extract_all(Worker::new(extractor, &shape, context), &mut monitor, direct);
    let outcome =
        run.progress().map_or(Ok(()), |mut progress| progress.commit()).and(extracted).and_then(|()| {
            let mut output = output.map_or_else(open, Ok)?;
            if let Some(mut progress) = run.progress() {
                progress.say_if_finished(&monitor)?;
                output.replay(&mut progress.state)?;
            }
            output.finish(&monitor)?;
            let finished = run.progress().filter(|_| monitor.summary.failures_in_all_runs() == 0);
            Ok(finished.map_or(Ok(()), |mut progress| progress.state.delete_cookies())?)
        });
    // Even after a failure: the server may have replaced the session's cookie by then.
    let saved = if options.common.fetch.cookie_jar.is_some() { run.network.save_cookies() } else { Ok(()) };
    match outcome {
        Err(error) if error.is_closed_pipe() => saved.map(|()| monitor.summary),
        outcome => {
            let summary = monitor.finish();
            outcome.and(saved).map(|()| summary)
        }
    }
}

fn resume(options: &mut RunOptions, shape: &mut Shape) -> Result<Option<State>, RunError> {
    let Some(folder) = options.common.state.clone() else { return Ok(None) };
    let RunOptions { inputs, makes_request, value, base_url, filter, common, .. } = options;
    let inputs = format!("{inputs:?} {makes_request} {:?} {:?}", common.fetch.query, common.fetch.form);
    let (value, base_url, filter) = (format!("{value:?}"), format!("{base_url:?}"), format!("{filter:?}"));
    let more = [
        ("the list of inputs", &*inputs),
        ("--value", &value),
        ("--base-url", &base_url),
        ("the choice of archived pages", &filter),
    ];
    open_state(&folder, "run", common, shape, &more).map(Some)
}

/// The value that `--value` names.
fn choose_value<'a>(extractor: &'a dyn Extractor, wanted: &str) -> Result<Box<dyn Extractor + 'a>, RunError> {
    let (names, readers): (Vec<_>, Vec<_>) = extractor.values().into_iter().unzip();
    names.iter().zip(readers).find_map(|(&name, reader)| (name == wanted).then_some(reader)).ok_or_else(
        || {
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            RunError::mistake(format!("there is no value {wanted:?}; the pattern has: {known}"))
        },
    )
}

impl Run<'_> {
    /// Rows go to `output`, or else to the state.
    fn extract_all(
        &self,
        worker: Worker<'_>,
        monitor: &mut Monitor,
        output: Option<&mut Output<'_>>,
    ) -> Result<(), RunError> {
        let written = written_files::identities(&self.options.common);
        let total = if monitor.observer.wants_total() { self.total_bytes(&written).unwrap_or(0) } else { 0 };
        let mut delivery = Delivery { run: self, monitor, output, total };
        let (mut reader, mut totals) = (DocumentReader::new(self, worker), Totals::default());
        let process = move |task: Task, reports: &mut TaskReports, hand_over: HandOver<'_>| {
            self.process(&mut reader, task, reports, hand_over)
        };
        let inputs: Vec<_> = self.inputs.iter().enumerate().collect();
        // Only files overlap. Any response may set a cookie that the next input needs, so a URL runs alone.
        for group in inputs.chunk_by(|a, b| matches!((a.1, b.1), (Source::Path(_), Source::Path(_)))) {
            let sources = group
                .iter()
                .flat_map(|&(index, input)| expand(input, &written).map(move |source| (index, source)));
            let (tasks, threads) =
                (Tasks::new(self, sources, &mut totals), self.options.common.thread_count());
            let mut deliver =
                |reports: &TaskReports| delivery.deliver(reports).inspect_err(|_| self.network.stop());
            process_in_order(tasks, threads, process.clone(), &mut deliver)?;
            delivery.flush()?;
        }
        Ok(())
    }

    fn process(
        &self,
        reader: &mut DocumentReader<'_>,
        task: Task,
        reports: &mut TaskReports,
        hand_over: HandOver<'_>,
    ) {
        let Task { pending, content, bytes_done } = task;
        (reports.bytes_done, reports.is_from_archive) =
            (bytes_done, !matches!(content, Content::Document(_)));
        let end = || pending.remainder.completion(&pending.id, None);
        match content {
            Content::Document(opened) => reader.process(&pending, opened, reports, hand_over),
            Content::Entries(batch) => archived::process(self, &mut reader.worker, &pending, &batch, reports),
            Content::EndOfArchive(Some(failure)) => {
                reports.add(end()).fail(pending.source.label(), failure.kind, failure.reason)
            }
            Content::EndOfArchive(None) => reports.end = end(),
        }
    }

    /// The size of this shard's inputs, if all are files.
    fn total_bytes(&self, written: &[Handle]) -> Option<u64> {
        let sources = (0..).zip(self.inputs.iter().flat_map(|input| expand(input, written)));
        let own = sources
            .filter(|(index, _)| self.options.common.shard.is_none_or(|shard| shard.holds_nth(*index)));
        own.map(|(_, source)| size_of(&source)).sum()
    }
}
