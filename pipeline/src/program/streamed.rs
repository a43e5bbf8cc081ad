//! Matches a document while it arrives: for its records, or to stop reading once its result is final.

use std::io::{self, ErrorKind, Read};
use std::mem;

use scrapec_runtime::stream::{Feed, Flow, StreamError, Visitor, Want};
use scrapec_runtime::{Context, Error, Input};
use serde::Serialize;

use super::warnings::{self, Topic};
use super::worker::guarded;
use super::{Outcome, Provenance, Report, Shape, Worker, write_json};

const CHUNK_BYTES: usize = 64 << 10;

/// Makes a line of each item of the list that `--records` names, when a result is shown to it.
pub struct RecordLines<'a> {
    part: usize,
    shape: &'a Shape,
    opening: &'a [u8],
    /// The list's quoted name, unless it is the result itself.
    key: Option<Vec<u8>>,
    report: &'a mut Report,
    count: u64,
}

impl Visitor for RecordLines<'_> {
    fn list<T: Serialize>(&mut self, part: usize, items: &[T]) {
        let Report { lines, fields, .. } = &mut *self.report;
        for item in if part == self.part { items } else { &[] } {
            Shape::write_line(self.opening, lines, |lines| {
                let start = lines.len();
                write_json(item, lines);
                if self.shape.counts_fields {
                    fields.add_under(self.key.as_deref(), &lines[start..]);
                }
            });
            self.count += 1;
        }
    }
}

/// A document that is still to be read.
pub(super) struct Arriving<'a> {
    pub(super) bytes: &'a mut dyn Read,
    pub(super) content_type: Option<&'a str>,
    pub(super) url: Option<&'a str>,
    pub(super) from: &'a Provenance<'a>,
}

/// The source failed before it had given any record, so it can be asked again.
pub(super) type Unread = io::Error;

impl Worker<'_> {
    /// What a stream can give of this pattern's result, if anything.
    pub(super) fn streamed_want(&self) -> Option<Want> {
        let extent = self.extractor.extent();
        let Some(path) = &self.shape.records else { return extent.can_exit_early().then_some(Want::Result) };
        let list =
            extent.parts.iter().position(|part| part.is_list && part.path == *path && part.reach.is_some());
        list.filter(|_| self.shape.allows_streaming())
            .map(|list| Want::Records { lists: vec![list], fields: false })
    }

    /// Overwrites `report`. `hand_over` may take its lines so far, and says whether to go on.
    pub(super) fn stream(
        &mut self,
        want: Want,
        document: Arriving<'_>,
        report: &mut Report,
        hand_over: &mut dyn FnMut(&mut Report) -> bool,
    ) -> Result<(), Unread> {
        report.reset(Outcome::Done);
        let part = if let Want::Records { lists, .. } = &want { Some(lists[0]) } else { None };
        let feed = Feed::new(self.extractor.extent(), want).content_type(document.content_type);
        match part {
            Some(part) => self.stream_records(feed, part, document, report, hand_over),
            None => self.stream_result(feed.limit(Error::MAX_DOCUMENT_BYTES), document, report),
        }
    }

    fn stream_result(
        &mut self,
        feed: Feed<'_>,
        document: Arriving<'_>,
        report: &mut Report,
    ) -> Result<(), Unread> {
        let (extractor, mut result) = (self.extractor, mem::take(&mut self.result));
        let context = self.context_for(document.url);
        let mut pump = Pump { feed, context, bytes: document.bytes, warnings: Vec::new(), broken: None };
        let run = |result: &mut Vec<u8>, window: Input<'_>, context: &mut Context| {
            result.clear();
            extractor.extract(window, context, result)
        };
        let matched = guarded(|| pump.run(&mut result, run, |_| true));
        pump.broken.map_or(Ok(()), Err)?;
        (report.warnings, self.result) = (pump.warnings, result);
        self.conclude(matched, document.from, report);
        Ok(())
    }

    fn stream_records(
        &mut self,
        feed: Feed<'_>,
        part: usize,
        document: Arriving<'_>,
        report: &mut Report,
        hand_over: &mut dyn FnMut(&mut Report) -> bool,
    ) -> Result<(), Unread> {
        let (extractor, shape, mut opening) = (self.extractor, self.shape, Vec::new());
        shape.write_opening(document.from, b"", &mut opening);
        let name = extractor.extent().parts[part].name();
        let key = (!name.is_empty()).then(|| serde_json::Value::from(name).to_string().into_bytes());
        let mut lines = RecordLines { part, shape, opening: &opening, key, report, count: 0 };

        let context = self.context_for(document.url);
        let mut pump = Pump { feed, context, bytes: document.bytes, warnings: Vec::new(), broken: None };
        let run = |lines: &mut RecordLines<'_>, window: Input<'_>, context: &mut Context| {
            extractor.extract_records(window, context, lines)
        };
        let matched = guarded(|| pump.run(&mut lines, run, |lines| hand_over(lines.report)));
        let RecordLines { key, count, .. } = lines;
        pump.broken.filter(|_| count == 0).map_or(Ok(()), Err)?;

        if let Some(key) = key.filter(|_| shape.counts_fields && matched == Ok(true)) {
            // The records are counted, and this stands in for their page.
            let list: &[u8] = if count > 0 { b"[1]" } else { b"[]" };
            report.fields.add(&[b"{".as_slice(), &key, b":", list, b"}"].concat());
        }
        report.outcome = match matched {
            Err(failure) => Outcome::Failed(failure),
            Ok(_) if count == 0 && shape.skips_empty => Outcome::Empty,
            Ok(true) => Outcome::Done,
            Ok(false) => Outcome::NoMatch,
        };
        report.warnings = pump.warnings;
        report.finish(document.from);
        Ok(())
    }
}

/// Moves bytes into a feed.
struct Pump<'a, 'e> {
    feed: Feed<'e>,
    context: &'a mut Context,
    bytes: &'a mut dyn Read,
    warnings: Vec<Topic>,
    broken: Option<io::Error>,
}

impl Pump<'_, '_> {
    /// `run` matches a window into `output`, and `goes_on` is asked after each chunk.
    fn run<T>(
        &mut self,
        output: &mut T,
        run: impl Fn(&mut T, Input<'_>, &mut Context) -> Result<(), Error>,
        mut goes_on: impl FnMut(&mut T) -> bool,
    ) -> Result<(), Error> {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let run = &mut |window: Input<'_>, context: &mut Context, _| run(output, window, context);
            let flow = match self.bytes.read(&mut chunk) {
                Ok(0) => self.feed.finish(self.context, run).map(|()| Flow::Done),
                Ok(count) => self.feed.feed(&chunk[..count], self.context, run),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.feed.break_off(self.context, run);
                    Err(StreamError::Read(self.broken.insert(error).to_string()).into())
                }
            };
            warnings::add_by_topic(&self.context.take_warnings(), &mut self.warnings);
            if flow? == Flow::Done || !goes_on(output) {
                return Ok(());
            }
        }
    }
}
