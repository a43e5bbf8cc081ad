//! Where a page came from, and what it adds to a run.

use std::borrow::Cow;

use super::fields::FieldCounts;
use super::warnings::WarningGroup;
use crate::intake::Refusal;
use crate::rows::RowBatch;

/// Where a page came from. What is not known is left out of its lines.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Provenance<'a> {
    /// Its URL or path.
    pub(crate) source: &'a str,
    /// The page that linked to it.
    pub(crate) parent: Option<&'a str>,
    /// When it was fetched, in RFC 3339.
    pub(crate) date: Option<&'a str>,
    /// Its HTTP status.
    pub(crate) status: Option<u16>,
    /// The archive that holds it.
    pub(crate) archive: Option<&'a str>,
    /// Where its record starts in the archive.
    pub(crate) offset: Option<u64>,
    /// Whether its body was cut short.
    pub(crate) truncated: Option<bool>,
}

impl Provenance<'_> {
    /// What messages call the page.
    pub(crate) fn label(&self) -> String {
        match self.archive.zip(self.offset) {
            Some((archive, offset)) if self.source.is_empty() => format!("{archive} at offset {offset}"),
            Some((archive, offset)) => format!("{archive} at offset {offset} ({})", self.source),
            None => self.source.to_owned(),
        }
    }
}

/// The kind of failure that leaves a page its line, for the other patterns' results.
pub(crate) const PART_OF_SET: &str = "pattern of a set";

/// Why a page has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Failure {
    /// What the summary counts it under.
    pub(crate) kind: Cow<'static, str>,
    pub(crate) reason: String,
}

impl Failure {
    pub(crate) fn new(kind: impl Into<Cow<'static, str>>, reason: impl ToString) -> Self {
        Failure { kind: kind.into(), reason: reason.to_string() }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure::new(refusal.kind, refusal.reason)
    }
}

/// What became of a page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// It gave a result.
    #[default]
    Done,
    /// The pattern does not match it.
    NoMatch,
    /// `--skip-empty` left it out.
    Empty,
    /// It was not for the pattern, for the reason that the summary counts it under.
    Skipped(&'static str),
    /// It gave no lines, or only the records before a break or the results of a set's other patterns.
    Failed(Failure),
    /// It is still being read, and these are its latest records.
    Unfinished,
}

impl Outcome {
    pub(super) fn of_match(is_match: bool) -> Outcome {
        if is_match { Outcome::Done } else { Outcome::NoMatch }
    }
}

/// What a page adds to a run. Reusing one saves allocations.
#[derive(Clone, Default)]
pub(crate) struct Report {
    pub(crate) rows: RowBatch,
    /// What became of the page.
    pub(crate) outcome: Outcome,
    /// What messages call the page. Empty if there are none.
    pub(crate) label: String,
    pub(crate) warnings: Vec<WarningGroup>,
    pub(crate) fields: FieldCounts,
}

impl Report {
    /// Overwrites it for a page that could not be had.
    pub(crate) fn fail(
        &mut self,
        label: impl Into<String>,
        kind: impl Into<Cow<'static, str>>,
        reason: impl ToString,
    ) {
        self.reset(Outcome::Failed(Failure::new(kind, reason)));
        self.label = label.into();
    }

    /// Overwrites it for a page that is not for the pattern.
    pub(crate) fn skip(&mut self, kind: &'static str) {
        self.reset(Outcome::Skipped(kind));
    }

    /// Why the page failed, if it did.
    pub(crate) fn failure(&self) -> Option<&Failure> {
        if let Outcome::Failed(failure) = &self.outcome { Some(failure) } else { None }
    }

    /// Makes a failure of any pattern of a set the page's, and names the page if there are messages.
    pub(crate) fn finish(&mut self, from: &Provenance<'_>) {
        let failures = self.warnings.extract_if(.., |group| group.is_failure());
        let reasons: Vec<_> = failures.map(|group| group.first.to_string()).collect();
        if !reasons.is_empty() {
            self.outcome = Outcome::Failed(Failure::new(PART_OF_SET, reasons.join("; ")));
        }
        if self.failure().is_some() || !self.warnings.is_empty() {
            self.label = from.label();
        }
    }

    pub(crate) fn reset(&mut self, outcome: Outcome) {
        self.rows.clear();
        self.outcome = outcome;
        self.label.clear();
        self.warnings.clear();
        self.fields.clear();
    }
}
