//! Where rows go: to the sink as they come, or to the state until the run is complete.

use std::path::Path;
use std::time::{Duration, Instant};

use scrapec_runtime::jiff::Timestamp;

use crate::error::RunError;
use crate::extract::Shape;
use crate::monitor::Monitor;
use crate::options::CommonOptions;
use crate::rows::RowBatch;
use crate::sink::Sink;
use crate::state::State;

/// A slow run still shows its lines as they come, and notices a closed pipe.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// A function that takes lines in place of the sink.
pub type Receiver<'a> = &'a mut (dyn FnMut(&[u8]) + Send);

enum Target<'a> {
    Sink(Sink),
    Receiver(Receiver<'a>),
}

/// Dropping it leaves a file or a table as it was.
pub(crate) struct Output<'a> {
    destination: Target<'a>,
    /// What messages call it, unless it shows lines as they come.
    replaces: Option<String>,
    last_flush: Instant,
    has_lines: bool,
}

impl<'a> Output<'a> {
    /// `run` is the id of the state that the lines come from, if they do.
    pub(crate) fn open(options: &CommonOptions, shape: &Shape, run: Option<&str>) -> Result<Self, RunError> {
        let table = options.pattern_name.as_deref().unwrap_or("results");
        let sink = Sink::open(&options.sink, &shape.layout(), table, run)?;
        let replaces = (!options.sink.is_stdout()).then(|| options.sink.name());
        Ok(Output { destination: Target::Sink(sink), replaces, last_flush: Instant::now(), has_lines: false })
    }

    pub(crate) fn to_receiver(receiver: Receiver<'a>) -> Self {
        Output {
            destination: Target::Receiver(receiver),
            replaces: None,
            last_flush: Instant::now(),
            has_lines: false,
        }
    }

    pub(crate) fn write(&mut self, lines: &[u8]) -> Result<(), RunError> {
        self.has_lines |= !lines.is_empty();
        match &mut self.destination {
            Target::Sink(sink) => sink.write(lines)?,
            Target::Receiver(receive) => receive(lines),
        }
        self.flush_if_due()
    }

    pub(crate) fn write_batch(&mut self, batch: &RowBatch) -> Result<(), RunError> {
        let Target::Sink(sink) = &mut self.destination else { return self.write(&batch.lines) };
        self.has_lines |= !batch.is_empty();
        sink.write_batch(batch)?;
        self.flush_if_due()
    }

    fn flush_if_due(&mut self) -> Result<(), RunError> {
        if self.last_flush.elapsed() > FLUSH_INTERVAL { self.flush() } else { Ok(()) }
    }

    pub(crate) fn flush(&mut self) -> Result<(), RunError> {
        self.last_flush = Instant::now();
        if let Target::Sink(sink) = &mut self.destination {
            sink.flush()?;
        }
        Ok(())
    }

    /// Writes all the results that the state has.
    pub(crate) fn replay(&mut self, state: &mut State) -> Result<(), RunError> {
        state.replay(|piece| self.write(piece))
    }

    /// Puts the output in place, unless nothing but failures would replace the old results.
    pub(crate) fn finish(self, monitor: &Monitor) -> Result<(), RunError> {
        let summary = &monitor.summary;
        let has_only_failures = !self.has_lines
            && summary.pages == summary.failures()
            && summary.pages + summary.failed_earlier > 0;
        match (self.destination, self.replaces) {
            (_, Some(name)) if has_only_failures => Err(RunError::OnlyFailures(name)),
            (Target::Sink(sink), _) => Ok(sink.finish()?),
            (Target::Receiver(_), _) => Ok(()),
        }
    }
}

/// Opens the state of `command`, refusing one that other options shaped. `more` is as for [`State::open`].
///
/// It sets `--now` in `options` to the time of the first start, unless the user has set it.
pub(crate) fn open_state(
    folder: &Path,
    command: &str,
    options: &mut CommonOptions,
    shape: &mut Shape,
    more: &[(&str, &str)],
) -> Result<State, RunError> {
    let (patterns, lines) = shape.describe();
    let (settings, shard) = (options.settings.describe(), format!("{:?}", options.shard));
    let identity = [
        ("the command", command),
        ("the pattern", &patterns),
        ("an option that shapes the results", &lines),
        ("a setting of the pattern", &settings),
        ("--shard", &shard),
    ];
    let state = State::open(folder, &[&identity, more].concat())?;
    let now = state
        .get("now")?
        .and_then(|now| now.parse().ok())
        .or(options.settings.now)
        .unwrap_or_else(Timestamp::now);
    state.set("now", &now.to_string())?;
    (options.settings.now, shape.now) = (Some(now), format!("{now:.0}"));
    Ok(state)
}
