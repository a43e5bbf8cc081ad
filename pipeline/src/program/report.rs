//! Where a page came from, and what it adds to a run.

use std::borrow::Cow;

use super::fields::FieldCounts;
use super::warnings::Topic;
use crate::rows::Batch;

/// Where a page came from. What is not known is left out of its lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provenance<'a> {
    /// Its URL or path.
    pub source: &'a str,
    /// The page that linked to it.
    pub parent: Option<&'a str>,
    /// When it was fetched, in RFC 3339.
    pub date: Option<&'a str>,
    /// Its HTTP status.
    pub status: Option<u16>,
    /// The archive that holds it.
    pub archive: Option<&'a str>,
    /// Where its record starts in the archive.
    pub offset: Option<u64>,
    /// Whether its body was cut short.
    pub truncated: Option<bool>,
}

impl Provenance<'_> {
    /// What messages call the page.
    pub(super) fn label(&self) -> String {
        match self.archive.zip(self.offset) {
            Some((archive, offset)) if self.source.is_empty() => format!("{archive} at offset {offset}"),
            Some((archive, offset)) => format!("{archive} at offset {offset} ({})", self.source),
            None => self.source.to_owned(),
        }
    }
}

/// The kind of failure that leaves a page its line, for the other patterns' results.
pub(super) const PART_OF_SET: &str = "pattern of a set";

/// Why a page has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What the summary counts it under.
    pub kind: Cow<'static, str>,
    /// The message.
    pub reason: String,
}

impl Failure {
    /// A failure of this kind.
    pub fn new(kind: impl Into<Cow<'static, str>>, reason: impl ToString) -> Self {
        Failure { kind: kind.into(), reason: reason.to_string() }
    }
}

/// What became of a page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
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
pub struct Report {
    pub(crate) rows: Batch,
    /// What became of the page.
    pub outcome: Outcome,
    /// What messages call the page. Empty if there are none.
    pub label: String,
    pub(super) warnings: Vec<Topic>,
    pub(super) fields: FieldCounts,
}

impl Report {
    /// Overwrites it for a page that could not be had.
    pub fn fail(
        &mut self,
        label: impl Into<String>,
        kind: impl Into<Cow<'static, str>>,
        reason: impl ToString,
    ) {
        self.reset(Outcome::Failed(Failure::new(kind, reason)));
        self.label = label.into();
    }

    /// Overwrites it for a page that is not for the pattern.
    pub fn skip(&mut self, kind: &'static str) {
        self.reset(Outcome::Skipped(kind));
    }

    /// Why the page failed, if it did.
    pub fn failure(&self) -> Option<&Failure> {
        if let Outcome::Failed(failure) = &self.outcome { Some(failure) } else { None }
    }

    /// Makes a failure of any pattern of a set the page's, and names the page if there are messages.
    pub(super) fn finish(&mut self, from: &Provenance<'_>) {
        let failures = self.warnings.extract_if(.., |topic| topic.is_failure());
        let reasons: Vec<_> = failures.map(|topic| topic.first.to_string()).collect();
        if !reasons.is_empty() {
            self.outcome = Outcome::Failed(Failure::new(PART_OF_SET, reasons.join("; ")));
        }
        if self.failure().is_some() || !self.warnings.is_empty() {
            self.label = from.label();
        }
    }

    pub(super) fn reset(&mut self, outcome: Outcome) {
        self.rows.clear();
        self.outcome = outcome;
        self.label.clear();
        self.warnings.clear();
        self.fields.clear();
    }
}
