//! What a pattern made of one page.

use super::fields::Tally;
use super::mismatch::Mismatch;
use super::required::Unmet;
use super::trace::Trace;

/// How far to look into a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only how often each field is filled.
    Counts,
    /// Also where the captures are, and why anything is missing.
    Reasons,
}

/// What a pattern made of one page.
pub struct Findings {
    /// The decoded page, unless only counts were asked for.
    pub(crate) text: String,
    /// Whether the pattern matched.
    pub is_match: bool,
    /// Why it is no match.
    pub(crate) stop: Option<Mismatch>,
    /// The required fields that had no value.
    pub(crate) unmet: Vec<Unmet>,
    /// By field.
    pub(crate) tallies: Vec<Tally>,
    /// By field.
    pub(crate) traces: Vec<Trace>,
    /// Why a repeat passed over something that starts like one of its items.
    pub(crate) passed_over: Vec<Mismatch>,
}
