//! A response whose body is read as it arrives.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use scrapec_runtime::FetchError;
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;

use super::incoming::Incoming;
use super::request_error::RequestError;
use crate::intake::{Codings, Refusal, Stream};

/// How far the connection may run ahead of the reader. A chunk is at most about 400 KB.
const CHUNKS_AHEAD: usize = 8;

/// A server's final answer, from [`Session::open`](super::Session::open). [`Read`] gives the body,
/// decompressed. Dropping it hangs up, and dropping its session makes reading fail.
pub struct Download {
    /// The URL that answered, after redirects.
    pub url: String,
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// The body's size in bytes, if the server gave it and did not compress the body.
    pub length: Option<u64>,
    body: Body,
}

impl Download {
    pub(super) fn new(url: String, status: u16, content_type: Option<String>, body: Body) -> Self {
        Download { url, status, content_type, length: body.length, body }
    }

    /// Makes any status but 2xx an error.
    pub fn error_for_status(self) -> Result<Self, FetchError> {
        match self.status {
            200..300 => Ok(self),
            status => Err(FetchError::new(self.url, format!("the server answered {status}"))),
        }
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download")
            .field("url", &self.url)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Body { stream, codings, is_waited_for, .. } = &mut self.body;
        is_waited_for.store(true, Ordering::Relaxed);
        // Setting up the decoders takes the first bytes, which `open` does not wait for.
        if let Some(codings) = codings.take() {
            *stream = mem::replace(stream, Ok(Box::new(io::empty()))).and_then(|raw| codings.undo(raw));
        }
        let count = stream.as_mut().map_err(|refusal| refusal.clone())?.read(buffer).map_err(Refusal::from);
        Ok(count.inspect_err(|refusal| *stream = Err(refusal.clone()))?)
    }
}

pub(super) struct Body {
    length: Option<u64>,
    /// An error stays, so that a body which was cut short never reads as ended.
    stream: Result<Stream<'static>, Refusal>,
    /// Those that the stream does not undo yet.
    codings: Option<Codings>,
    /// Set when a read begins.
    is_waited_for: Arc<AtomicBool>,
}

impl Body {
    /// Only time spent waiting for the server counts towards `stall`.
    pub(super) fn start(mut source: Incoming, codings: Codings, stall: Duration) -> Self {
        let (sender, receiver) = mpsc::channel();
        let length = source.length.filter(|_| codings.is_empty());
        let (room, is_waited_for) = (Arc::new(Semaphore::new(CHUNKS_AHEAD)), Arc::<AtomicBool>::default());
        let permits = room.clone();
        let task = tokio::spawn(async move {
            while let Ok(permit) = permits.acquire().await {
                permit.forget();
                let has_more = source.fill_to(1).await;
                let next = if has_more { Ok(()) } else { source.check() };
                if sender.send(next.map(|()| mem::take(&mut source.bytes))).is_err() || !has_more {
                    break;
                }
            }
        });
        let chunks = Chunks {
            receiver,
            room,
            task: task.abort_handle(),
            chunk: Cursor::default(),
            has_ended: false,
            stall,
            waiting_since: Instant::now(),
            is_waited_for: is_waited_for.clone(),
        };
        Body { length, stream: Ok(Box::new(chunks)), codings: Some(codings), is_waited_for }
    }
}

/// The reader's end of a task that pulls chunks from the connection.
struct Chunks {
    /// An empty one is the end. Tokio's own channel cannot be waited on inside another runtime.
    receiver: mpsc::Receiver<Result<Vec<u8>, RequestError>>,
    room: Arc<Semaphore>,
    task: AbortHandle,
    chunk: Cursor<Vec<u8>>,
    has_ended: bool,
    stall: Duration,
    /// The wait is for decoded bytes, so endless chunks that unpack to nothing time out too.
    waiting_since: Instant,
    is_waited_for: Arc<AtomicBool>,
}

impl Chunks {
    fn wait(&mut self) -> Result<Vec<u8>, RequestError> {
        if self.is_waited_for.swap(false, Ordering::Relaxed) {
            self.waiting_since = Instant::now();
        }
        match self
            .stall
            .checked_sub(self.waiting_since.elapsed())
            .map(|left| self.receiver.recv_timeout(left))
        {
            Some(Ok(chunk)) => chunk,
            Some(Err(mpsc::RecvTimeoutError::Disconnected)) => Err(RequestError::client_stopped()),
            _ => Err(RequestError::timed_out(self.stall)),
        }
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_ended && self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk = self.wait().map_err(|failure| io::Error::other(failure.reason))?;
            (self.has_ended, self.chunk) = (chunk.is_empty(), Cursor::new(chunk));
            self.room.add_permits(1);
        }
        self.chunk.read(buffer)
    }
}

impl Drop for Chunks {
    fn drop(&mut self) {
        self.task.abort();
    }
}
