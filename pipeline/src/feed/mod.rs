//! Feeds an input's documents to a pattern, for runs, crawls, archives and jobs alike.
//!
//! A document goes to the pattern whole, or window by window if it is large. The caller takes one step at a
//! time, so that a job can be an iterator and a run can hand over its records between two reads.

mod limited;

use std::io::{ErrorKind, Read};

pub(crate) use limited::InputInfo;
use limited::Limited;
use scrapec_runtime::stream::{Extent, Feed, Flow, Run, Want};
use scrapec_runtime::{Context, Error, Input, Limit};

use crate::intake::{Documents, MIN_STREAMED_BYTES, Refusal};

const CHUNK_BYTES: usize = 64 << 10;

/// Why a document gives no more.
pub(crate) enum FeedError {
    /// Its bytes could not be had. Any complete records before that have been given.
    Read(Refusal),
    Match(Error),
}

/// An input, at one of its documents.
pub(crate) struct Feeder<'e, R> {
    source: Limited<R>,
    /// `None` if the document is read whole.
    stream: Option<Stream<'e>>,
    /// The start of a document that is streamed, or all of one that is not. Lend it to save allocations.
    pub(crate) buffer: Vec<u8>,
}

struct Stream<'e> {
    feed: Feed<'e>,
    /// Records are not held, so there may be any amount of them.
    is_unlimited: bool,
    /// How much of the feeder's buffer has been fed.
    fed: usize,
    chunk: Vec<u8>,
}

impl<'e, R: Read> Feeder<'e, R> {
    /// `None` if the input is JSON Lines with no line.
    pub(crate) fn open(bytes: R, mut info: InputInfo, context: &Context) -> Result<Option<Self>, Refusal> {
        let documents =
            Documents::open(bytes, info.content_type.take(), context.current_format(), info.is_live)?;
        let max_document = context.current_limits().get(Limit::DocumentBytes);
        let source = documents.map(|documents| Limited { documents, info, count: 0, max_document });
        Ok(source.map(|source| Feeder { source, stream: None, buffer: Vec::new() }))
    }

    pub(crate) fn documents(&mut self) -> &mut Documents<R> {
        &mut self.source.documents
    }

    /// Starts on the current document, and says whether it is streamed. That takes what the caller `wants` of a
    /// stream, and a document that is large or of unknown size. A line of JSON Lines is always read whole.
    pub(crate) fn begin(&mut self, wants: Option<(&'e Extent, Want)>) -> Result<bool, Refusal> {
        self.stream = None;
        self.buffer.clear();
        self.source.documents.check_line()?;
        if let Some((extent, want)) = wants
            && self.source.documents.line().is_none()
            && self.is_large()?
        {
            let is_unlimited = want != Want::Result;
            let feed = Feed::new(extent, want).content_type(self.source.documents.content_type());
            self.stream = Some(Stream { feed, is_unlimited, fed: 0, chunk: vec![0; CHUNK_BYTES] });
        }
        Ok(self.stream.is_some())
    }

    fn is_large(&mut self) -> Result<bool, Refusal> {
        let InputInfo { size, is_unpacked, .. } = self.source.info;
        if size.is_none_or(|size| size >= MIN_STREAMED_BYTES) {
            return Ok(true);
        }
        // Only decompressing it shows how large it is.
        let length = if is_unpacked { MIN_STREAMED_BYTES } else { 0 };
        Ok(self.source.by_ref().take(length).read_to_end(&mut self.buffer)? as u64 == MIN_STREAMED_BYTES)
    }

    /// Reads on, and calls `run` with each window that this completes, or with the whole document.
    pub(crate) fn step(&mut self, context: &mut Context, run: &mut Run<'_>) -> Result<Flow, FeedError> {
        let Some(Stream { feed, is_unlimited, fed, chunk }) = &mut self.stream else {
            self.source.read_whole(&mut self.buffer).map_err(|error| FeedError::Read(error.into()))?;
            let input =
                Input::Bytes { bytes: &self.buffer, content_type: self.source.documents.content_type() };
            return run(input, context, true).map(|()| Flow::Done).map_err(FeedError::Match);
        };
        let rest: &mut dyn Read = if *is_unlimited { &mut self.source.documents } else { &mut self.source };
        let start = self.buffer.get(*fed..).unwrap_or_default();
        let flow = match start.chain(rest).read(chunk) {
            Ok(0) => feed.finish(context, run).map(|()| Flow::Done),
            Ok(count) => {
                *fed = fed.saturating_add(count);
                feed.feed(&chunk[..count], context, run)
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(Flow::More),
            Err(error) => {
                feed.break_off(context, run);
                return Err(FeedError::Read(error.into()));
            }
        };
        flow.map_err(FeedError::Match)
    }

    /// Goes to the next line of JSON Lines, and says whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, Refusal> {
        (self.source.count, self.source.info.timer) = (0, None);
        Ok(self.source.documents.advance()?)
    }
}
