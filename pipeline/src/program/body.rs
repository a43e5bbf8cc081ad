//! From a fetched or archived body to its one report, which for JSON Lines sums up many documents.

use std::io::{self, Read};

use scrapec_runtime::Input;

use super::{Failure, Outcome, Provenance, Report, Worker};
use crate::intake::{Documents, NOT_JSON};

/// A page that is in memory, as the intake gave it.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) content_type: Option<&'a str>,
    pub(crate) url: &'a str,
}

impl Worker<'_> {
    /// Overwrites `report`, and shows `each` the [result](Worker::result) of every document.
    pub(crate) fn extract_body(
        &mut self,
        body: Body<'_>,
        from: &Provenance<'_>,
        report: &mut Report,
        mut each: impl FnMut(&[u8]),
    ) {
        let Body { bytes, content_type, url } = body;
        if Documents::<&[u8]>::is_surely_one(bytes, content_type) {
            self.extract(Input::Bytes { bytes, content_type }, Some(url), from, report);
            return each(self.result());
        }
        report.reset(Outcome::Empty);
        self.extract_lines(body, from, report, &mut each).expect("reading from memory does not fail");
    }

    fn extract_lines(
        &mut self,
        Body { bytes, content_type, url }: Body<'_>,
        from: &Provenance<'_>,
        report: &mut Report,
        each: &mut dyn FnMut(&[u8]),
    ) -> io::Result<()> {
        let documents = Documents::open(bytes, content_type.map(Into::into), self.format(), false)?;
        let Some(mut documents) = documents else { return Ok(()) };
        let (mut line, mut part) = (Vec::new(), Report::default());
        loop {
            if let Err(reason) = documents.check_line() {
                part.fail(from.label(), NOT_JSON, reason);
            } else {
                line.clear();
                documents.read_to_end(&mut line)?;
                let input = Input::Bytes { bytes: &line, content_type: documents.content_type() };
                self.extract(input, Some(url), from, &mut part);
                each(self.result());
            }
            report.absorb(&mut part, documents.line());
            if !documents.advance()? {
                return Ok(());
            }
        }
    }
}

impl Report {
    /// The first failure is the page's, and the other lines keep their results.
    fn absorb(&mut self, part: &mut Report, line: Option<u64>) {
        self.lines.append(&mut part.lines);
        self.fields.merge(&part.fields);
        super::warnings::merge(&part.warnings, &mut self.warnings);
        if self.label.is_empty() {
            self.label.clone_from(&part.label);
        }
        self.outcome = match (std::mem::take(&mut self.outcome), std::mem::take(&mut part.outcome)) {
            (failed @ Outcome::Failed(_), _) => failed,
            (_, Outcome::Failed(Failure { kind, reason })) => Outcome::Failed(match line {
                Some(line) => Failure::new(kind, format!("line {line}: {reason}")),
                None => Failure { kind, reason },
            }),
            (Outcome::Done, _) => Outcome::Done,
            (earlier, Outcome::Empty) => earlier,
            (_, later) => later,
        };
    }
}
