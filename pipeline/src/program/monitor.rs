//! What a run tells on standard error: messages, a progress bar and the summary.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::report::Report;
use super::stop::{Stop, say};
use super::warnings::Tally;
use super::{CommonOptions, Summary};
use crate::say::counted;

/// A run that is shorter than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

/// A run of this many pages gets a summary, however it went.
const MANY_PAGES: u64 = 100;

/// Watches the reports of a run, in order.
pub struct Monitor {
    pub(super) summary: Summary,
    /// Whether to print the summary even if the run is small and goes well.
    pub(super) is_bulk: bool,
    is_quiet: bool,
    max_errors: Option<u64>,
    tally: Tally,
    start: Instant,
    /// When to draw the bar next. `None` if there is to be no bar.
    next_draw: Option<Instant>,
    bar: Option<ProgressBar>,
    progress: (u64, u64),
}

impl Monitor {
    /// A `bulk` run always ends with a summary, unless it is quiet.
    pub fn new(options: &CommonOptions, bulk: bool) -> Self {
        let is_watched =
            options.state.is_some() || options.max_errors.is_some() || !options.require.is_empty();
        let prints_on_terminal = options.sink.is_stdout() && io::stdout().is_terminal();
        let has_bar = !options.quiet && io::stderr().is_terminal() && !prints_on_terminal;
        let start = Instant::now();
        Monitor {
            summary: Summary::default(),
            is_bulk: bulk || is_watched || options.summary,
            is_quiet: options.quiet,
            max_errors: options.max_errors,
            tally: Tally::default(),
            start,
            next_draw: has_bar.then(|| start + BAR_DELAY),
            bar: None,
            progress: (0, 0),
        }
    }

    /// Counts a report and prints its messages. It fails once more pages have failed than `--max-errors` allows.
    pub fn observe(&mut self, report: &Report) -> Result<(), Stop> {
        self.summary.add(report);
        self.draw();
        for topic in &report.warnings {
            if let Some(text) = self.tally.add(topic) {
                self.say(&format!("warning: {}: {text}", report.label))?;
            }
        }
        let Some(failure) = report.failure() else { return Ok(()) };
        self.say(&format!("error: {}: {}", report.label, failure.reason))?;
        self.check_failures()
    }

    /// Fails if more pages have failed than `--max-errors` allows, those of earlier runs included.
    pub(crate) fn check_failures(&self) -> Result<(), Stop> {
        let failures = self.summary.failures_in_all_runs();
        let Some(most) = self.max_errors.filter(|&most| failures > most) else { return Ok(()) };
        let advice = if self.summary.failed_earlier > 0 { "; raise it, or add --retry-failed" } else { "" };
        let failures = counted(failures, "failure");
        Err(Stop::Failed(format!("stopped after {failures}, as --max-errors is {most}{advice}")))
    }

    /// Lists a page that failed before the run was resumed, which makes this run a failure too.
    pub fn recall_failure(&mut self, label: &str, reason: &str) -> Result<(), Stop> {
        self.summary.failed_earlier += 1;
        self.say(&format!("error: {label}: {reason} (in an earlier run)"))
    }

    /// Whether anything will come of [`Monitor::set_progress`].
    pub fn has_bar(&self) -> bool {
        self.next_draw.is_some()
    }

    /// Says how far the run is, in any unit. A `total` of 0 is not known.
    pub fn set_progress(&mut self, done: u64, total: u64) {
        self.progress = (done, total);
        self.draw();
    }

    /// Prints a line above the bar.
    pub fn say(&self, message: &str) -> Result<(), Stop> {
        match &self.bar {
            Some(bar) => bar.suspend(|| say(message)),
            None => say(message),
        }
    }

    fn draw(&mut self) {
        if self.next_draw.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.next_draw = Some(Instant::now() + BAR_INTERVAL);
        let (done, total) = self.progress;
        let bar = self.bar.get_or_insert_with(|| start_bar(total > 0));
        let (pages, failures) = (self.summary.pages, self.summary.failures());
        let rate = pages as f64 / self.start.elapsed().as_secs_f64();
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(format!("{}, {rate:.0}/s, {failures} failed", counted(pages, "page")));
    }

    /// Prints the counts of warnings, and the summary unless the run was small and went well.
    pub fn finish(mut self) -> Summary {
        let had_bar = self.bar.take().inspect(ProgressBar::finish_and_clear).is_some();
        self.summary.elapsed = self.start.elapsed();
        let Summary { pages, failed, .. } = &self.summary;
        let is_notable =
            self.is_bulk || had_bar || *pages >= MANY_PAGES || (*pages > 1 && !failed.is_empty());
        let summary = if is_notable && !self.is_quiet { self.summary.to_string() } else { String::new() };
        let totals = self.tally.totals().map(|total| format!("warning: {total}"));
        // The results are complete, so losing these lines is no reason to fail.
        let _ = totals.chain(summary.lines().map(str::to_owned)).try_for_each(|line| say(&line));
        self.summary
    }
}

fn start_bar(has_total: bool) -> ProgressBar {
    let template =
        if has_total { "{bar:30} {percent}%, {eta} left: {wide_msg}" } else { "{spinner} {wide_msg}" };
    let style = ProgressStyle::with_template(template).expect("the template is well-formed");
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(BAR_INTERVAL);
    bar
}
