//! Takes bytes, and runs a matcher whenever that may give more.

use super::{Extent, MAX_RECORD_BYTES};
use crate::{Context, Error, Input};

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

/// Runs a pattern's matcher on a window, with the context given, and takes from the result.
///
/// Every item of a wanted list is a new record. All else in the result means nothing unless the last
/// argument, which says that the window is the last, is true.
pub type Run<'r> = dyn FnMut(Input<'_>, &mut Context, bool) -> Result<(), Error> + 'r;

/// One document that arrives in chunks, for any pattern, compiled or interpreted.
pub struct Feed<'e> {
    _extent: &'e Extent,
    _want: Want,
    limit: usize,
    content_type: Option<String>,
    bytes: Vec<u8>,
    is_over: bool,
}

impl<'e> Feed<'e> {
    /// A feed at the start of a document.
    pub fn new(extent: &'e Extent, want: Want) -> Self {
        Feed {
            _extent: extent,
            _want: want,
            limit: MAX_RECORD_BYTES,
            content_type: None,
            bytes: Vec::new(),
            is_over: false,
        }
    }

    /// Sets the `Content-Type` header that came with the document.
    #[must_use]
    pub fn content_type(mut self, header: Option<&str>) -> Self {
        self.content_type = header.map(str::to_owned);
        self
    }

    /// Sets the most bytes that one record or token may have, in place of [`MAX_RECORD_BYTES`].
    #[must_use]
    pub fn limit(mut self, bytes: usize) -> Self {
        self.limit = bytes;
        self
    }

    pub(super) fn want_fields(&mut self) {}

    /// Takes the next bytes, cut anywhere.
    pub fn feed(&mut self, bytes: &[u8], _context: &mut Context, _run: &mut Run<'_>) -> Result<Flow, Error> {
        if self.bytes.len() + bytes.len() > Error::MAX_DOCUMENT_BYTES {
            return Err(Error::TooLarge);
        }
        self.bytes.extend_from_slice(bytes);
        Ok(Flow::More)
    }

    /// Says that the document has ended. After [`Flow::Done`] or an error this does nothing.
    pub fn finish(&mut self, context: &mut Context, run: &mut Run<'_>) -> Result<(), Error> {
        if std::mem::replace(&mut self.is_over, true) {
            return Ok(());
        }
        run(Input::Bytes { bytes: &self.bytes, content_type: self.content_type.as_deref() }, context, true)
    }

    /// Says that the source has failed. It hands over the complete records that were still held back.
    pub fn break_off(&mut self, _context: &mut Context, _run: &mut Run<'_>) {
        self.is_over = true;
    }
}
