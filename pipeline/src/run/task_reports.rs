//! The reports of one task.

use super::progress::Completion;
use crate::extract::Report;

/// Reports in order. It keeps the buffers of those that it has had.
#[derive(Default)]
pub(super) struct TaskReports {
    /// Only the first `completions.len()` count.
    reports: Vec<Report>,
    /// What each report completes. The parts of a streamed document have none.
    completions: Vec<Option<Completion>>,
    /// Completes an archive that was read to its end.
    pub(super) end: Option<Completion>,
    pub(super) is_from_archive: bool,
    /// How many bytes of the inputs are done once this is delivered.
    pub(super) bytes_done: u64,
}

impl TaskReports {
    /// Adds a report, for the caller to overwrite.
    pub(super) fn add(&mut self, completion: Option<Completion>) -> &mut Report {
        let index = self.completions.len();
        self.completions.push(completion);
        if index == self.reports.len() {
            self.reports.push(Report::default());
        }
        &mut self.reports[index]
    }

    /// The reports, each with what it completes.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Report, Option<&Completion>)> {
        self.reports.iter().zip(self.completions.iter().map(Option::as_ref))
    }

    pub(super) fn len(&self) -> usize {
        self.completions.len()
    }

    pub(super) fn clear(&mut self) {
        self.completions.clear();
        self.end = None;
    }

    /// About how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        self.reports.iter().map(|report| size_of::<Report>() + report.rows.capacity()).sum()
    }
}
