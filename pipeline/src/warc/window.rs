//! The part of a stream that has been read and not yet consumed.

use std::io::{self, ErrorKind, Read};

const READ_BYTES: usize = 128 << 10;

pub(super) struct Window<R> {
    source: R,
    /// Zeroed once and then reused, so only `start..end` means anything.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in the stream of the first unconsumed byte.
    offset: u64,
    is_exhausted: bool,
    /// Held back until all that came before it has been used.
    error: Option<io::Error>,
}

impl<R: Read> Window<R> {
    pub(super) fn new(source: R, offset: u64) -> Self {
        Window { source, buffer: Vec::new(), start: 0, end: 0, offset, is_exhausted: false, error: None }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    /// Reads once, and says whether that added anything.
    pub(super) fn fill(&mut self) -> bool {
        if self.start >= self.end - self.start {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        while !self.is_exhausted {
            match self.source.read(&mut self.buffer[self.end..self.end + READ_BYTES]) {
                Ok(0) => self.is_exhausted = true,
                Ok(count) => {
                    self.end += count;
                    return true;
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => (self.is_exhausted, self.error) = (true, Some(error)),
            }
        }
        false
    }

    /// Reads until there are `count` bytes, and says whether there are.
    pub(super) fn fill_to(&mut self, count: usize) -> bool {
        while self.bytes().len() < count && self.fill() {}
        self.bytes().len() >= count
    }

    /// Says why the stream ended, if not at its end.
    pub(super) fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }
}
