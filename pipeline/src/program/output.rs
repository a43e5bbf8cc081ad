//! Where lines and messages go.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::document::Report;
use super::warnings::Tally;
use crate::{Access, AtomicFile};

const BUFFER_BYTES: usize = 64 << 10;

/// A slow run still shows its lines as they come, and notices a closed pipe.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// Why a run cannot go on.
pub(super) enum Stop {
    /// The reader of the results has all that it wants.
    PipeClosed,
    /// Standard error is gone, so results are missing and there is no way to say so.
    Silenced,
    /// The results cannot be written.
    Failed(String),
}

enum Destination {
    Stdout(Stdout),
    File(AtomicFile),
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Destination::Stdout(stdout) => stdout.write(bytes),
            Destination::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Destination::Stdout(stdout) => stdout.flush(),
            Destination::File(file) => file.flush(),
        }
    }
}

pub(super) struct Output {
    writer: BufWriter<Destination>,
    name: String,
    last_flush: Instant,
    tally: Tally,
    any_line: bool,
    pub(super) any_failure: bool,
}

impl Output {
    pub(super) fn open(path: Option<&Path>) -> Result<Self, Stop> {
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let destination = match path.map(|path| AtomicFile::create(path, Access::Ordinary)) {
            Some(file) => Destination::File(file.map_err(|error| stop_for(&name, error))?),
            None => Destination::Stdout(io::stdout()),
        };
        let writer = BufWriter::with_capacity(BUFFER_BYTES, destination);
        Ok(Output {
            writer,
            name,
            last_flush: Instant::now(),
            tally: Tally::default(),
            any_line: false,
            any_failure: false,
        })
    }

    pub(super) fn write(&mut self, report: &Report) -> Result<(), Stop> {
        let Report { label, warnings, error, .. } = report;
        for topic in warnings {
            if let Some(text) = self.tally.add(topic) {
                self.say_in_order(&format!("warning: {label}: {text}"))?;
            }
        }
        if let Some(reason) = error {
            self.say_in_order(&format!("error: {label}: {reason}"))?;
        }
        self.any_failure |= report.line.is_empty();
        self.any_line |= !report.line.is_empty();
        self.writer.write_all(&report.line).map_err(|error| stop_for(&self.name, error))?;
        if self.last_flush.elapsed() > FLUSH_INTERVAL {
            self.flush()?;
        }
        Ok(())
    }

    /// Where both streams go to one place, the message stays beside its document.
    fn say_in_order(&mut self, message: &str) -> Result<(), Stop> {
        self.flush()?;
        say(message)
    }

    pub(super) fn flush(&mut self) -> Result<(), Stop> {
        self.last_flush = Instant::now();
        self.writer.flush().map_err(|error| stop_for(&self.name, error))
    }

    /// Counts the warnings, and puts the output file in place unless nothing but failures would replace
    /// the old results.
    pub(super) fn finish(mut self) -> Result<(), Stop> {
        self.flush()?;
        self.tally.totals().try_for_each(|total| say(&format!("warning: {total}")))?;
        match self.writer.into_parts().0 {
            Destination::Stdout(_) => Ok(()),
            Destination::File(file) if self.any_line => {
                file.commit().map_err(|error| stop_for(&self.name, error))
            }
            Destination::File(_) => {
                Err(Stop::Failed(format!("every input failed, so {} was not written", self.name)))
            }
        }
    }
}

fn stop_for(name: &str, error: io::Error) -> Stop {
    match error.kind() {
        ErrorKind::BrokenPipe => Stop::PipeClosed,
        _ => Stop::Failed(format!("cannot write to {name}: {error}")),
    }
}

/// Prints a line on standard error. File names may hold control characters, which are escaped.
pub(super) fn say(message: &str) -> Result<(), Stop> {
    let mut line = String::with_capacity(message.len() + 1);
    for character in message.chars() {
        if character.is_control() {
            line.extend(character.escape_debug());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    io::stderr().write_all(line.as_bytes()).map_err(|_| Stop::Silenced)
}
