//! A run in progress: its inputs, and the threads that work through them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use scrapec_runtime::Context;

use super::delivery::{Delivery, Parcel};
use super::document::Reader;
use super::inputs::{Source, expand};
use super::network::Network;
use super::output::Output;
use super::parallel::{HandOver, process_in_order};
use super::resume::Ledger;
use super::tasks::{Content, Task, Tasks, Totals, size_of};
use super::{Extractor, Monitor, RunOptions, Stop, Worker, archived, pattern_request, written};
use crate::state::State;

/// What all the threads of a run share.
pub(super) struct Run<'a> {
    pub(super) options: &'a RunOptions,
    pub(super) network: Arc<Network>,
    inputs: Vec<Source>,
    pub(super) ledger: Option<Mutex<Ledger>>,
}

impl<'a> Run<'a> {
    /// An error is a mistake on the command line.
    pub(super) fn prepare(
        pattern: &dyn Extractor,
        options: &'a RunOptions,
        context: &mut Context,
    ) -> Result<Self, String> {
        let request = options.makes_request.then(|| pattern_request::build(pattern, context)).transpose()?;
        let inputs = match &request {
            Some(request) => vec![Source::Request(request.url.clone())],
            None => Source::from_arguments(&options.inputs)?,
        };
        let stdin = [PathBuf::from("-")];
        let read = if inputs == [Source::Stdin] { &stdin } else { &options.inputs[..] };
        written::check(&written::named(&options.common), read)?;
        let network = Arc::new(Network::new(options, &inputs, request.as_ref())?);
        Ok(Run { options, network, inputs, ledger: None })
    }

    /// For use before the network is shared.
    pub(super) fn resume(&mut self, state: State, monitor: &mut Monitor) -> Result<(), Stop> {
        let network = Arc::get_mut(&mut self.network).expect("the network is not shared yet");
        state.keep_cookies(&mut network.session)?;
        let ledger = Ledger::new(state, self.network.clone(), self.options.common.retry_failed, monitor)?;
        self.ledger = Some(Mutex::new(ledger));
        Ok(())
    }

    pub(super) fn ledger(&self) -> Option<MutexGuard<'_, Ledger>> {
        self.ledger.as_ref().map(|ledger| ledger.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Lines go to `output`, or else to the state.
    pub(super) fn extract_all(
        &self,
        worker: Worker<'_>,
        monitor: &mut Monitor,
        output: Option<&mut Output<'_>>,
    ) -> Result<(), Stop> {
        let written = written::identities(&self.options.common);
        let total = if monitor.has_bar() { self.total_bytes(&written).unwrap_or(0) } else { 0 };
        let mut delivery = Delivery { run: self, monitor, output, total };
        let (mut reader, mut totals) = (Reader::new(self, worker), Totals::default());
        let process = move |task: Task, parcel: &mut Parcel, hand_over: HandOver<'_>| {
            self.process(&mut reader, task, parcel, hand_over)
        };
        let inputs: Vec<_> = self.inputs.iter().enumerate().collect();
        // Only files overlap. Any response may set a cookie that the next input needs, so a URL runs alone.
        for group in inputs.chunk_by(|a, b| matches!((a.1, b.1), (Source::Path(_), Source::Path(_)))) {
            let sources = group
                .iter()
                .flat_map(|&(index, input)| expand(input, &written).map(move |source| (index, source)));
            let (tasks, threads) =
                (Tasks::new(self, sources, &mut totals), self.options.common.thread_count());
            let mut deliver = |parcel: &Parcel| delivery.deliver(parcel).inspect_err(|_| self.network.stop());
            process_in_order(tasks, threads, process.clone(), &mut deliver)?;
            delivery.flush()?;
        }
        Ok(())
    }

    fn process(&self, reader: &mut Reader<'_>, task: Task, parcel: &mut Parcel, hand_over: HandOver<'_>) {
        let Task { assignment, content, progress } = task;
        (parcel.progress, parcel.is_from_archive) = (progress, !matches!(content, Content::Document(_)));
        let end = || assignment.remainder.mark(&assignment.id, None);
        match content {
            Content::Document(opened) => reader.process(&assignment, opened, parcel, hand_over),
            Content::Entries(batch) => {
                archived::process(self, &mut reader.worker, &assignment, &batch, parcel)
            }
            Content::EndOfArchive(Some(failure)) => {
                parcel.add(end()).fail(assignment.source.label(), failure.kind, failure.reason)
            }
            Content::EndOfArchive(None) => parcel.end = end(),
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
