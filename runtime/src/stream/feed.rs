//! Takes bytes, and runs a matcher whenever that may give more.

use super::json::JsonCutter;
use super::markup::MarkupCutter;
use super::pace::Pace;
use super::window::{Cutter, MOST_COPIED_BYTES, Progress, Runner};
use super::{Cutting, Extent, StreamError};
use crate::html::charset::{Decoder, Hints};
use crate::page::without_bom;
use crate::{Context, Error, Format, Input, Limit};

/// Longer chunks are taken in pieces, which bounds a window.
const PIECE_BYTES: usize = 64 * 1024;

/// What the caller wants of a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Want {
    /// The whole result, as soon as it is final.
    Result,
    /// The records of some lists, as they arrive.
    Records {
        /// Indexes into [`Extent::parts`].
        lists: Vec<usize>,
        /// Whether the parts that are no lists must be right in the last window too.
        fields: bool,
    },
}

/// Whether to go on reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Flow {
    /// More input may change what was wanted.
    More,
    /// All that was wanted has been given. Further input is ignored.
    Done,
}

/// Runs a pattern's matcher on a window, and takes from the result. It must hand the matcher the input and the
/// context that it is given.
///
/// Every item of a wanted list is a new record. All else in the result means nothing unless the last
/// argument, which says that the window is the last, is true.
pub type Run<'r> = dyn FnMut(Input<'_>, &mut Context, bool) -> Result<(), Error> + 'r;

/// One document that arrives in chunks, for any pattern, compiled or interpreted.
///
/// Where the pattern or the document rules out streaming, it keeps the bytes and gives all at the end.
pub struct Feed<'e> {
    extent: &'e Extent,
    want: Want,
    limit: Option<usize>,
    content_type: Option<String>,
    /// All the bytes, for as long as the document may yet have to be read whole.
    bytes: Option<Vec<u8>>,
    windows: Option<Windows<'e>>,
    has_begun: bool,
    is_over: bool,
}

struct Windows<'e> {
    decoder: Decoder,
    /// What is left of the earlier windows, and then all that has come since.
    text: String,
    cutter: Box<dyn Cutter + 'e>,
    pace: Pace,
    /// How long the incomplete record or token may be by now.
    unfinished: usize,
}

impl<'e> Feed<'e> {
    /// A feed at the start of a document.
    pub fn new(extent: &'e Extent, want: Want) -> Self {
        let (limit, bytes) = (None, Some(Vec::new()));
        Feed {
            extent,
            want,
            limit,
            content_type: None,
            bytes,
            windows: None,
            has_begun: false,
            is_over: false,
        }
    }

    /// Sets the `Content-Type` header that came with the document.
    #[must_use]
    pub fn content_type(mut self, header: Option<&str>) -> Self {
        self.content_type = header.map(str::to_owned);
        self
    }

    /// Sets the most bytes that one record or token may have, in place of [`Limit::TokenBytes`].
    #[must_use]
    pub fn limit(mut self, bytes: usize) -> Self {
        self.limit = Some(bytes);
        self
    }

    pub(super) fn want_fields(&mut self) {
        if let Want::Records { fields, .. } = &mut self.want {
            *fields = true;
        }
    }

