//! What a run of a job has to tell.

use std::time::Duration;

use scrapec_runtime::counted;

use crate::say::say;

const WARNINGS_KEPT: usize = 20;

/// How a job went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of rows that came out of the filters.
    pub rows: u64,
    /// The first 20 warnings.
    pub warnings: Vec<String>,
    /// The number of further ones.
    pub more_warnings: u64,
    /// The number of pages that an earlier run had put in the cache.
    pub cached_pages: u64,
    /// The age of the oldest of those.
    pub oldest_page: Duration,
}

impl Report {
    pub(super) fn warn(&mut self, warning: String) {
        if self.warnings.len() < WARNINGS_KEPT {
            self.warnings.push(warning);
        } else {
            self.more_warnings += 1;
        }
    }

    /// Prints the warnings, and what came from the cache, on standard error.
    pub fn print(&self) {
        let warnings = self.warnings.iter().map(|warning| format!("warning: {warning}"));
        let more =
            (self.more_warnings > 0).then(|| format!("warning: {} more are not shown", self.more_warnings));
        let cached = (self.cached_pages > 0).then(|| {
            let (pages, age) = (counted(self.cached_pages, "page"), age(self.oldest_page));
            format!("note: {pages} came from the cache, the oldest {age} old; --refresh fetches them anew")
        });
        // The job is done, whether or not anybody listens.
        let _ = warnings.chain(more).chain(cached).try_for_each(|line| say(&line));
    }
}

fn age(time: Duration) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (seconds, unit) =
        units.into_iter().find(|&(seconds, _)| time.as_secs() >= seconds).unwrap_or((1, "second"));
    counted(time.as_secs() / seconds, unit)
}
