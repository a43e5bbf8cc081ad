//! Holds a document that is kept in memory to its limits.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use scrapec_runtime::Error;

use crate::intake::{Documents, Refusal, TOO_LARGE};

/// What is known of an input besides its bytes, and the limits that the caller sets for it.
#[derive(Clone, Default)]
pub(crate) struct InputInfo {
    pub(crate) content_type: Option<String>,
    /// In bytes, as it is stored, if that is known.
    pub(crate) size: Option<u64>,
    /// Whether it was compressed, so that its size says little about the document's.
    pub(crate) is_unpacked: bool,
    /// Whether waiting for more bytes may take any time.
    pub(crate) is_live: bool,
    /// The most bytes that a document may have, besides the context's limit.
    pub(crate) max_body: Option<usize>,
    /// When the download began, and how long it may take.
    pub(crate) timer: Option<(Instant, Duration)>,
}

/// Reads as the current document. Each line of JSON Lines has the limits to itself.
pub(super) struct Limited<R> {
    pub(super) documents: Documents<R>,
    pub(super) info: InputInfo,
    /// How much of the current document has been read.
    pub(super) count: u64,
    pub(super) max_document: usize,
}

impl<R: Read> Limited<R> {
    /// Appends the rest of the document.
    pub(super) fn read_whole(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        if let Some(size) = self.info.size.filter(|_| self.documents.is_only()) {
            self.check_size(size)?;
            bytes.try_reserve_exact(size as usize).map_err(io::Error::other)?;
        }
        self.read_to_end(bytes).map(drop)
    }

    fn check_size(&self, size: u64) -> Result<(), Refusal> {
        match self.info.max_body {
            Some(most) if size > most as u64 => Err(Refusal::too_large(most)),
            _ if size > self.max_document as u64 => Err(Refusal::new(TOO_LARGE, Error::TooLarge.to_string())),
            _ => Ok(()),
        }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let timer = self.info.timer.filter(|_| self.documents.line().is_none());
        if let Some((_, timeout)) = timer.filter(|(start, timeout)| start.elapsed() > *timeout) {
            return Err(io::Error::other(format!("timed out after {timeout:?}")));
        }
        let count = self.documents.read(buffer)?;
        self.count += count as u64;
        self.check_size(self.count)?;
        Ok(count)
    }
}