    /// Takes the next bytes, cut anywhere.
    pub fn feed(&mut self, bytes: &[u8], context: &mut Context, run: &mut Run<'_>) -> Result<Flow, Error> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.windows = self.windows();
        }
        let mut runner = Runner::new(self.extent, context, run);
        for piece in bytes.chunks(PIECE_BYTES) {
            if !self.is_over {
                self.take(piece, false, &mut runner).inspect_err(|_| self.is_over = true)?;
            }
        }
        Ok(if self.is_over { Flow::Done } else { Flow::More })
    }

    /// Says that the document has ended. After [`Flow::Done`] or an error this does nothing.
    pub fn finish(&mut self, context: &mut Context, run: &mut Run<'_>) -> Result<(), Error> {
        let mut runner = Runner::new(self.extent, context, run);
        // A result that has not settled by now is taken from the copy of the whole document.
        if self.want == Want::Result {
            self.windows = None;
        }
        let outcome = if self.is_over { Ok(()) } else { self.take(&[], true, &mut runner) };
        if std::mem::replace(&mut self.is_over, true) || outcome.is_err() {
            return outcome;
        }
        let is_cut = self.windows.as_ref().is_some_and(|windows| windows.cutter.is_committed());
        match (self.bytes.take().filter(|_| !is_cut), self.windows.take()) {
            (Some(bytes), _) => {
                let input = Input::Bytes { bytes: &bytes, content_type: self.content_type.as_deref() };
                (runner.run)(input, runner.context, true)
            }
            (None, Some(mut windows)) => {
                runner.origin.is_partial = false;
                windows.cutter.finish(&mut windows.text, &mut runner)
            }
            (None, None) => Ok(()),
        }
    }

    /// Says that the source has failed. It hands over the complete records that were still held back.
    pub fn break_off(&mut self, context: &mut Context, run: &mut Run<'_>) {
        let is_live = !std::mem::replace(&mut self.is_over, true) && self.want != Want::Result;
        if let Some(mut windows) = self.windows.take().filter(|_| is_live) {
            // The source's failure is the error to report.
            let limit = self.limit_in(context);
            let _ = windows.push(&[], true, limit, &mut Runner::new(self.extent, context, run));
        }
    }

    fn limit_in(&self, context: &Context) -> usize {
        self.limit.unwrap_or_else(|| context.current_limits().get(Limit::TokenBytes))
    }

    /// The means to cut the document, if all that is wanted allows it.
    fn windows(&self) -> Option<Windows<'e>> {
        let mut parts = Vec::new();
        for (index, part) in self.extent.parts.iter().enumerate() {
            match &self.want {
                Want::Result => {
                    parts.push((index, part.reach.as_ref().filter(|reach| reach.can_settle)?, false))
                }
                Want::Records { lists, fields }
                    if lists.contains(&index) || part.is_required || (*fields && !part.is_list) =>
                {
                    parts.push((
                        index,
                        part.reach.as_ref().filter(|reach| reach.survives_cuts)?,
                        part.is_list,
                    ));
                }
                Want::Records { .. } => {}
            }
        }
        // Only a tree can be cut for several lists at once, as each then has a position of its own.
        let cutter: Box<dyn Cutter + 'e> =
            match (self.extent.cutting, parts.iter().filter(|part| part.2).count()) {
                (cutting @ Cutting::Tree, _) | (cutting @ Cutting::Sequence, ..=1) => Box::new(
                    MarkupCutter::new(cutting, &parts, Format::named_by(self.content_type.as_deref())),
                ),
                // Its records are dropped at once, so they cannot wait for a required field that comes later.
                (Cutting::Json { is_strict }, ..=1)
                    if !self.extent.parts.iter().any(|part| part.is_required) =>
                {
                    Box::new(JsonCutter::new(is_strict, &parts))
                }
                _ => return None,
            };
        let decoder = Decoder::new(Hints::new(self.content_type.as_deref(), self.extent.charset));
        Some(Windows { decoder, text: String::new(), cutter, pace: Pace::new(), unfinished: 0 })
    }

    fn take(&mut self, piece: &[u8], is_last: bool, runner: &mut Runner<'_, '_>) -> Result<(), Error> {
        let held =
            self.bytes.as_ref().map(Vec::len).or(self.windows.as_ref().map(|windows| windows.text.len()));
        // Decoding can triple a piece.
        if held.unwrap_or(0) + piece.len() * if self.bytes.is_some() { 1 } else { 3 }
            > runner.context.current_limits().get(Limit::DocumentBytes)
        {
            return Err(Error::TooLarge);
        }
        self.bytes.iter_mut().for_each(|bytes| bytes.extend_from_slice(piece));
        let limit = self.limit_in(runner.context);
        let Some(windows) = &mut self.windows else { return Ok(()) };
        let limit = if self.want == Want::Result { usize::MAX } else { limit };
        let progress = windows.push(piece, is_last, limit, runner);
        // Reading the document whole would now give a record twice.
        if windows.cutter.has_given() {
            self.bytes = None;
        }
        match progress {
            Ok(Progress::Settled) => {
                (self.is_over, self.bytes) = (true, None);
                return windows.cutter.finish(&mut windows.text, runner);
            }
            // An assumption has failed before any record relied on it.
            Ok(Progress::Uncuttable) | Err(Error::Stream(StreamError::Charset | StreamError::Changed(_)))
                if self.bytes.is_some() =>
            {
                self.windows = None;
            }
            Err(error) => return Err(error),
            Ok(_) if self.bytes.as_ref().is_none_or(|bytes| bytes.len() <= MOST_COPIED_BYTES) => {}
            // The copy has grown too long to keep both it and the windows.
            Ok(_) if self.want == Want::Result => self.windows = None,
            Ok(_) => self.bytes = None,
        }
        Ok(())
    }
}

impl Windows<'_> {
    fn push(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        limit: usize,
        runner: &mut Runner<'_, '_>,
    ) -> Result<Progress, Error> {
        let mut known = self.text.len();
        let decoded = self.decoder.push(bytes, is_last, &mut self.text);
        (runner.origin.charset, runner.origin.is_xml) = (self.decoder.charset(), self.cutter.is_xml());
        if known == 0 {
            self.text.drain(..self.text.len() - without_bom(&self.text).len());
        }
        known = known.min(self.text.len());
        let fresh = &self.text.as_bytes()[known..];
        self.unfinished += fresh.len();
        let is_due = self.pace.is_due(fresh.len(), self.cutter.may_complete(fresh));
        if is_due || is_last || decoded.is_err() || self.unfinished > limit {
            match self.cutter.advance(&mut self.text, runner)? {
                Progress::Waiting { unfinished } => self.unfinished = unfinished,
                other => return Ok(other),
            }
            self.pace.ran(self.text.len());
        }
        // The records before a fault in the charset have been given by now.
        decoded?;
        if self.unfinished > limit {
            return Err(StreamError::TooLong(limit).into());
        }
        Ok(Progress::Waiting { unfinished: self.unfinished })
    }
}
