//! What a tracer knows.

use std::collections::HashMap;

use scrapec::interpreter::Machine;
use scrapec::runtime::Node;
use scrapec_compiler::ir::{Expr, Plan, Var};

use crate::diagnosis::fields::{Fields, Tally};
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::Grade;
use crate::diagnosis::location::LocatedIn;
use crate::diagnosis::mismatch::Mismatch;
use crate::diagnosis::plan_facts::{PlanFacts, Slot};
use crate::diagnosis::required::Unmet;
use crate::diagnosis::trace::Trace;

/// The state of looking into one page.
///
/// Grading a candidate overwrites the variables of the loop or search that it belongs to. That is harmless once
/// the loop is over or the search has failed. A variable that a later step reads must be put back.
pub(super) struct Tracer<'a, 'c> {
    pub facts: &'a PlanFacts,
    pub result_fields: &'a Fields,
    pub plan: &'a Plan,
    /// The decoded page. A text that lies inside it in memory was borrowed from it, and so has a place in it.
    pub input: &'a str,
    pub machine: Machine<'a, 'c>,
    pub depth: Depth,
    /// What each page's text is.
    pub page_texts: HashMap<Var, LocatedIn>,
    pub traces: HashMap<Slot, Trace>,
    /// What the variables that should hold nodes, and hold none, were worked out from.
    pub empty_selections: HashMap<Var, &'a Expr>,
    /// The traces of the result's fields.
    pub fields: Vec<Trace>,
    /// By field: what the result will not show, since a required field had no value.
    pub tallies: Vec<Tally>,
    pub unmet: Vec<Unmet>,
    /// The repeats that are running, the innermost last.
    pub repeats: Vec<RepeatProgress>,
    /// By the variable of the repeat.
    pub passed_over: Vec<(Var, Mismatch)>,
    /// How often each variable's emptiness has been looked into.
    pub diagnoses: HashMap<Var, usize>,
    /// The grades of tests that depend only on an element, which many candidates share.
    pub graded: HashMap<(*const Expr, Node), Grade>,
    /// How many candidates the current diagnosis has graded.
    pub candidates_graded: usize,
    /// How many steps that follow links have been tried again.
    pub refetches: usize,
}

/// How a repeat has fared so far.
#[derive(Default)]
pub(super) struct RepeatProgress {
    pub has_matched: bool,
    /// Until it matches: the furthest step at which an iteration has failed, and why it did.
    pub furthest: Option<usize>,
    pub mismatch: Option<Mismatch>,
}
