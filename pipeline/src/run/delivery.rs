//! What is done with the reports of a task when their turn comes.

use super::progress::Completion;
use super::shared::Run;
use super::task_reports::TaskReports;
use crate::error::RunError;
use crate::extract::{Outcome, Report};
use crate::monitor::Monitor;
use crate::output::Output;

pub(super) struct Delivery<'a, 'r> {
    pub(super) run: &'a Run<'a>,
    pub(super) monitor: &'a mut Monitor,
    /// `None` if rows go to the state.
    pub(super) output: Option<&'a mut Output<'r>>,
    /// The size of the inputs, or 0.
    pub(super) total: u64,
}

impl Delivery<'_, '_> {
    pub(super) fn deliver(&mut self, reports: &TaskReports) -> Result<(), RunError> {
        self.monitor.summary.has_archives |= reports.is_from_archive;
        self.monitor.observer.progress(reports.bytes_done, self.total);
        for (report, completion) in reports.iter() {
            self.complete(report, completion)?;
            if let Some(output) = &mut self.output {
                output.write_batch(&report.rows)?;
                // Where both streams go to one place, a message stays beside its page.
                if !report.label.is_empty() || report.outcome == Outcome::Unfinished {
                    output.flush()?;
                }
            }
            self.monitor.observe(report)?;
        }
        self.complete(&Report::default(), reports.end.as_ref())
    }

    fn complete(&self, report: &Report, completion: Option<&Completion>) -> Result<(), RunError> {
        self.run
            .progress()
            .zip(completion)
            .map_or(Ok(()), |(mut progress, completion)| progress.complete(report, completion))
    }

    pub(super) fn flush(&mut self) -> Result<(), RunError> {
        self.output.as_mut().map_or(Ok(()), |output| output.flush())
    }
}
