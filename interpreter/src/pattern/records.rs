//! The records of a pattern that is loaded at run time, while a document's bytes still arrive.

use std::collections::VecDeque;
use std::io::Read;

use scrapec_compiler::Plan;
use scrapec_runtime::stream::{
    Feed, Flow, NoSuchList, RecordFeed, RecordReader, RecordStream, Visitor, Want, read_until_final,
};
use scrapec_runtime::{Context, Error, Input, Warning};
use serde::Serialize;
use serde_json::Value;

use super::{Pattern, to_json};

impl Pattern {
    /// Matches the pattern in a document that is read only until the result is final.
    pub fn extract_from(&self, reader: impl Read, context: &mut Context) -> Result<Value, Error> {
        let mut last = None;
        read_until_final(&self.0.extent, reader, context, &mut |window, context, is_last| {
            let result = crate::extract(&self.0, window, context)?;
            last = is_last.then(|| to_json(result));
            Ok(())
        })?;
        last.ok_or(Error::NoMatch { line: None })
    }

    /// The items of the result if it is a list, or else of its only list, for one document.
    pub fn records(&self) -> Result<PatternRecords<'_>, NoSuchList> {
        PatternRecords::new(&self.0, None)
    }

    /// As [`Pattern::records`], for the list with this key. Dots lead into inner objects.
    pub fn records_of(&self, list: &str) -> Result<PatternRecords<'_>, NoSuchList> {
        PatternRecords::new(&self.0, Some(list))
    }
}

/// The records of one document, as its bytes arrive.
///
/// Push the bytes with [`feed`](Self::feed) and [`finish`](Self::finish), or turn it into an iterator
/// with [`read`](Self::read) or into an async stream with [`stream`](Self::stream).
pub struct PatternRecords<'p> {
    plan: &'p Plan,
    list: usize,
    feed: Feed<'p>,
    context: Context,
}

impl<'p> PatternRecords<'p> {
    fn new(plan: &'p Plan, name: Option<&str>) -> Result<Self, NoSuchList> {
        let list = plan.extent.list(name)?;
        let feed = Feed::new(&plan.extent, Want::Records { lists: vec![list], fields: false });
        Ok(PatternRecords { plan, list, feed, context: Context::new() })
    }

    /// Sets the base URL, clock and other settings.
    #[must_use]
    pub fn context(self, context: Context) -> Self {
        PatternRecords { context, ..self }
    }

    /// Sets the `Content-Type` header that came with the document.
    #[must_use]
    pub fn content_type(self, header: &str) -> Self {
        PatternRecords { feed: self.feed.content_type(Some(header)), ..self }
    }

    /// Sets the most bytes that one record or token may have.
    #[must_use]
    pub fn limit(self, bytes: usize) -> Self {
        PatternRecords { feed: self.feed.limit(bytes), ..self }
    }

    /// Takes the next bytes, cut anywhere, and calls `each` with the records that they complete.
    pub fn feed(&mut self, bytes: &[u8], each: impl FnMut(Value)) -> Result<Flow, Error> {
        self.feed.feed(bytes, &mut self.context, &mut run(self.plan, self.list, each))
    }

    /// Says that the document has ended, and calls `each` with the last records.
    pub fn finish(&mut self, each: impl FnMut(Value)) -> Result<(), Error> {
        self.feed.finish(&mut self.context, &mut run(self.plan, self.list, each))
    }

    /// Says that the source has failed, and calls `each` with the complete records that were still held back.
    pub fn break_off(&mut self, each: impl FnMut(Value)) {
        self.feed.break_off(&mut self.context, &mut run(self.plan, self.list, each));
    }

    /// An iterator of the records in what `reader` gives.
    pub fn read<R: Read>(self, reader: R) -> RecordReader<Self, R> {
        RecordReader::new(self, reader)
    }

    /// An async stream of the records in a stream of bytes, such as a reqwest response's `bytes_stream()`.
    pub fn stream<S>(self, bytes: S) -> RecordStream<Self, S> {
        RecordStream::new(self, bytes)
    }

    /// Hands over the warnings raised since the last call.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        self.context.take_warnings()
    }
}

impl RecordFeed for PatternRecords<'_> {
    type Record = Value;

    fn feed_owned(&mut self, bytes: &[u8], found: &mut VecDeque<Value>) -> Result<Flow, Error> {
        self.feed(bytes, |record| found.push_back(record))
    }

    fn finish_owned(&mut self, found: &mut VecDeque<Value>) -> Result<(), Error> {
        self.finish(|record| found.push_back(record))
    }

    fn break_off_owned(&mut self, found: &mut VecDeque<Value>) {
        self.break_off(|record| found.push_back(record));
    }
}

fn run(
    plan: &Plan,
    list: usize,
    each: impl FnMut(Value),
) -> impl FnMut(Input<'_>, &mut Context, bool) -> Result<(), Error> {
    let mut items = Items { list, each };
    move |window, context, _| crate::extract(plan, window, context).map(|result| result.visit(&mut items))
}

/// Hands over the items of one list.
struct Items<F> {
    list: usize,
    each: F,
}

impl<F: FnMut(Value)> Visitor for Items<F> {
    fn list<T: Serialize>(&mut self, part: usize, items: &[T]) {
        if part == self.list {
            items.iter().map(to_json).for_each(&mut self.each);
        }
    }
}
