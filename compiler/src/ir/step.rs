//! Steps: they bind variables, store values, and may fail.
//!
//! A variable is visible to all later steps of its block. When a step fails, so does its block.

use scrapec_runtime::{Name, NameSet};

use super::{Axis, Expr, Var};

/// One thing to do.
#[derive(Clone, Debug)]
pub enum Step {
    /// Gives a value a name.
    Let(Var, Expr),
    /// Names what a result holds. An error there ends the whole extraction.
    Try(Var, Expr),
    /// Names what an option holds, and fails if it holds nothing.
    Expect(Var, Expr),
    /// Fails unless a condition holds.
    Check(Expr),
    /// Works out a value for its effect alone. An error ends the whole extraction.
    Run(Expr),
    /// Gives a variable another value.
    Set(Var, Expr),
    /// Runs steps that cannot fail if a condition holds.
    If(Expr, Vec<Step>),
    /// Finds an element, and fails if there is none.
    Search(Box<Search>),
    /// Makes several lists of elements in one pass.
    Scan(Box<Scan>),
    /// Finds several members of an object, or attributes of an element, in one visit.
    Lookup(Box<Lookup>),
    /// Names the page that a link leads to, and fails if the link is dead.
    Follow(Var, Expr),
    /// Matches again and again, and never fails.
    Repeat(Box<Repeat>),
    /// Says what a repeat's variable will hold in the next iteration.
    Advance(Var, Expr),
    /// Runs steps that cannot fail for each item.
    Each {
        /// Holds each item.
        item: Var,
        /// The items.
        over: Expr,
        /// The steps.
        body: Vec<Step>,
        /// No further item is taken once this is true.
        until: Option<Var>,
    },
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

/// One pass over the elements inside some nodes.
#[derive(Clone, Debug)]
pub struct Scan {
    /// The nodes' page.
    pub page: Var,
    /// The nodes, in document order.
    pub roots: Expr,
    /// Holds each element.
    pub element: Var,
    /// The lists to make.
    pub arms: Vec<Arm>,
    /// The names that some arm may want.
    pub names: NameSet,
}

impl Scan {
    /// The spellings of all the elements that go into some list, if each arm's test tells.
    pub(crate) fn names_wanted(&self) -> Option<impl Iterator<Item = &String>> {
        let names = self.arms.iter().map(|arm| arm.names.as_ref());
        names.clone().all(|names| names.is_some()).then(|| names.flatten().flatten())
    }
}

/// One list of a [`Scan`].
#[derive(Clone, Debug)]
pub struct Arm {
    /// Holds the list afterwards.
    pub list: Var,
    /// Which elements go into it.
    pub test: Expr,
    /// The spellings that they can have, if the test tells.
    pub names: Option<Vec<String>>,
    /// No later step looks past this many.
    pub limit: Option<usize>,
}

/// One visit to the members of an object, or to the attributes of an element.
#[derive(Clone, Debug)]
pub struct Lookup {
    /// A JSON value, a node, or an option of a node.
    pub from: Expr,
    /// [`Axis::Members`] or [`Axis::Attributes`].
    pub axis: Axis,
    /// The node's page. A JSON value that is read in place has none.
    pub page: Option<Var>,
    /// Each distinct key, in order of length and then of text, and what holds its value afterwards: a JSON value, or an option of a node or of text.
    pub keys: Vec<(String, Var)>,
}

impl Lookup {
    /// The index of a key, if it is one of those that are wanted.
    #[inline]
    pub fn index_of(&self, key: &[u8]) -> Option<usize> {
        self.keys
            .binary_search_by_key(&(key.len(), key), |(wanted, _)| (wanted.len(), wanted.as_bytes()))
            .ok()
    }
}

/// Iterations over an area, until one fails. One that fails on a dead link is only skipped.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// The first iteration's area.
    pub over: Expr,
    /// Holds each iteration's area.
    pub area: Var,
    /// An iteration. It is the last unless it reaches an [`Step::Advance`].
    pub body: Vec<Step>,
    /// If there are any, further iterations change nothing once these options are all filled.
    pub done_when_filled: Vec<Var>,
}

impl Repeat {
    /// Whether there can be a second iteration.
    pub fn advances(&self) -> bool {
        self.body.iter().any(|step| matches!(step, Step::Advance(..)))
    }
}

/// Declares accessors for the parts of a step, once for reading and once for changing.
macro_rules! parts {
    ($blocks:ident, $exprs:ident, $walk:ident, $iter:ident $(, $mut:tt)?) => {
        /// The blocks directly inside this step.
        pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Vec<Step>> {
            match self {
                Step::Search(search) => vec![&$($mut)? search.tests, &$($mut)? search.inside],
                Step::Repeat(repeat) => vec![&$($mut)? repeat.body],
                Step::If(_, steps) | Step::Each { body: steps, .. } | Step::Iteration { steps, .. } => vec![steps],
                _ => Vec::new(),
            }
        }

        /// The expressions directly in this step.
        pub fn $exprs(&$($mut)? self) -> Vec<&$($mut)? Expr> {
            match self {
                Step::Let(_, value) | Step::Try(_, value) | Step::Expect(_, value) | Step::Check(value)
                | Step::Follow(_, value) | Step::Advance(_, value) | Step::Each { over: value, .. }
                | Step::Run(value) | Step::Set(_, value) | Step::If(value, _)
                | Step::KeepFirst(_, value) | Step::Push(_, value) | Step::Merge { value, .. } => vec![value],
                Step::Search(search) => vec![&$($mut)? search.within],
                Step::Scan(scan) => {
                    let tests = scan.arms.$iter().map(|arm| &$($mut)? arm.test);
                    tests.chain([&$($mut)? scan.roots]).collect()
                }
                Step::Lookup(lookup) => vec![&$($mut)? lookup.from],
                Step::Repeat(repeat) => vec![&$($mut)? repeat.over],
                Step::Iteration { .. } => Vec::new(),
            }
        }

        /// Calls `visit` with this step and all those inside it, outer ones first.
        pub fn $walk(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Step)) {
            visit(self);
            self.$blocks().into_iter().flatten().for_each(|step| step.$walk(visit));
        }
    };
}

impl Step {
    /// `steps`, which cannot fail, to be run only if `condition` holds.
    pub(crate) fn all_if(condition: Expr, steps: Vec<Step>) -> Vec<Step> {
        if condition.is_true() { steps } else { vec![Step::If(condition, steps)] }
    }

    /// The variable for what the step looks for, if it fails without that.
    pub fn finds(&self) -> Option<Var> {
        match self {
            Step::Search(search) => Some(search.span),
            Step::Expect(var, _) | Step::Follow(var, _) => Some(*var),
            _ => None,
        }
    }

    /// Calls `visit` with every expression in this step and those inside it.
    pub(crate) fn walk_exprs(&self, visit: &mut impl FnMut(&Expr)) {
        self.walk(&mut |step| step.exprs().into_iter().for_each(|expr| expr.walk(&mut |expr| visit(expr))));
    }

    /// As [`Step::walk_exprs`], to change them.
    pub(crate) fn walk_exprs_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        self.walk_mut(&mut |step| step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(visit)));
    }

    parts!(blocks, exprs, walk, iter);
    parts!(blocks_mut, exprs_mut, walk_mut, iter_mut, mut);
}
