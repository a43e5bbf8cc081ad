//! A response whose body is read as it arrives.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use scrapec_runtime::FetchError;
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;

use super::chunks::Chunks;
use super::failure::Failure;

/// How far the connection may run ahead of the reader. A chunk is at most about 400 KB.
const CHUNKS_AHEAD: usize = 8;

/// A server's final answer, from [`Session::open`](super::Session::open). [`Read`] gives the body,
/// decompressed. Dropping it hangs up, and dropping its session makes reading fail.
#[derive(Debug)]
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

impl Read for Download {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let body = &mut self.body;
        while body.chunk.position() == body.chunk.get_ref().len() as u64 {
            match &body.end {
                Some(end) => return end.clone().map(|()| 0).map_err(io::Error::other),
                None => body.wait_for_chunk(),
            }
        }
        body.chunk.read(buffer)
    }
}

/// The reader's end of a task that pulls chunks from the connection.
#[derive(Debug)]
pub(super) struct Body {
    length: Option<u64>,
    /// `None` is the body's end. Tokio's own channel cannot be waited on inside another runtime.
    chunks: mpsc::Receiver<Result<Option<Vec<u8>>, Failure>>,
    room: Arc<Semaphore>,
    task: AbortHandle,
    chunk: Cursor<Vec<u8>>,
    end: Option<Result<(), String>>,
}

impl Body {
    /// Only time spent waiting for the server counts towards `stall`.
    pub(super) fn start(mut source: Chunks, stall: Duration) -> Self {
        let (sender, chunks) = mpsc::channel();
        let (length, room) = (source.length(), Arc::new(Semaphore::new(CHUNKS_AHEAD)));
        let permits = room.clone();
        let task = tokio::spawn(async move {
            while let Ok(permit) = permits.acquire().await {
                permit.forget();
                let next = match tokio::time::timeout(stall, source.next()).await {
                    Ok(chunk) => chunk.map(|chunk| chunk.map(Vec::from)),
                    Err(_) => Err(Failure::timed_out(stall)),
                };
                let is_last = !matches!(next, Ok(Some(_)));
                if sender.send(next).is_err() || is_last {
                    break;
                }
            }
        });
        Body { length, chunks, room, task: task.abort_handle(), chunk: Cursor::default(), end: None }
    }

    fn wait_for_chunk(&mut self) {
        match self.chunks.recv().unwrap_or_else(|_| Err(Failure::client_stopped())) {
            Ok(Some(chunk)) => self.chunk = Cursor::new(chunk),
            Ok(None) => self.end = Some(Ok(())),
            Err(failure) => self.end = Some(Err(failure.reason)),
        }
        self.room.add_permits(1);
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        self.task.abort();
    }
}
