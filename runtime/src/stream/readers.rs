//! Pulls bytes from a `Read`, and no more of them than are needed.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{ErrorKind, Read};

use super::{Extent, Feed, Flow, Run, StreamError, Streamed, Want};
use crate::{Context, Error};

const CHUNK_BYTES: usize = 16 * 1024;

/// Turns the chunks of one document into records that borrow nothing.
pub trait RecordFeed {
    /// What it gives.
    type Record;

    /// As [`Feed::feed`].
    fn feed_owned(&mut self, bytes: &[u8], found: &mut VecDeque<Self::Record>) -> Result<Flow, Error>;

    /// As [`Feed::finish`].
    fn finish_owned(&mut self, found: &mut VecDeque<Self::Record>) -> Result<(), Error>;

    /// As [`Feed::break_off`].
    fn break_off_owned(&mut self, found: &mut VecDeque<Self::Record>);
}

/// Runs a matcher for its whole result, on a document that is read only until that is final.
pub fn read_until_final(
    extent: &Extent,
    mut reader: impl Read,
    context: &mut Context,
    run: &mut Run<'_>,
) -> Result<(), Error> {
    let (mut feed, mut buffer) = (Feed::new(extent, Want::Result), vec![0; CHUNK_BYTES]);
    while let Some(chunk) = next_chunk(&mut reader, &mut buffer)
        && feed.feed(chunk.map_err(read_error)?, context, run)? == Flow::More
    {}
    feed.finish(context, run)
}

/// Matches a compiled pattern in a document that is read only until the result is final.
pub fn extract_from<P: Streamed>(reader: impl Read, context: &mut Context) -> Result<P, Error> {
    let mut last = None;
    read_until_final(P::parts(), reader, context, &mut |window, context, is_last| {
        P::run(window, context).map(|result| last = is_last.then(|| P::own(result)))
    })?;
    last.ok_or(Error::NoMatch { line: None })
}

fn next_chunk<'b>(reader: &mut impl Read, buffer: &'b mut [u8]) -> Option<std::io::Result<&'b [u8]>> {
    loop {
        match reader.read(buffer) {
            Ok(0) => return None,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            read => return Some(read.map(|length| &buffer[..length])),
        }
    }
}

fn read_error(error: impl Display) -> Error {
    StreamError::Read(error.to_string()).into()
}

/// What has been found and not yet asked for.
pub(super) struct Queue<F: RecordFeed, T = <F as RecordFeed>::Record> {
    pub records: F,
    pub found: VecDeque<T>,
    error: Option<Error>,
}

impl<F: RecordFeed> Queue<F> {
    pub fn new(records: F) -> Self {
        Queue { records, found: VecDeque::new(), error: None }
    }

    /// Takes what the source gave next, and says whether to ask it again.
    pub fn push(&mut self, chunk: Option<Result<impl AsRef<[u8]>, impl Display>>) -> bool {
        let flow = match chunk {
            Some(Ok(bytes)) => self.records.feed_owned(bytes.as_ref(), &mut self.found),
            Some(Err(error)) => {
                self.records.break_off_owned(&mut self.found);
                Err(read_error(error))
            }
            None => self.records.finish_owned(&mut self.found).map(|()| Flow::Done),
        };
        flow.map_err(|error| self.error = Some(error)) == Ok(Flow::More)
    }

    pub fn pop(&mut self) -> Option<Result<F::Record, Error>> {
        self.found.pop_front().map(Ok).or_else(|| self.error.take().map(Err))
    }
}

/// An iterator of the records in what a `Read` gives. An error is its last item.
pub struct RecordReader<F: RecordFeed, R, T = <F as RecordFeed>::Record> {
    queue: Queue<F, T>,
    source: Option<R>,
    buffer: Vec<u8>,
}

impl<F: RecordFeed, R> RecordReader<F, R> {
    /// It drops `reader` once no more is needed.
    pub fn new(records: F, reader: R) -> Self {
        RecordReader { queue: Queue::new(records), source: Some(reader), buffer: vec![0; CHUNK_BYTES] }
    }

    /// What it was made from, which has the warnings and the other fields.
    pub fn records(&mut self) -> &mut F {
        &mut self.queue.records
    }
}

impl<F: RecordFeed, R: Read> Iterator for RecordReader<F, R> {
    type Item = Result<F::Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(source) = self.source.as_mut().filter(|_| self.queue.found.is_empty()) {
            if !self.queue.push(next_chunk(source, &mut self.buffer)) {
                self.source = None;
            }
        }
        self.queue.pop()
    }
}
