//! The reports of one task, and what is done with them when their turn comes.

use super::output::Output;
use super::resume::Mark;
use super::running::Run;
use super::{Monitor, Outcome, Report, Stop};

/// Reports in order. It keeps the buffers of those that it has had.
#[derive(Default)]
pub(super) struct Parcel {
    /// Only the first `marks.len()` count.
    reports: Vec<Report>,
    /// What each report settles. The parts of a streamed document have none.
    marks: Vec<Option<Mark>>,
    /// Settles an archive that was read to its end.
    pub(super) end: Option<Mark>,
    pub(super) is_from_archive: bool,
    /// How many bytes of the inputs are done once this is delivered.
    pub(super) progress: u64,
}

impl Parcel {
    /// Adds a report, for the caller to overwrite.
    pub(super) fn add(&mut self, mark: Option<Mark>) -> &mut Report {
        let index = self.marks.len();
        self.marks.push(mark);
        if index == self.reports.len() {
            self.reports.push(Report::default());
        }
        &mut self.reports[index]
    }

    pub(super) fn len(&self) -> usize {
        self.marks.len()
    }

    pub(super) fn clear(&mut self) {
        self.marks.clear();
        self.end = None;
    }

    /// About how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        self.reports.iter().map(|report| size_of::<Report>() + report.rows.capacity()).sum()
    }
}

pub(super) struct Delivery<'a, 'r> {
    pub(super) run: &'a Run<'a>,
    pub(super) monitor: &'a mut Monitor,
    /// `None` if lines go to the state.
    pub(super) output: Option<&'a mut Output<'r>>,
    /// The size of the inputs, or 0.
    pub(super) total: u64,
}

impl Delivery<'_, '_> {
    pub(super) fn deliver(&mut self, parcel: &Parcel) -> Result<(), Stop> {
        self.monitor.is_bulk |= parcel.is_from_archive;
        self.monitor.set_progress(parcel.progress, self.total);
        for (report, mark) in parcel.reports.iter().zip(&parcel.marks) {
            self.settle(report, mark.as_ref())?;
            if let Some(output) = &mut self.output {
                output.write_batch(&report.rows)?;
                // Where both streams go to one place, a message stays beside its page.
                if !report.label.is_empty() || report.outcome == Outcome::Unfinished {
                    output.flush()?;
                }
            }
            self.monitor.observe(report)?;
        }
        self.settle(&Report::default(), parcel.end.as_ref())
    }

    fn settle(&self, report: &Report, mark: Option<&Mark>) -> Result<(), Stop> {
        self.run.ledger().zip(mark).map_or(Ok(()), |(mut ledger, mark)| ledger.settle(report, mark))
    }

    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        self.output.as_mut().map_or(Ok(()), |output| output.flush())
    }
}
