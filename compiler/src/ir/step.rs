//! Steps: they bind variables, store values, and may fail.
//!
//! A variable is visible to all later steps of its block. When a step fails, so does its block.

use scrapec_runtime::Name;

use super::{Expr, Var};

/// One thing to do.
#[derive(Clone, Debug)]
pub enum Step {
    /// Gives a value a name.
    Let(Var, Expr),
    /// Names what an option holds, and fails if it holds nothing.
    Expect(Var, Expr),
    /// Fails unless a condition holds.
    Check(Expr),
    /// Finds an element, and fails if there is none.
    Search(Box<Search>),
    /// Names the page that a link leads to, and fails if the link is dead.
    Follow(Var, Expr),
    /// Matches again and again, and never fails.
    Repeat(Box<Repeat>),
    /// Fills an option if it is still empty. The value is not worked out otherwise.
    KeepFirst(Var, Expr),
    /// Appends to a list.
    Push(Var, Expr),
    /// Stores into the current record of some rows, or into a new one if the field is taken.
    Merge {
        /// The outermost rows.
        rows: Var,
        /// The index of the field at each level of rows.
        path: Vec<usize>,
        /// What to store.
        value: Expr,
    },
    /// Runs steps that cannot fail, then merges the records they made with the earlier ones.
    Iteration {
        /// The rows that the steps store into.
        rows: Vec<Var>,
        /// How many repeats are around the steps.
        depth: usize,
        /// The steps.
        steps: Vec<Step>,
    },
}

/// A search, in source order, for the first element that passes two blocks. What they bind stays
/// visible after it.
#[derive(Clone, Debug)]
pub struct Search {
    /// The page to search.
    pub page: Var,
    /// The area to search.
    pub within: Expr,
    /// The elements' name.
    pub spelling: String,
    /// That name's number.
    pub name: Name,
    /// Holds each candidate.
    pub element: Var,
    /// If these fail, the search goes on inside the candidate.
    pub tests: Vec<Step>,
    /// Holds the area of the whole candidate.
    pub span: Var,
    /// Holds the area of its content.
    pub content: Var,
    /// If these fail, the search goes on after the candidate.
    pub inside: Vec<Step>,
}

/// Iterations over an area, until one fails. One that fails on a dead link is only skipped.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// The first iteration's area.
    pub over: Expr,
    /// Holds each iteration's area.
    pub area: Var,
    /// Finds the iteration's place.
    pub anchors: Vec<Step>,
    /// The next iteration's area. Without it there is one iteration at most.
    pub next: Option<Expr>,
    /// Takes what the iteration has.
    pub body: Vec<Step>,
    /// If there are any, further iterations change nothing once these options are all filled.
    pub done_when_filled: Vec<Var>,
}

impl Step {
    /// The blocks directly inside this step.
    pub(crate) fn blocks(&self) -> Vec<&Vec<Step>> {
        match self {
            Step::Search(search) => vec![&search.tests, &search.inside],
            Step::Repeat(repeat) => vec![&repeat.anchors, &repeat.body],
            Step::Iteration { steps, .. } => vec![steps],
            _ => Vec::new(),
        }
    }

    /// The expressions directly in this step.
    pub(crate) fn exprs(&self) -> Vec<&Expr> {
        match self {
            Step::Let(_, value)
            | Step::Expect(_, value)
            | Step::Check(value)
            | Step::Follow(_, value)
            | Step::KeepFirst(_, value)
            | Step::Push(_, value)
            | Step::Merge { value, .. } => vec![value],
            Step::Search(search) => vec![&search.within],
            Step::Repeat(repeat) => [&repeat.over].into_iter().chain(&repeat.next).collect(),
            Step::Iteration { .. } => Vec::new(),
        }
    }

    /// Calls `visit` with this step and all those inside it, outer ones first.
    pub(crate) fn walk<'s>(&'s self, visit: &mut impl FnMut(&'s Step)) {
        visit(self);
        self.blocks().into_iter().flatten().for_each(|step| step.walk(visit));
    }

    /// As [`Step::walk`], to change them.
    pub(crate) fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Step)) {
        visit(self);
        let blocks = match self {
            Step::Search(search) => vec![&mut search.tests, &mut search.inside],
            Step::Repeat(repeat) => vec![&mut repeat.anchors, &mut repeat.body],
            Step::Iteration { steps, .. } => vec![steps],
            _ => Vec::new(),
        };
        blocks.into_iter().flatten().for_each(|step| step.walk_mut(visit));
    }
}
