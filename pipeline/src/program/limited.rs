//! An input's documents, within the limits for one that is held whole.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use scrapec_runtime::{Error, Limit};

use super::opened::{Opened, Stream};
use super::running::Run;
use super::{Failure, Worker};
use crate::intake::{Documents, Refusal, TOO_LARGE};

/// Reads as the current document.
pub(super) struct Limited {
    pub(super) documents: Documents<Stream>,
    /// The URL that answered.
    pub(super) url: Option<String>,
    /// In bytes, as it is stored, if it is a regular file.
    pub(super) size: Option<u64>,
    pub(super) is_unpacked: bool,
    count: u64,
    max_document: usize,
    /// `--max-body`, if the document is downloaded or compressed.
    max_body: Option<usize>,
    /// When the download began, and how long it may take.
    timer: Option<(Instant, Duration)>,
}

impl Limited {
    /// `None` if the input is JSON Lines with no line.
    pub(super) fn open(opened: Opened, run: &Run<'_>, worker: &Worker<'_>) -> Result<Option<Self>, Refusal> {
        let options = &run.options.common.fetch;
        let (answer, size, content_type) = (opened.answer.clone(), opened.size, opened.content_type.clone());
        let opened = opened.into_page()?;
        let documents = Documents::open(opened.page, content_type, worker.format(), size.is_none())?;
        Ok(documents.map(|documents| Limited {
            documents,
            size,
            is_unpacked: opened.is_unpacked,
            count: 0,
            max_document: worker.limits().get(Limit::DocumentBytes),
            max_body: (answer.is_some() || opened.is_unpacked).then_some(options.body_limit()),
            timer: answer.as_ref().map(|answer| (answer.asked_at, Duration::from_secs_f64(options.timeout))),
            url: answer.map(|answer| answer.url),
        }))
    }

    /// Goes to the next line, which has the limits to itself, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool, Refusal> {
        (self.count, self.timer) = (0, None);
        Ok(self.documents.advance()?)
    }

    /// Appends the rest of the document.
    pub(super) fn read_whole(&mut self, bytes: &mut Vec<u8>) -> Result<(), Failure> {
        if let Some(size) = self.size.filter(|_| self.documents.is_only()) {
            self.check_size()?;
            bytes.try_reserve_exact(size as usize).map_err(super::opened::unreadable)?;
        }
        Ok(self.read_to_end(bytes).map(drop).map_err(Refusal::from)?)
    }

    fn check_size(&self) -> Result<(), Refusal> {
        let size = self.size.filter(|_| self.documents.is_only()).unwrap_or(0).max(self.count);
        match self.max_body {
            Some(most) if size > most as u64 => Err(Refusal::too_large(most)),
            _ if size > self.max_document as u64 => {
                Err(Refusal { kind: TOO_LARGE, reason: Error::TooLarge.to_string() })
            }
            _ => Ok(()),
        }
    }
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let timer = self.timer.filter(|_| self.documents.line().is_none());
        if let Some((_, timeout)) = timer.filter(|(start, timeout)| start.elapsed() > *timeout) {
            return Err(io::Error::other(format!("timed out after {timeout:?}")));
        }
        let count = self.documents.read(buffer)?;
        self.count += count as u64;
        self.check_size()?;
        Ok(count)
    }
}
