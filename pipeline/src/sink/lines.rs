//! Cuts a stream of JSON lines into the rows of an output that has columns.

use std::io;

use scrapec_runtime::Context;
use scrapec_runtime::json::{self, Json};

use super::Error;

/// An output that has columns.
pub(super) trait Rows: Send {
    /// Adds the row for a line of so many bytes.
    fn push(&mut self, line: &Json<'_>, bytes: usize) -> Result<(), Error>;

    fn finish(self: Box<Self>) -> Result<(), Error>;
}

pub(super) struct Lines {
    rows: Box<dyn Rows>,
    /// The start of a line whose end is yet to come.
    partial: Vec<u8>,
    context: Context,
}

impl Lines {
    pub(super) fn new(rows: impl Rows + 'static) -> Lines {
        Lines { rows: Box::new(rows), partial: Vec::new(), context: Context::new() }
    }

    pub(super) fn write(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            let mut line = &bytes[..end];
            if !self.partial.is_empty() {
                self.partial.extend_from_slice(line);
                line = &self.partial;
            }
            let text = str::from_utf8(line).map_err(io::Error::other)?;
            self.rows.push(&json::read(text.into(), &self.context), text.len())?;
            self.partial.clear();
            bytes = &bytes[end + 1..];
        }
        self.partial.extend_from_slice(bytes);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        if !self.partial.is_empty() {
            return Err(io::Error::other("the last line is cut off").into());
        }
        self.rows.finish()
    }
}
