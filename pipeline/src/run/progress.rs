//! A run's use of its state: how far each input is, and which pages have failed.
//!
//! Reports arrive in order, so one position says which of an archive's entries are done.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::network::Network;
use crate::error::RunError;
use crate::extract::Report;
use crate::monitor::{Level, Monitor};
use crate::state::State;
use crate::warc::Position;

/// Starts the key of a failure whose page has a line, which trying it again would repeat.
const FINAL: &str = "final";

/// What the state knows an input by.
#[derive(Debug, PartialEq)]
pub(super) struct InputId {
    pub(super) key: String,
    /// One word that changes when the input does. A URL has none.
    pub(super) version: Option<String>,
}

/// What a report completes.
#[derive(Clone)]
pub(super) struct Completion {
    pub(super) input: Arc<InputId>,
    /// An entry of an archive, or else the input as a whole.
    pub(super) entry: Option<Position>,
    /// Whether it failed in an earlier run.
    pub(super) is_retry: bool,
}

/// How far an input has come. The variants are in order, so an entry is done unless it compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Done {
    #[default]
    Nothing,
    Through(Position),
    All,
}

/// What is left to do in an input.
#[derive(Default)]
pub(super) struct Remainder {
    done: Done,
    /// `None` stands for the input as a whole.
    retries: BTreeSet<Option<Position>>,
}

impl Remainder {
    /// Where to start reading an archive.
    pub(super) fn start(&self) -> Position {
        match self.done {
            // A page that is tried again needs the followed links that were saved before it.
            Done::Through(position) if self.retries.iter().all(Option::is_none) => position,
            _ => Position::default(),
        }
    }

    /// The completion for an entry or the whole input, unless that is done.
    pub(super) fn completion(&self, input: &Arc<InputId>, entry: Option<Position>) -> Option<Completion> {
        let is_retry = self.retries.contains(&entry);
        (is_retry || entry.map_or(Done::All, Done::Through) > self.done).then(|| Completion {
            input: input.clone(),
            entry,
            is_retry,
        })
    }
}

pub(super) struct Progress {
    pub(super) state: State,
    network: Arc<Network>,
    /// The failures of earlier runs, by input.
    failures: HashMap<String, BTreeSet<Option<Position>>>,
    retries_failed: bool,
    /// Progress that is yet to be noted in the state.
    latest: Option<(Arc<InputId>, Done)>,
    /// Whether this run has completed anything.
    has_worked: bool,
}

impl Progress {
    /// Lists the earlier failures, unless they are to be tried again.
    pub(super) fn new(
        state: State,
        network: Arc<Network>,
        retries_failed: bool,
        monitor: &mut Monitor,
    ) -> Result<Self, RunError> {
        let mut failures = HashMap::<_, BTreeSet<_>>::new();
        state.each_failure(|(key, source, reason)| {
            let (entry, input) = key.split_once(' ').unwrap_or_default();
            if entry == FINAL {
                return monitor.recall_failure(&source, &reason);
            }
            failures.entry(input.to_owned()).or_default().insert(entry.parse().ok());
            if retries_failed { Ok(()) } else { monitor.recall_failure(&source, &reason) }
        })?;
        monitor.check_failures()?;
        Ok(Progress { state, network, failures, retries_failed, latest: None, has_worked: false })
    }

    /// `None` if nothing is left.
    pub(super) fn remainder(&mut self, input: &InputId, label: &str) -> Result<Option<Remainder>, RunError> {
        let note = self.state.get(&format!("input {}", input.key))?;
        let done = match note.as_deref().and_then(|note| note.split_once(' ')) {
            None => Done::Nothing,
            Some((version, _)) if input.version.as_ref().is_some_and(|now| now != version) => {
                return Err(RunError::mistake(format!(
                    "{label} has changed since the run began; undo that, or give --state a new folder"
                )));
            }
            Some((_, position)) => position.parse().map_or(Done::All, Done::Through),
        };
        let failures = self.failures.remove(&input.key).unwrap_or_default();
        Ok(match self.retries_failed {
            true if !failures.is_empty() => Some(Remainder { done, retries: failures }),
            _ if done == Done::All || failures.contains(&None) => None,
            _ => Some(Remainder { done, retries: BTreeSet::new() }),
        })
    }

    /// Keeps a report's lines, together with the fact that they are kept.
    pub(super) fn complete(&mut self, report: &Report, completion: &Completion) -> Result<(), RunError> {
        let key = || {
            format!(
                "{} {}",
                completion.entry.map_or("-".to_owned(), |entry| entry.to_string()),
                completion.input.key
            )
        };
        self.has_worked = true;
        self.state.append(&report.rows.lines)?;
        if completion.is_retry {
            self.state.remove_failure(&key())?;
        }
        let is_final = report.failure().is_none() || !report.rows.is_empty();
        if let Some(failure) = report.failure() {
            let key = if is_final { format!("{FINAL} {}", key()) } else { key() };
            self.state.add_failure(&key, &report.label, &failure.kind, &failure.reason)?;
        }
        let done = match completion.entry {
            Some(position) => (!completion.is_retry).then_some(Done::Through(position)),
            None => is_final.then_some(Done::All),
        };
        if let Some(done) = done {
            if self.latest.as_ref().is_some_and(|(input, _)| !Arc::ptr_eq(input, &completion.input)) {
                self.note_latest()?;
            }
            self.latest = Some((completion.input.clone(), done));
        }
        if self.state.is_commit_due() { self.commit() } else { Ok(()) }
    }

    pub(super) fn commit(&mut self) -> Result<(), RunError> {
        if self.network.session.has_unsaved_cookies() {
            self.network.save_cookies()?;
        }
        self.note_latest()?;
        if self.has_worked {
            self.state.note_work()?;
        }
        Ok(self.state.commit()?)
    }

    /// For the end of a run, whose output might otherwise pass for new.
    pub(super) fn say_if_finished(&self, monitor: &Monitor) -> Result<(), RunError> {
        if self.has_worked {
            return Ok(());
        }
        monitor.tell(
            Level::Note,
            &format!("nothing was fetched or read, as {}", self.state.describe_finished()?),
        )
    }

    fn note_latest(&mut self) -> Result<(), RunError> {
        let Some((input, done)) = self.latest.take() else { return Ok(()) };
        let done = if let Done::Through(position) = done { position.to_string() } else { "all".to_owned() };
        let version = input.version.as_deref().unwrap_or("-");
        Ok(self.state.set(&format!("input {}", input.key), &format!("{version} {done}"))?)
    }
}
