//! Where a crawl keeps its progress, and which stopped crawl it goes on with.

use std::fs;
use std::path::{Path, PathBuf};

use scrapec_runtime::jiff::Timestamp;
use tempfile::TempDir;

use super::frontier::Frontier;
use super::implicit_state::ImplicitStates;
use super::options::CrawlOptions;
use super::patterns::Patterns;
use super::start_lists::{List, has_all_starts};
use crate::atomic_file::replaced_file;
use crate::error::RunError;
use crate::extract::Shape;
use crate::monitor::{Level, Monitor};
use crate::output::open_state;
use crate::sink;
use crate::state::Error;
use crate::warc::Compression;

const BEGAN: &str = "crawl: began";

pub(super) enum StateLocation {
    /// In the folder of `--state`.
    Named(PathBuf),
    /// Beside the output, until the crawl has finished.
    Implicit { states: ImplicitStates, own: PathBuf, is_resumed: bool },
    /// The queue is on disk even if the crawl cannot be resumed.
    Temporary(#[expect(dead_code, reason = "dropping it removes the folder")] TempDir),
}

/// What a state is opened with.
pub(super) struct Opener<'a> {
    pub(super) patterns: &'a Patterns<'a>,
    pub(super) options: &'a mut CrawlOptions,
    pub(super) shape: &'a mut Shape,
    pub(super) lists: &'a mut [List],
    pub(super) monitor: &'a Monitor,
}

impl Opener<'_> {
    pub(super) fn open(mut self) -> Result<(StateLocation, Frontier), RunError> {
        if let Some(folder) = self.options.common.state.clone() {
            return self.open_in(&folder, &[]).map(|frontier| (StateLocation::Named(folder), frontier));
        }
        if let Some(states) = ImplicitStates::claim(&self.options.common, self.monitor)? {
            return self.open_implicit(states);
        }
        let folder = tempfile::tempdir().map_err(Error::from)?;
        self.open_in(&folder.path().join("state"), &[])
            .map(|frontier| (StateLocation::Temporary(folder), frontier))
    }

    fn open_implicit(mut self, states: ImplicitStates) -> Result<(StateLocation, Frontier), RunError> {
        let (folder, now) = (states.folder.display().to_string(), self.options.common.settings.now);
        // Who is logged in shapes the results too. A header's value may be a token that is renewed.
        let fetch = &self.options.common.fetch;
        let headers =
            Vec::from_iter(fetch.header.iter().filter_map(|header| header.split(':').next())).join("\n");
        let jar = format!("{:?}", fetch.cookie_jar);
        let login = [("--header", &*headers), ("--cookie-jar", &*jar)];

        let mut obstacle = None;
        for own in states.states()? {
            let reason = match self.open_in(&own, &login) {
                Ok(frontier) => match frontier.state.get(BEGAN)? {
                    None => {
                        drop(frontier);
                        fs::remove_dir_all(&own).map_err(Error::from)?;
                        None
                    }
                    Some(began) if has_all_starts(self.lists, &frontier)? => {
                        if !self.options.results_so_far {
                            self.monitor.tell(Level::Note, &format!("resuming the crawl that began at {began}; to start afresh, delete {folder}"
                            ))?;
                        }
                        return Ok((StateLocation::Implicit { states, own, is_resumed: true }, frontier));
                    }
                    Some(_) => Some("its lists had URLs that these lack".to_owned()),
                },
                // The advice that follows the reason is for `--state`.
                Err(stop) => stop.to_string().split(';').next().map(str::to_owned),
            };
            (obstacle, self.options.common.settings.now) = (obstacle.or(reason), now);
        }
        if let Some(reason) = obstacle {
            if self.options.results_so_far {
                return Err(RunError::mistake(format!("this is not the crawl that was stopped: {reason}")));
            }
            self.monitor.tell(
                Level::Warning,
                &format!(
                    "starting afresh, as this is not the crawl that was stopped: {reason}; \
                 that one can be resumed until this one finishes"
                ),
            )?;
        }
        let own = states.new_state()?;
        let frontier = self.open_in(&own, &login)?;
        frontier.state.set(BEGAN, &format!("{:.0}", Timestamp::now()))?;
        Ok((StateLocation::Implicit { states, own, is_resumed: false }, frontier))
    }

    fn open_in(&mut self, folder: &Path, more: &[(&str, &str)]) -> Result<Frontier, RunError> {
        let options = &mut *self.options;
        // As format 1 of the state spells it.
        let warc = match options.save_warc.as_deref().map(Compression::of_file) {
            Some(Some(compression)) => format!("{:?}", Some(compression)),
            other => format!("{other:?}"),
        };
        let identity = [
            ("--follow", format!("{:?}", self.patterns.follows)),
            ("--depth", format!("{:?}", options.depth)),
            ("--scope", options.scope.join(" ")),
            ("--ignore-robots", options.ignore_robots.to_string()),
            ("--save-warc", warc),
            ("--query", options.common.fetch.query.join("\n")),
            ("--form", options.common.fetch.form.join("\n")),
        ];
        let identity = identity.iter().map(|(name, description)| (*name, description.as_str()));
        let identity = Vec::from_iter(identity.chain(more.iter().copied()));
        Ok(Frontier::open(open_state(folder, "crawl", &mut options.common, self.shape, &identity)?)?)
    }
}

impl StateLocation {
    pub(super) fn is_resumable(&self) -> bool {
        !matches!(self, StateLocation::Temporary(_))
    }

    pub(super) fn is_implicit(&self) -> bool {
        matches!(self, StateLocation::Implicit { .. })
    }

    /// What to tell someone whose crawl has stopped short.
    pub(super) fn advice(&self, options: &CrawlOptions) -> String {
        let (folder, output) = match self {
            StateLocation::Named(folder)
            | StateLocation::Implicit { states: ImplicitStates { folder, .. }, .. } => {
                (folder.display(), options.common.sink.name())
            }
            StateLocation::Temporary(_) => {
                let sink = &options.common.sink;
                let is_stream =
                    sink.is_stdout() || sink.path().is_some_and(|path| replaced_file(path).is_none());
                let results =
                    if is_stream { "the results so far are in the output" } else { "nothing was written" };
                return format!("{results}; only a crawl with -o FILE or --state DIR can be resumed");
            }
        };
        format!(
            "the progress is kept in {folder}: run the same command again to resume, \
             or add --results-so-far to write the results so far to {output}"
        )
    }

    /// Removes an implicit state, once the crawl has finished and its state is closed.
    pub(super) fn finish(self, options: &CrawlOptions, run: &str) -> Result<(), RunError> {
        if let StateLocation::Implicit { states, .. } = self {
            states.remove_states()?;
            sink::forget_run(&options.common.sink, run)?;
        }
        Ok(())
    }

    /// Removes the implicit state of a crawl that has failed with no result, unless an earlier run began it.
    pub(super) fn abandon(self) {
        if let StateLocation::Implicit { states: _locked, own, is_resumed: false } = self {
            // The crawl's own error is the one to report.
            _ = fs::remove_dir_all(own);
        }
    }
}
