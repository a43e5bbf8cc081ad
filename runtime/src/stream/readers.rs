//! Pulls bytes from a `Read` or an async stream, and no more of them than are needed.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::pin::Pin;
use std::task::{self, Poll, ready};

use futures_core::Stream;

use super::{Extent, Feed, Flow, Run, StreamError, Streamed, Want};
use crate::{Context, Error};

const CHUNK_BYTES: usize = 16 * 1024;
/// An async stream lets other tasks run after this many chunks that gave no record.
const CHUNKS_PER_POLL: usize = 64;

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
    read_until_final(P::extent(), reader, context, &mut |window, context, is_last| {
        P::extract_with(window, context).map(|result| last = is_last.then(|| P::own(result)))
    })?;
    last.ok_or(Error::NoMatch)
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
struct Queue<F: RecordFeed> {
    records: F,
    found: VecDeque<F::Record>,
    error: Option<Error>,
}

impl<F: RecordFeed> Queue<F> {
    fn new(records: F) -> Self {
        Queue { records, found: VecDeque::new(), error: None }
    }

    /// Takes what the source gave next, and says whether to ask it again.
    fn push(&mut self, chunk: Option<Result<impl AsRef<[u8]>, impl Display>>) -> bool {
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

    fn pop(&mut self) -> Option<Result<F::Record, Error>> {
        self.found.pop_front().map(Ok).or_else(|| self.error.take().map(Err))
    }
}

/// An iterator of the records in what a `Read` gives. An error is its last item.
pub struct RecordReader<F: RecordFeed, R> {
    queue: Queue<F>,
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

/// An async stream of the records in a stream of bytes. An error is its last item.
pub struct RecordStream<F: RecordFeed, S> {
    queue: Queue<F>,
    source: Option<Pin<Box<S>>>,
}

impl<F: RecordFeed, S> Unpin for RecordStream<F, S> {}

impl<F: RecordFeed, S> RecordStream<F, S> {
    /// It drops `bytes` once no more is needed.
    pub fn new(records: F, bytes: S) -> Self {
        RecordStream { queue: Queue::new(records), source: Some(Box::pin(bytes)) }
    }

    /// What it was made from, which has the warnings and the other fields.
    pub fn records(&mut self) -> &mut F {
        &mut self.queue.records
    }
}

impl<F: RecordFeed, S, B, E> Stream for RecordStream<F, S>
where
    S: Stream<Item = Result<B, E>>,
    B: AsRef<[u8]>,
    E: Display,
{
    type Item = Result<F::Record, Error>;

    fn poll_next(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        for _ in 0..CHUNKS_PER_POLL {
            let Some(source) = this.source.as_mut().filter(|_| this.queue.found.is_empty()) else {
                return Poll::Ready(this.queue.pop());
            };
            if !this.queue.push(ready!(source.as_mut().poll_next(task))) {
                this.source = None;
            }
        }
        task.waker().wake_by_ref();
        Poll::Pending
    }
}
