//! A buffered reader that can look any distance ahead.

use std::io::{self, BufRead, ErrorKind, Read};

/// Reads double in size, so that looking at the start of a small document costs little.
const FIRST_READ_BYTES: usize = 1 << 10;
const MAX_READ_BYTES: usize = 128 << 10;

pub(crate) struct PeekReader<R> {
    source: R,
    /// Zeroed once and then reused, so only `start..end` means anything.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The offset in the stream of the first unconsumed byte.
    offset: u64,
    read_bytes: usize,
    is_exhausted: bool,
    /// Held back until all that came before it has been used.
    error: Option<io::Error>,
}

impl<R: Read> PeekReader<R> {
    pub(crate) fn new(source: R, offset: u64) -> Self {
        let (buffer, read_bytes) = (Vec::new(), FIRST_READ_BYTES);
        PeekReader { source, buffer, start: 0, end: 0, offset, read_bytes, is_exhausted: false, error: None }
    }

    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    pub(crate) fn buffer(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(crate) fn consume(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    /// Reads once, and says whether that added anything.
    pub(crate) fn fill(&mut self) -> bool {
        if self.start >= self.end - self.start {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let room = self.end..self.end + self.read_bytes;
        self.read_bytes = (self.read_bytes * 2).min(MAX_READ_BYTES);
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        while !self.is_exhausted {
            match self.source.read(&mut self.buffer[room.clone()]) {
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
    pub(crate) fn fill_to(&mut self, count: usize) -> bool {
        while self.buffer().len() < count && self.fill() {}
        self.buffer().len() >= count
    }

    /// Reads until `decide` can tell something from the bytes. It is told whether they are all there is.
    pub(crate) fn peek<T>(&mut self, decide: impl Fn(&[u8], bool) -> Option<T>) -> io::Result<Option<T>> {
        loop {
            if let Some(decision) = decide(self.buffer(), false) {
                return Ok(Some(decision));
            }
            if !self.fill() {
                return self.check().map(|()| decide(self.buffer(), true));
            }
        }
    }

    /// Says why the stream ended, if not at its end.
    pub(crate) fn check(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }
}

impl<R: Read> Read for PeekReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start == self.end {
            return if self.is_exhausted { self.check().map(|()| 0) } else { self.source.read(buffer) };
        }
        self.buffer().read(buffer).inspect(|&count| self.consume(count))
    }
}

impl<R: Read> BufRead for PeekReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end && !self.fill() {
            self.check()?;
        }
        Ok(self.buffer())
    }

    fn consume(&mut self, count: usize) {
        PeekReader::consume(self, count);
    }
}
