//! From an input that is no archive to its report, or for JSON Lines to a report for each line.

use std::io::Read;
use std::time::Duration;
use std::{mem, thread};

use scrapec_runtime::Input;
use scrapec_runtime::stream::Want;

use super::delivery::Parcel;
use super::limited::Limited;
use super::opened::Opened;
use super::parallel::HandOver;
use super::report::PART_OF_SET;
use super::running::Run;
use super::streamed::Arriving;
use super::tasks::Assignment;
use super::{Failure, Outcome, Provenance, Report, Worker};
use crate::intake::{CUT_OFF, MIN_STREAMED_BYTES, NOT_JSON, Refusal, TOO_LARGE, UNREADABLE};
use crate::warc::Position;

/// Before asking again for a body that broke off.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// How many lines' reports gather while more lines are at hand.
const MAX_GATHERED_LINES: usize = 256;

/// One thread's means of reading documents.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    run: &'a Run<'a>,
    pub(super) worker: Worker<'a>,
    bytes: Vec<u8>,
    report: Report,
}

/// Where an input's reports go.
struct Outlet<'a> {
    assignment: &'a Assignment,
    parcel: &'a mut Parcel,
    hand_over: HandOver<'a>,
    /// A state takes a document's records only all together, so that trying it again repeats none.
    has_state: bool,
    /// Once a line has its report, asking for the input again would repeat it.
    has_lines: bool,
}

impl Outlet<'_> {
    /// Hands over the lines of an unfinished report, and says whether the run goes on.
    fn pass_on(&mut self, report: &mut Report) -> bool {
        if !report.lines.is_empty() && !self.has_state {
            mem::swap(&mut self.add_unfinished().lines, &mut report.lines);
        }
        (self.hand_over)(self.parcel)
    }

    /// Such a report flushes the output.
    fn add_unfinished(&mut self) -> &mut Report {
        let report = self.parcel.add(None);
        report.reset(Outcome::Unfinished);
        report
    }

    /// Takes the report of one line, or of the input as a whole.
    fn add(&mut self, report: &mut Report, line: Option<Position>, number: Option<u64>) {
        let Assignment { source, id, remainder } = self.assignment;
        if !report.label.is_empty() {
            report.label = source.label() + &number.map_or(String::new(), |number| format!(":{number}"));
        }
        if self.has_state && report.failure().is_some_and(|failure| failure.kind != PART_OF_SET) {
            report.lines.clear();
        }
        self.has_lines |= line.is_some();
        // An earlier run may have done the line.
        let mark = remainder.mark(id, line);
        if mark.is_some() || line.is_none() {
            mem::swap(self.parcel.add(mark), report);
        }
    }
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
        let outlet =
            &mut Outlet { assignment, parcel, hand_over, has_state: run.ledger.is_some(), has_lines: false };
        while let Err(failure) = opened.and_then(|opened| self.read_all(opened, outlet)) {
            if retries == 0 || outlet.has_lines || !matches!(&*failure.kind, UNREADABLE | CUT_OFF) {
                self.report.fail(source.label(), failure.kind, failure.reason);
                return outlet.add(&mut self.report, None, None);
            }
            retries -= 1;
            thread::sleep(RETRY_PAUSE);
            opened = Opened::new(source, &run.network);
        }
    }

    /// An error is the input's as a whole, and is not reported yet.
    fn read_all(&mut self, opened: Opened, outlet: &mut Outlet<'_>) -> Result<(), Failure> {
        let name = outlet.assignment.source.name();
        let from = Provenance { source: &name, ..Provenance::default() };
        let mut input = Limited::open(opened, self.run, &self.worker)?;
        while let Some(body) = &mut input {
            match self.read(body, &from, outlet) {
                Err(Failure { kind, reason })
                    if body.documents.line().is_some() && matches!(&*kind, NOT_JSON | TOO_LARGE) =>
                {
                    self.report.fail(&*name, kind, reason)
                }
                outcome => outcome?,
            }
            if !body.documents.is_only() && !body.documents.is_between_lines() {
                // The result was final early, and must not wait for the end of its line.
                outlet.pass_on(&mut self.report);
                outlet.has_lines = true;
                body.documents.skip_rest().map_err(Refusal::from)?;
            }
            if !body.documents.is_between_lines() {
                outlet.add(&mut self.report, None, None);
                return Ok(());
            }
            let number = body.documents.line();
            outlet.add(&mut self.report, Some(Position::of_line(number.unwrap_or(1))), number);
            let may_wait = body.size.is_none() && body.documents.may_wait();
            if may_wait {
                outlet.add_unfinished();
            }
            if (may_wait || outlet.parcel.len().is_multiple_of(MAX_GATHERED_LINES))
                && !(outlet.hand_over)(outlet.parcel)
            {
                return Ok(());
            }
            if !body.advance()? {
                break;
            }
        }
        outlet.parcel.end = outlet.assignment.remainder.mark(&outlet.assignment.id, None);
        Ok(())
    }

    /// Overwrites the report with that of the current document.
    fn read(
        &mut self,
        body: &mut Limited,
        from: &Provenance<'_>,
        outlet: &mut Outlet<'_>,
    ) -> Result<(), Failure> {
        body.documents.check_line().map_err(|reason| Failure::new(NOT_JSON, reason))?;
        let may_stream = !self.run.options.buffered && body.documents.line().is_none();
        let mut want = may_stream.then(|| self.worker.streamed_want()).flatten();
        self.bytes.clear();
        if want.is_some() && body.size.is_some_and(|size| size < MIN_STREAMED_BYTES) {
            // Only decompressing it shows how large it is.
            let length = if body.is_unpacked { MIN_STREAMED_BYTES } else { 0 };
            let count = body.take(length).read_to_end(&mut self.bytes).map_err(Refusal::from)?;
            want = want.filter(|_| count as u64 == MIN_STREAMED_BYTES);
        }
        let Some(want) = want else {
            body.read_whole(&mut self.bytes)?;
            let input = Input::Bytes { bytes: &self.bytes, content_type: body.documents.content_type() };
            self.worker.extract(input, body.url.as_deref(), from, &mut self.report);
            return Ok(());
        };
        let (url, content_type) = (body.url.clone(), body.documents.content_type().map(str::to_owned));
        // Records are not held, so there may be any amount of them.
        let rest: &mut dyn Read = if want == Want::Result { body } else { &mut body.documents };
        let bytes = &mut self.bytes.as_slice().chain(rest);
        let document = Arriving { bytes, content_type: content_type.as_deref(), url: url.as_deref(), from };
        let streamed =
            self.worker.stream(want, document, &mut self.report, &mut |report| outlet.pass_on(report));
        Ok(streamed.map_err(Refusal::from)?)
    }
}
