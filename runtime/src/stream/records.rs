//! The records of a compiled pattern, with their types.

use std::collections::VecDeque;
use std::io::Read;
use std::marker::PhantomData;

use super::{Extent, Feed, Flow, RecordFeed, RecordReader, Want};
use crate::{Context, Error, Input, Warning};

/// A result type that can be read from one window after another. Unlike a [`Compiled`](crate::Compiled) pattern, it
/// need not be serializable.
pub trait Streamed: Sized {
    /// The result, borrowing from a window.
    type Borrowed<'a>;

    /// The parts of the result, and how much of a document each needs.
    fn parts() -> &'static Extent;

    /// Matches the pattern in a window.
    fn run<'a>(input: Input<'a>, context: &mut Context) -> Result<Self::Borrowed<'a>, Error>;

    /// Copies whatever a result borrows.
    fn own(result: Self::Borrowed<'_>) -> Self;
}

/// A result type that has a list at the index `PART` of its [parts](Extent::parts).
///
/// A derived struct gives the type of its records as the `Tag`, since Rust then lets that be more private than it is.
pub trait HasList<const PART: usize, Tag = ()>: Streamed {
    /// An item of the list, borrowing from the input.
    type Record<'a>;

    /// Takes the list out of a result.
    fn take<'a>(result: &mut Self::Borrowed<'a>) -> Vec<Self::Record<'a>>;

    /// Copies whatever a record borrows.
    fn own_record(record: Self::Record<'_>) -> Self::Record<'static>;
}

/// The records of one document, as its bytes arrive.
///
/// Push the bytes with [`feed`](Records::feed) and [`finish`](Records::finish), or turn it into an
/// iterator with [`read`](Records::read) or into an async stream with `stream`.
pub struct Records<P, const PART: usize, Tag = ()> {
    feed: Feed<'static>,
    context: Context,
    keeps_fields: bool,
    fields: Option<P>,
    tag: PhantomData<fn() -> Tag>,
}

impl<P: HasList<PART, Tag>, const PART: usize, Tag> Default for Records<P, PART, Tag> {
    fn default() -> Self {
        let feed = Feed::new(P::parts(), Want::Records { lists: vec![PART], fields: false });
        Records { feed, context: Context::new(), keeps_fields: false, fields: None, tag: PhantomData }
    }
}

impl<P: HasList<PART, Tag>, const PART: usize, Tag> Records<P, PART, Tag> {
    /// Sets the base URL, clock and other settings.
    #[must_use]
    pub fn context(self, context: Context) -> Self {
        Records { context, ..self }
    }

    /// Sets the `Content-Type` header that came with the document.
    #[must_use]
    pub fn content_type(self, header: &str) -> Self {
        Records { feed: self.feed.content_type(Some(header)), ..self }
    }

    /// Sets the most bytes that one record or token may have, in place of
    /// [`Limit::TokenBytes`](crate::Limit::TokenBytes).
    #[must_use]
    pub fn limit(self, bytes: usize) -> Self {
        Records { feed: self.feed.limit(bytes), ..self }
    }

    /// Keeps the input that the result's other fields need, for [`Records::take_fields`].
    #[must_use]
    pub fn keep_fields(mut self) -> Self {
        self.feed.want_fields();
        Records { keeps_fields: true, ..self }
    }

    /// Takes the next bytes, cut anywhere, and calls `each` with the records that they complete.
    pub fn feed(&mut self, bytes: &[u8], each: impl FnMut(P::Record<'_>)) -> Result<Flow, Error> {
        let mut run = Self::run(self.keeps_fields.then_some(&mut self.fields), each);
        self.feed.feed(bytes, &mut self.context, &mut run)
    }

    /// Says that the document has ended, and calls `each` with the last records.
    pub fn finish(&mut self, each: impl FnMut(P::Record<'_>)) -> Result<(), Error> {
        let mut run = Self::run(self.keeps_fields.then_some(&mut self.fields), each);
        self.feed.finish(&mut self.context, &mut run)
    }

    /// Says that the source has failed, and calls `each` with the complete records that were still held back.
    pub fn break_off(&mut self, each: impl FnMut(P::Record<'_>)) {
        self.feed.break_off(&mut self.context, &mut Self::run(None, each));
    }

    /// An iterator of the records in what `reader` gives. The reader is dropped once no more is needed.
    pub fn read<R: Read>(self, reader: R) -> RecordReader<Self, R> {
        RecordReader::new(self, reader)
    }

    /// An async stream of the records in a stream of bytes, such as a reqwest response's `bytes_stream()`.
    /// That stream is dropped once no more is needed.
    #[cfg(feature = "async")]
    pub fn stream<S: futures_core::Stream>(self, bytes: S) -> super::RecordStream<Self, S> {
        super::RecordStream::new(self, bytes)
    }

    /// Once the stream has ended well, and if it was to [keep](Records::keep_fields) them: the result,
    /// for its fields. The streamed list in it is empty, and any other list may lack items.
    pub fn take_fields(&mut self) -> Option<P> {
        self.fields.take()
    }

    /// Hands over the warnings raised since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.context.take_warnings()
    }

    fn run(
        mut fields: Option<&mut Option<P>>,
        mut each: impl FnMut(P::Record<'_>),
    ) -> impl FnMut(Input<'_>, &mut Context, bool) -> Result<(), Error> {
        move |window, context, is_last| {
            let mut result = P::run(window, context)?;
            P::take(&mut result).into_iter().for_each(&mut each);
            if let Some(fields) = fields.as_mut().filter(|_| is_last) {
                **fields = Some(P::own(result));
            }
            Ok(())
        }
    }
}

impl<P: HasList<PART, Tag>, const PART: usize, Tag> RecordFeed for Records<P, PART, Tag> {
    type Record = P::Record<'static>;

    fn feed_owned(&mut self, bytes: &[u8], found: &mut VecDeque<Self::Record>) -> Result<Flow, Error> {
        self.feed(bytes, |record| found.push_back(P::own_record(record)))
    }

    fn finish_owned(&mut self, found: &mut VecDeque<Self::Record>) -> Result<(), Error> {
        self.finish(|record| found.push_back(P::own_record(record)))
    }

    fn break_off_owned(&mut self, found: &mut VecDeque<Self::Record>) {
        self.break_off(|record| found.push_back(P::own_record(record)));
    }
}
