//! Enters finished pages in the state, and turns the state into the outputs.
//!
//! All that one page changes lies between two commits, so a kill keeps all of it or none.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use super::entry::{Role, key_of};
use super::event::Finished;
use super::frontier::Frontier;
use super::scope::{Admitted, Scope};
use super::warc_writer::WarcWriter;
use crate::atomic_file::{Access, AtomicFile};
use crate::error::RunError;
use crate::extract::{Outcome, Report};
use crate::monitor::Monitor;
use crate::output::Output;
use crate::state::{Error, Spool};

pub(super) struct Progress {
    pub(super) frontier: Frontier,
    pub(super) scope: Scope,
    pub(super) monitor: Monitor,
    /// Where results go at once, in a run that cannot be resumed.
    pub(super) output: Option<Output<'static>>,
    /// The records of `--save-warc`.
    pub(super) records: Option<Spool>,
    pub(super) max_pages: Option<u64>,
    /// Whether an earlier run has queued anything.
    pub(super) is_resumed: bool,
    /// Whether the crawl was stopped with no page entered in part, so that it can be committed.
    pub(super) stopped_between_pages: bool,
}

impl Progress {
    /// Gives the hosts that have new entries.
    pub(super) fn record(&mut self, finished: Finished) -> Result<BTreeSet<String>, RunError> {
        let Finished { visit, mut report, found, moved_to } = finished;
        let (entry, frontier) = (&visit.entry, &mut self.frontier);
        if let Some(key) =
            moved_to.as_ref().map(|url| key_of(url, entry.pattern)).filter(|&key| key != entry.key)
            && entry.role == Role::Page
            && report.failure().is_none()
            && !frontier.see(key, entry.depth)?
            && entry.parent.is_some()
        {
            report.skip("redirect to a page that is already known");
        }
        let mut admitted = Admitted::default();
        if entry.parent.is_none() {
            let home = moved_to.filter(|_| entry.role == Role::Page);
            self.scope.finish_start(home.as_ref(), &mut admitted, frontier)?;
        }
        match (entry.role, &report.outcome) {
            (Role::Sitemap, _) => self.scope.admit_listed(entry, found, &mut admitted, frontier)?,
            (_, Outcome::Skipped(_)) => {}
            _ => self.scope.admit_links(entry, found, &mut admitted, frontier)?,
        }
        match (&report.outcome, entry.role) {
            (Outcome::Failed(failure), _) if report.rows.is_empty() => {
                frontier.keep_failed(entry, failure, &visit.records)?
            }
            (Outcome::Skipped(_), _) | (_, Role::Sitemap) => {}
            (_, Role::Page) => {
                match &mut self.output {
                    Some(output) => output.write_batch(&report.rows)?,
                    None => frontier.state.append(&report.rows.lines)?,
                }
                self.records.iter_mut().try_for_each(|spool| spool.append(&visit.records))?;
                frontier.extracted += 1;
                // Only some patterns of a set failed. Another try would repeat the results of the others.
                report.failure().into_iter().try_for_each(|failure| frontier.list_failure(entry, failure))?;
            }
        }
        frontier.remove(entry)?;
        self.count(
            (entry.role == Role::Page || report.failure().is_some()).then_some(&report),
            &admitted.skipped,
        )?;
        Ok(admitted.hosts)
    }

    /// Whether the queue has entries, and `--max-pages` lets it take one.
    pub(super) fn has_pages_left(&self) -> bool {
        self.frontier.queued > 0 && self.max_pages.is_none_or(|most| self.frontier.finished_pages() < most)
    }

    fn count(&mut self, report: Option<&Report>, skipped: &[&'static str]) -> Result<(), RunError> {
        let mut link = Report::default();
        for reason in skipped {
            link.skip(reason);
            self.monitor.observe(&link)?;
        }
        let done = self.frontier.finished_pages();
        let total = done + self.frontier.queued.cast_unsigned();
        self.monitor.observer.progress(done, self.max_pages.map_or(total, |most| most.min(total)));
        // The page is entered in full, so a run that has too many failures can keep what it has.
        let outcome = report.map_or(Ok(()), |report| self.monitor.observe(report));
        outcome.inspect_err(|_| self.stopped_between_pages = true)
    }

    pub(super) fn commit(&mut self) -> Result<(), RunError> {
        self.output.iter_mut().try_for_each(Output::flush)?;
        self.records.iter_mut().try_for_each(|spool| spool.sync(&self.frontier.state.database))?;
        Ok(self.frontier.commit()?)
    }

    /// For use after a commit.
    pub(super) fn save_warc(&self, warc_writer: &WarcWriter, path: &Path) -> Result<(), Error> {
        let unwritable = |error| Error::Unwritable(path.to_owned(), error);
        let (mut file, mut start) =
            (AtomicFile::create(path, Access::Ordinary).map_err(unwritable)?, Vec::new());
        warc_writer.warcinfo(&mut start);
        file.write_all(&start).map_err(unwritable)?;
        if let Some(spool) = &self.records {
            io::copy(&mut io::BufReader::with_capacity(1 << 20, spool.read()?), &mut file)
                .map_err(unwritable)?;
        }
        let write = |(records,): (Vec<u8>,)| file.write_all(&records).map_err(unwritable);
        self.frontier.state.each_row("SELECT records FROM failed_entries", write)?;
        file.commit().map_err(unwritable)
    }
}
