//! Pulls bytes from an async stream, and no more of them than are needed.
#![cfg_attr(
    not(feature = "async"),
    allow(dead_code, unused_imports, reason = "it is a `Stream` only with the feature")
)]

use std::fmt::Display;
use std::pin::Pin;
use std::task::{self, Poll, ready};

#[cfg(feature = "async")]
use futures_core::Stream;

use super::RecordFeed;
use super::readers::Queue;
use crate::Error;

/// An async stream lets other tasks run after this many chunks that gave no record.
const CHUNKS_PER_POLL: usize = 64;

/// An async stream of the records in a stream of bytes. An error is its last item.
///
/// It implements `Stream` with the feature `async`.
// With `F::Record` in a field, rustc cannot prove that a task which holds one is `Send`.
pub struct RecordStream<F: RecordFeed, S, T = <F as RecordFeed>::Record> {
    queue: Queue<F, T>,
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

#[cfg(feature = "async")]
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
