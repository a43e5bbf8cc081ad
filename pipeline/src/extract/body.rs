//! From a fetched or archived body to its one report, which for JSON Lines sums up many documents.

use scrapec_runtime::Input;

use super::report::{Failure, Outcome, Report};
use super::warnings;
use super::worker::{PageInfo, Worker};
use crate::feed::{Feeder, InputInfo};
use crate::intake::Documents;

const IN_MEMORY: &str = "reading from memory does not fail";

impl Worker<'_> {
    /// Overwrites `report` with that of a body which is in memory, as the intake gave it.
    pub(crate) fn extract_body(
        &mut self,
        bytes: &[u8],
        content_type: Option<&str>,
        mut page: PageInfo<'_, '_>,
        report: &mut Report,
    ) {
        if Documents::<&[u8]>::is_surely_one(bytes, content_type) {
            return self.extract(Input::Bytes { bytes, content_type }, &mut page, report);
        }
        report.reset(Outcome::Empty);
        let info = InputInfo { content_type: content_type.map(Into::into), ..InputInfo::default() };
        let Some(mut feeder) = Feeder::open(bytes, info, &self.context).expect(IN_MEMORY) else { return };
        let mut part = Report::default();
        loop {
            if let Err(refusal) = self.extract_next(&mut feeder, &mut page, &mut part, None) {
                part.fail(page.from.label(), refusal.kind, refusal.reason);
            }
            report.absorb(&mut part, feeder.documents().line());
            if !feeder.advance().expect(IN_MEMORY) {
                return;
            }
        }
    }
}

impl Report {
    /// The first failure is the page's, and the other lines keep their results.
    fn absorb(&mut self, part: &mut Report, line: Option<u64>) {
        self.rows.append(&mut part.rows);
        self.fields.merge(&part.fields);
        warnings::merge(&part.warnings, &mut self.warnings);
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
