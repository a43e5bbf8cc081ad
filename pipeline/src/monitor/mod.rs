//! Counts the pages of a run or a crawl, and tells an [`Observer`] how it goes. Nothing here prints.

mod observer;
mod summary;

use std::time::Instant;

pub use observer::{Level, Observer};
pub use summary::Summary;

use crate::error::RunError;
use crate::extract::{Report, WarningCounts};

/// Watches the reports of a run, in order.
pub(crate) struct Monitor {
    pub(crate) summary: Summary,
    pub(crate) observer: Box<dyn Observer>,
    max_errors: Option<u64>,
    warnings: WarningCounts,
    start: Instant,
}

impl Monitor {
    pub(crate) fn new(observer: Box<dyn Observer>, max_errors: Option<u64>) -> Self {
        let (summary, warnings) = Default::default();
        Monitor { summary, observer, max_errors, warnings, start: Instant::now() }
    }

    /// Counts a report and passes on its messages. It fails once more pages have failed than `--max-errors` allows.
    pub(crate) fn observe(&mut self, report: &Report) -> Result<(), RunError> {
        self.summary.add(report);
        self.observer.counted(&self.summary);
        for group in &report.warnings {
            if let Some(text) = self.warnings.add(group) {
                self.tell(Level::Warning, &format!("{}: {text}", report.label))?;
            }
        }
        let Some(failure) = report.failure() else { return Ok(()) };
        self.tell(Level::Error, &format!("{}: {}", report.label, failure.reason))?;
        self.check_failures()
    }

    /// Fails if more pages have failed than `--max-errors` allows, those of earlier runs included.
    pub(crate) fn check_failures(&self) -> Result<(), RunError> {
        let (failures, includes_earlier) =
            (self.summary.failures_in_all_runs(), self.summary.failed_earlier > 0);
        match self.max_errors {
            Some(most) if failures > most => {
                Err(RunError::TooManyFailures { failures, most, includes_earlier })
            }
            _ => Ok(()),
        }
    }

    /// Lists a page that failed before the run was resumed, which makes this run a failure too.
    pub(crate) fn recall_failure(&mut self, label: &str, reason: &str) -> Result<(), RunError> {
        self.summary.failed_earlier += 1;
        self.tell(Level::Error, &format!("{label}: {reason} (in an earlier run)"))
    }

    pub(crate) fn tell(&self, level: Level, text: &str) -> Result<(), RunError> {
        self.observer.message(level, text).map_err(RunError::Unreported)
    }

    /// Passes on the counts of the warnings that were held back, and then the summary.
    pub(crate) fn finish(&mut self) -> Summary {
        self.summary.elapsed = self.start.elapsed();
        // The results are complete, so losing these lines is no reason to fail.
        _ = self.warnings.totals().try_for_each(|total| self.tell(Level::Warning, &total));
        self.observer.finish(&self.summary);
        std::mem::take(&mut self.summary)
    }
}
