//! The counts of a run.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use scrapec_runtime::counted;

use crate::extract::{Emptiness, FieldCounts, Outcome, Report};

/// What became of a run's pages. It displays as the lines that the program prints.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The pages that the pattern was to read, those that failed included.
    pub pages: u64,
    /// The pages that the pattern does not match.
    pub unmatched: u64,
    /// The pages that `--skip-empty` left out.
    pub left_out: u64,
    /// The pages that failed, by kind.
    pub failed: BTreeMap<String, u64>,
    /// The pages that failed before the run was resumed, and were not tried again.
    pub failed_earlier: u64,
    /// The records and URLs that were not for the pattern, by reason.
    pub skipped: BTreeMap<&'static str, u64>,
    /// How long it took.
    pub elapsed: Duration,
    /// Whether any input was an archive.
    pub has_archives: bool,
    fields: FieldCounts,
}

impl Summary {
    /// How many pages failed in this run.
    pub fn failures(&self) -> u64 {
        self.failed.values().sum()
    }

    /// How many pages failed, with those of the runs that this one resumed.
    pub fn failures_in_all_runs(&self) -> u64 {
        self.failures() + self.failed_earlier
    }

    /// How often each field was empty. A quiet run does not count that.
    pub fn fields(&self) -> Vec<Emptiness> {
        self.fields.emptiness()
    }

    pub(crate) fn add(&mut self, report: &Report) {
        self.fields.merge(&report.fields);
        match &report.outcome {
            Outcome::Unfinished => return,
            Outcome::Skipped(kind) => return *self.skipped.entry(kind).or_default() += 1,
            Outcome::Done => {}
            Outcome::NoMatch => self.unmatched += 1,
            Outcome::Empty => self.left_out += 1,
            Outcome::Failed(failure) => *self.failed.entry(failure.kind.to_string()).or_default() += 1,
        }
        self.pages += 1;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extracted = self.pages - self.unmatched - self.left_out - self.failures();
        let (pages, seconds) = (counted(self.pages, "page"), self.elapsed.as_secs_f64());
        write!(f, "{pages} in {seconds:.1} s: {extracted} extracted")?;
        for (count, what) in [
            (self.unmatched, "with no match"),
            (self.left_out, "left out as empty"),
            (self.failures(), "failed"),
            (self.failed_earlier, "failed earlier"),
        ] {
            if count > 0 {
                write!(f, ", {count} {what}")?;
            }
        }
        write_list(f, "failed", self.failed.iter().map(|(kind, count)| format!("{kind} ({count})")))?;
        write_list(f, "skipped", self.skipped.iter().map(|(kind, count)| format!("{kind} ({count})")))?;
        let describe = |Emptiness { field, empty, total }| format!("{field} in {empty} of {total}");
        write_list(f, "empty", self.fields().into_iter().filter(|field| field.empty > 0).map(describe))
    }
}

fn write_list(f: &mut fmt::Formatter<'_>, title: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    let items: Vec<_> = items.collect();
    if items.is_empty() { Ok(()) } else { write!(f, "\n  {title}: {}", items.join(", ")) }
}
