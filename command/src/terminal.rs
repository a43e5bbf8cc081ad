//! Shows a run on standard error: its messages, a progress bar and the summary.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use scrapec_pipeline::monitor::{Level, Observer, Summary};
use scrapec_pipeline::options::CommonOptions;
use scrapec_pipeline::say::say;
use scrapec_runtime::counted;

/// A run that is shorter than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

/// A run of this many pages gets a summary, however it went.
const MANY_PAGES: u64 = 100;

pub(crate) struct Terminal {
    /// Whether to print the summary even if the run is small and goes well.
    is_bulk: bool,
    is_quiet: bool,
    start: Instant,
    /// When to draw the bar next. `None` if there is to be no bar.
    next_draw: Option<Instant>,
    bar: Option<ProgressBar>,
    /// The pages so far, and those that have failed.
    counts: (u64, u64),
    /// How much is done, and the total.
    progress: (u64, u64),
}

impl Terminal {
    /// A `bulk` run always ends with a summary, unless it is quiet.
    pub(crate) fn new(options: &CommonOptions, bulk: bool) -> Box<Terminal> {
        let is_watched =
            options.state.is_some() || options.max_errors.is_some() || !options.require.is_empty();
        let prints_on_terminal = options.sink.is_stdout() && io::stdout().is_terminal();
        let has_bar = !options.quiet && io::stderr().is_terminal() && !prints_on_terminal;
        let start = Instant::now();
        Box::new(Terminal {
            is_bulk: bulk || is_watched || options.summary,
            is_quiet: options.quiet,
            start,
            next_draw: has_bar.then(|| start + BAR_DELAY),
            bar: None,
            counts: (0, 0),
            progress: (0, 0),
        })
    }

    fn draw(&mut self) {
        if self.next_draw.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.next_draw = Some(Instant::now() + BAR_INTERVAL);
        let ((done, total), (pages, failures)) = (self.progress, self.counts);
        let bar = self.bar.get_or_insert_with(|| start_bar(total > 0));
        let rate = pages as f64 / self.start.elapsed().as_secs_f64();
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(format!("{}, {rate:.0}/s, {failures} failed", counted(pages, "page")));
    }
}

impl Observer for Terminal {
    fn message(&self, level: Level, text: &str) -> io::Result<()> {
        let prefix = match level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
            Level::Interrupted => "interrupted",
            Level::OtherShard => "for another shard",
        };
        let print = || say(&format!("{prefix}: {text}"));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print))
    }

    fn wants_total(&self) -> bool {
        self.next_draw.is_some()
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.progress = (done, total);
        self.draw();
    }

    fn counted(&mut self, summary: &Summary) {
        self.counts = (summary.pages, summary.failures());
        self.draw();
    }

    /// Prints the summary, unless the run was small and went well.
    fn finish(&mut self, summary: &Summary) {
        let had_bar = self.bar.take().inspect(ProgressBar::finish_and_clear).is_some();
        let is_large = self.is_bulk || had_bar || summary.has_archives || summary.pages >= MANY_PAGES;
        if !self.is_quiet && (is_large || (summary.pages > 1 && !summary.failed.is_empty())) {
            // The results are complete, so losing these lines is no reason to fail.
            _ = summary.to_string().lines().try_for_each(say);
        }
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
