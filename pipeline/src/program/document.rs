//! From an input that is one document to its report.

use std::io::{self, Read};
use std::time::{Duration, Instant};
use std::{mem, thread};

use scrapec_runtime::stream::Want;
use scrapec_runtime::{Error, Input, Limit};

use super::delivery::Parcel;
use super::opened::{Opened, Stream, UNREADABLE, unreadable};
use super::parallel::HandOver;
use super::report::PART_OF_SET;
use super::running::Run;
use super::streamed::Arriving;
use super::tasks::Assignment;
use super::{Failure, Outcome, Provenance, Report, Worker};
use crate::document::MIN_STREAMED_BYTES;

/// Before asking again for a body that broke off.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// One thread's means of reading documents.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    run: &'a Run<'a>,
    pub(super) worker: Worker<'a>,
    bytes: Vec<u8>,
    report: Report,
}

impl<'a> Reader<'a> {
    pub(super) fn new(run: &'a Run<'a>, worker: Worker<'a>) -> Self {
        Reader { run, worker, bytes: Vec::new(), report: Report::default() }
    }

    pub(super) fn process(
        &mut self,
        assignment: &Assignment,
        mut opened: Result<Opened, Failure>,
        parcel: &mut Parcel,
        hand_over: HandOver<'_>,
    ) {
        let (source, run) = (&assignment.source, self.run);
        let is_repeatable = source.url().is_some_and(|url| run.network.is_repeatable(url));
        let mut retries = if is_repeatable { run.options.common.fetch.retries } else { 0 };
        let name = source.name();
        let from = Provenance { source: &name, ..Provenance::default() };
        // A state takes a document's records only all together, so that trying it again repeats none.
        let mut pass_on = |report: &mut Report| {
            if !report.lines.is_empty() && run.ledger.is_none() {
                let part = parcel.add(None);
                part.reset(Outcome::Unfinished);
                mem::swap(&mut part.lines, &mut report.lines);
            }
            hand_over(parcel)
        };
        while let Err(failure) = opened.and_then(|opened| self.read(opened, &from, &mut pass_on)) {
            if retries == 0 || failure.kind != UNREADABLE {
                self.report.fail(source.label(), failure.kind, failure.reason);
                break;
            }
            retries -= 1;
            thread::sleep(RETRY_PAUSE);
            opened = Opened::new(source, &run.network);
        }
        if !self.report.label.is_empty() {
            self.report.label = source.label();
        }
        if run.ledger.is_some() && self.report.failure().is_some_and(|failure| failure.kind != PART_OF_SET) {
            self.report.lines.clear();
        }
        mem::swap(parcel.add(assignment.remainder.mark(&assignment.id, None)), &mut self.report);
    }

    fn read(
        &mut self,
        opened: Opened,
        from: &Provenance<'_>,
        pass_on: &mut dyn FnMut(&mut Report) -> bool,
    ) -> Result<(), Failure> {
        let (answer, size, is_compressed) =
            (opened.answer.clone(), opened.size, opened.format.compression.is_some());
        let mut body = Limited::new(opened, self.run, self.worker.limits().get(Limit::DocumentBytes))?;
        let mut want = self.worker.streamed_want().filter(|_| !self.run.options.buffered);
        self.bytes.clear();
        if want.is_some() && size.is_some_and(|size| size < MIN_STREAMED_BYTES) {
            // Only decompressing it shows how large it is.
            let mut start = body.by_ref().take(if is_compressed { MIN_STREAMED_BYTES } else { 0 });
            let count = start.read_to_end(&mut self.bytes).map_err(|error| body.explain(error))?;
            want = want.filter(|_| count as u64 == MIN_STREAMED_BYTES);
        }
        if let Some(want) = want {
            // Records are not held, so there may be any amount of them.
            let rest: &mut dyn Read = if want == Want::Result { &mut body } else { &mut body.stream };
            let document =
                Arriving { bytes: &mut self.bytes.as_slice().chain(rest), answer: answer.as_ref(), from };
            return self
                .worker
                .stream(want, document, &mut self.report, pass_on)
                .map_err(|error| body.explain(error));
        }

        if let Some(size) = size {
            body.check_size(size)?;
            self.bytes.try_reserve_exact(size as usize).map_err(unreadable)?;
        }
        body.read_to_end(&mut self.bytes).map_err(|error| body.explain(error))?;
        let content_type = answer.as_ref().and_then(|answer| answer.content_type.as_deref());
        let input = Input::Bytes { bytes: &self.bytes, content_type };
        self.worker.extract(input, answer.as_ref().map(|answer| answer.url.as_str()), from, &mut self.report);
        Ok(())
    }
}

/// A document's bytes, within the limits for one that is held whole.
struct Limited {
    stream: Stream,
    count: u64,
    max_document: usize,
    /// `--max-body`, if the document is downloaded or compressed.
    max_body: Option<usize>,
    /// When the download began, and how long it may take.
    timer: Option<(Instant, Duration)>,
}

impl Limited {
    fn new(opened: Opened, run: &Run<'_>, max_document: usize) -> Result<Self, Failure> {
        let options = &run.options.common.fetch;
        let max_body =
            (opened.answer.is_some() || opened.format.compression.is_some()).then_some(options.body_limit());
        let timer =
            opened.answer.as_ref().map(|answer| (answer.asked_at, Duration::from_secs_f64(options.timeout)));
        Ok(Limited {
            stream: opened.into_document().map_err(unreadable)?,
            count: 0,
            max_document,
            max_body,
            timer,
        })
    }

    fn check_size(&self, size: u64) -> Result<(), Failure> {
        match self.max_body {
            Some(most) if size > most as u64 => {
                Err(Failure::new("too large", format!("the body is over the limit of {most} bytes")))
            }
            _ if size > self.max_document as u64 => Err(Failure::new("too large", Error::TooLarge)),
            _ => Ok(()),
        }
    }

    fn explain(&self, error: io::Error) -> Failure {
        self.check_size(self.count).err().unwrap_or_else(|| unreadable(error))
    }
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((_, timeout)) = self.timer.filter(|(start, timeout)| start.elapsed() > *timeout) {
            return Err(io::Error::other(format!("timed out after {timeout:?}")));
        }
        let count = self.stream.read(buffer)?;
        self.count += count as u64;
        self.check_size(self.count).map(|()| count).map_err(|failure| io::Error::other(failure.reason))
    }
}
