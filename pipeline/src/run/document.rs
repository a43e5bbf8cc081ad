//! From an input that is no archive to its report, or for JSON Lines to a report for each line.

use std::time::Duration;
use std::{mem, thread};

use super::opened::{OpenInput, Stream};
use super::parallel::HandOver;
use super::shared::Run;
use super::task_reports::TaskReports;
use super::tasks::PendingInput;
use crate::extract::{Failure, Outcome, PART_OF_SET, PageInfo, Provenance, Report, Worker};
use crate::feed::{Feeder, InputInfo};
use crate::intake::{CUT_OFF, NOT_JSON, Refusal, TOO_LARGE, UNREADABLE};
use crate::warc::Position;

/// Before asking again for a body that broke off.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// How many lines' reports gather while more lines are at hand.
const MAX_GATHERED_LINES: usize = 256;

/// One thread's means of reading documents.
#[derive(Clone)]
pub(super) struct DocumentReader<'a> {
    run: &'a Run<'a>,
    pub(super) worker: Worker<'a>,
    bytes: Vec<u8>,
    report: Report,
}

/// Where an input's reports go.
struct Reporter<'a> {
    pending: &'a PendingInput,
    reports: &'a mut TaskReports,
    hand_over: HandOver<'a>,
    /// A state takes a document's records only all together, so that trying it again repeats none.
    has_state: bool,
    /// Once a line has its report, asking for the input again would repeat it.
    has_lines: bool,
}

impl Reporter<'_> {
    /// Hands over the lines of an unfinished report, and says whether the run goes on.
    fn pass_on(&mut self, report: &mut Report) -> bool {
        if !report.rows.is_empty() && !self.has_state {
            mem::swap(&mut self.add_unfinished().rows, &mut report.rows);
        }
        (self.hand_over)(self.reports)
    }

    /// Such a report flushes the output.
    fn add_unfinished(&mut self) -> &mut Report {
        let report = self.reports.add(None);
        report.reset(Outcome::Unfinished);
        report
    }

    /// Notes that JSON Lines has been read to its end.
    fn end(&mut self) {
        self.reports.end = self.pending.remainder.completion(&self.pending.id, None);
    }

    /// Takes the report of one line, or of the input as a whole.
    fn add(&mut self, report: &mut Report, line: Option<Position>, number: Option<u64>) {
        let PendingInput { source, id, remainder } = self.pending;
        if !report.label.is_empty() {
            report.label = source.label() + &number.map_or(String::new(), |number| format!(":{number}"));
        }
        if self.has_state && report.failure().is_some_and(|failure| failure.kind != PART_OF_SET) {
            report.rows.clear();
        }
        self.has_lines |= line.is_some();
        // An earlier run may have done the line.
        let completion = remainder.completion(id, line);
        if completion.is_some() || line.is_none() {
            mem::swap(self.reports.add(completion), report);
        }
    }
}

impl<'a> DocumentReader<'a> {
    pub(super) fn new(run: &'a Run<'a>, worker: Worker<'a>) -> Self {
        DocumentReader { run, worker, bytes: Vec::new(), report: Report::default() }
    }

    pub(super) fn process(
        &mut self,
        pending: &PendingInput,
        mut opened: Result<OpenInput, Failure>,
        reports: &mut TaskReports,
        hand_over: HandOver<'_>,
    ) {
        let (source, run) = (&pending.source, self.run);
        let is_repeatable = source.url().is_some_and(|url| run.network.is_repeatable(url));
        let mut retries = if is_repeatable { run.options.common.fetch.retries } else { 0 };
        let reporter = &mut Reporter {
            pending,
            reports,
            hand_over,
            has_state: run.progress.is_some(),
            has_lines: false,
        };
        while let Err(failure) = opened.and_then(|opened| self.read(opened, reporter)) {
            if retries == 0 || reporter.has_lines || !matches!(&*failure.kind, UNREADABLE | CUT_OFF) {
                self.report.fail(source.label(), failure.kind, failure.reason);
                return reporter.add(&mut self.report, None, None);
            }
            retries -= 1;
            thread::sleep(RETRY_PAUSE);
            opened = OpenInput::new(source, &run.network);
        }
    }

    /// An error is the input's as a whole, and is not reported yet.
    fn read(&mut self, opened: OpenInput, reporter: &mut Reporter<'_>) -> Result<(), Failure> {
        let options = &self.run.options.common.fetch;
        let (response, size, content_type) =
            (opened.response.clone(), opened.size, opened.content_type.clone());
        let opened = opened.into_page()?;
        let info = InputInfo {
            content_type,
            size,
            is_unpacked: opened.is_unpacked,
            is_live: size.is_none(),
            max_body: (response.is_some() || opened.is_unpacked).then_some(options.body_limit()),
            timer: response
                .as_ref()
                .map(|response| (response.asked_at, Duration::from_secs_f64(options.timeout))),
        };
        let Some(mut feeder) = Feeder::open(opened.page, info, &self.worker.context)? else {
            reporter.end();
            return Ok(());
        };
        let name = reporter.pending.source.name();
        let from = Provenance { source: &name, ..Provenance::default() };
        let page =
            PageInfo { url: response.as_ref().map(|response| &*response.url), from: &from, inspect: None };
        feeder.buffer = mem::take(&mut self.bytes);
        let outcome = self.read_documents(&mut feeder, page, size.is_none(), reporter);
        self.bytes = feeder.buffer;
        Ok(outcome?)
    }

    /// An input that `is_live` may take any time to give its next line.
    fn read_documents(
        &mut self,
        feeder: &mut Feeder<'a, Stream>,
        mut page: PageInfo<'_, '_>,
        is_live: bool,
        reporter: &mut Reporter<'_>,
    ) -> Result<(), Refusal> {
        loop {
            let take_rows = &mut |report: &mut Report| reporter.pass_on(report);
            let take_rows = (!self.run.options.buffered).then_some(take_rows as _);
            let outcome = self.worker.extract_next(feeder, &mut page, &mut self.report, take_rows);
            let documents = feeder.documents();
            match outcome {
                Err(Refusal { kind: kind @ (NOT_JSON | TOO_LARGE), reason, .. })
                    if documents.line().is_some() =>
                {
                    self.report.fail(page.from.source, kind, reason)
                }
                outcome => outcome?,
            }
            if !documents.is_only() && !documents.is_between_lines() {
                // The result was final early, and must not wait for the end of its line.
                reporter.pass_on(&mut self.report);
                reporter.has_lines = true;
                documents.skip_rest()?;
            }
            if !documents.is_between_lines() {
                reporter.add(&mut self.report, None, None);
                return Ok(());
            }
            let number = documents.line();
            reporter.add(&mut self.report, Some(Position::of_line(number.unwrap_or(1))), number);
            let may_wait = is_live && documents.may_wait();
            if may_wait {
                reporter.add_unfinished();
            }
            if (may_wait || reporter.reports.len().is_multiple_of(MAX_GATHERED_LINES))
                && !(reporter.hand_over)(reporter.reports)
            {
                return Ok(());
            }
            if !feeder.advance()? {
                reporter.end();
                return Ok(());
            }
        }
    }
}
