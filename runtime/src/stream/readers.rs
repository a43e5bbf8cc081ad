//! Pulls bytes from a `Read` or an async stream, and no more of them than are needed.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::pin::Pin;
use std::task::{self, Poll, ready};

use futures_core::Stream;

use super::{Feed, Flow, HasList, Records, StreamError, Streamed, Want};
use crate::{Context, Error, Input};

const CHUNK_BYTES: usize = 16 * 1024;
/// An async stream lets other tasks run after this many chunks that gave no record.
const CHUNKS_PER_POLL: usize = 64;

/// Matches a pattern in a document that is read only until the result is final.
pub fn extract_from<P: Streamed>(mut reader: impl Read, context: &mut Context) -> Result<P, Error> {
    let (mut feed, mut buffer, mut last) = (Feed::new(P::extent(), Want::Result), vec![0; CHUNK_BYTES], None);
    let mut run = |window: Input<'_>, context: &mut Context, is_last: bool| {
        let result = P::extract_with(window, context)?;
        last = is_last.then(|| P::own(result));
        Ok(())
    };
    while let Some(chunk) = next_chunk(&mut reader, &mut buffer)
        && feed.feed(chunk.map_err(read_error)?, context, &mut run)? == Flow::More
    {}
    feed.finish(context, &mut run)?;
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

impl<P: HasList<PART>, const PART: usize> Records<P, PART> {
    /// An iterator of the records in what `reader` gives. The reader is dropped once no more is needed.
    pub fn read<R: Read>(self, reader: R) -> RecordReader<P, PART, R> {
        RecordReader { queue: Queue::new(self), source: Some(reader), buffer: vec![0; CHUNK_BYTES] }
    }

    /// An async stream of the records in a stream of bytes, such as a reqwest response's `bytes_stream()`.
    /// That stream is dropped once no more is needed.
    pub fn stream<S, B, E>(self, bytes: S) -> RecordStream<P, PART, S>
    where
        S: Stream<Item = Result<B, E>>,
        B: AsRef<[u8]>,
        E: Display,
    {
        RecordStream { queue: Queue::new(self), source: Some(Box::pin(bytes)) }
    }
}

/// What has been found and not yet asked for.
struct Queue<P: HasList<PART>, const PART: usize> {
    records: Records<P, PART>,
    found: VecDeque<P::Record<'static>>,
    error: Option<Error>,
}

impl<P: HasList<PART>, const PART: usize> Queue<P, PART> {
    fn new(records: Records<P, PART>) -> Self {
        Queue { records, found: VecDeque::new(), error: None }
    }

    /// Takes what the source gave next, and says whether to ask it again.
    fn push(&mut self, chunk: Option<Result<impl AsRef<[u8]>, impl Display>>) -> bool {
        let each = |record: P::Record<'_>| self.found.push_back(P::own_record(record));
        let flow = match chunk {
            Some(Ok(bytes)) => self.records.feed(bytes.as_ref(), each),
            Some(Err(error)) => {
                self.records.break_off(each);
                Err(read_error(error))
            }
            None => self.records.finish(each).map(|()| Flow::Done),
        };
        flow.map_err(|error| self.error = Some(error)) == Ok(Flow::More)
    }

    fn pop(&mut self) -> Option<Result<P::Record<'static>, Error>> {
        self.found.pop_front().map(Ok).or_else(|| self.error.take().map(Err))
    }
}

/// The iterator of [`Records::read`]. An error is its last item.
pub struct RecordReader<P: HasList<PART>, const PART: usize, R> {
    queue: Queue<P, PART>,
    source: Option<R>,
    buffer: Vec<u8>,
}

impl<P: HasList<PART>, const PART: usize, R> RecordReader<P, PART, R> {
    /// What it was made from, which has the warnings and the other fields.
    pub fn records(&mut self) -> &mut Records<P, PART> {
        &mut self.queue.records
    }
}

impl<P: HasList<PART>, const PART: usize, R: Read> Iterator for RecordReader<P, PART, R> {
    type Item = Result<P::Record<'static>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(source) = self.source.as_mut().filter(|_| self.queue.found.is_empty()) {
            if !self.queue.push(next_chunk(source, &mut self.buffer)) {
                self.source = None;
            }
        }
        self.queue.pop()
    }
}

/// The async stream of [`Records::stream`]. An error is its last item.
pub struct RecordStream<P: HasList<PART>, const PART: usize, S> {
    queue: Queue<P, PART>,
    source: Option<Pin<Box<S>>>,
}

impl<P: HasList<PART>, const PART: usize, S> Unpin for RecordStream<P, PART, S> {}

impl<P: HasList<PART>, const PART: usize, S> RecordStream<P, PART, S> {
    /// What it was made from, which has the warnings and the other fields.
    pub fn records(&mut self) -> &mut Records<P, PART> {
        &mut self.queue.records
    }
}

impl<P: HasList<PART>, const PART: usize, S, B, E> Stream for RecordStream<P, PART, S>
where
    S: Stream<Item = Result<B, E>>,
    B: AsRef<[u8]>,
    E: Display,
{
    type Item = Result<P::Record<'static>, Error>;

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
