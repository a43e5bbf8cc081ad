//! The GraphQuery front end. The kind of each selection is known at every step, so fields lower
//! straight to typed values.

mod alternatives;
mod embedded;
mod fields;
mod parse;
mod pipeline;
mod references;
mod selection;
mod typed;

use std::collections::{HashMap, HashSet};

use scrapec_runtime::{Reading, TreeRule};

use crate::ir::{Builder, Expr, Plan, Var};
use crate::mistake::Mistake;

pub(crate) fn lower(text: &str) -> Result<Plan, Vec<Mistake>> {
    let query = parse::query(text).map_err(|mistake| vec![mistake])?;
    let mut lowering = Lowering {
        builder: new_builder(),
        levels: Vec::new(),
        path: Vec::new(),
        requirements: Vec::new(),
        printed: HashSet::new(),
        scripts: HashMap::new(),
        mistakes: Vec::new(),
    };
    let result = lowering.query(&query);
    lowering.mistakes.sort_by_key(|mistake| mistake.span.start);
    // What follows `or` in a typed field is lowered more than once.
    lowering.mistakes.dedup_by(|one, other| one.span == other.span && one.message == other.message);
    if lowering.mistakes.is_empty() { Ok(lowering.builder.finish(result)) } else { Err(lowering.mistakes) }
}

pub(crate) fn new_builder() -> Builder {
    Builder::new(Plan::new(Reading {
        tree: TreeRule::Browser,
        table_parts_imply_table: true,
        ..Reading::default()
    }))
}

struct Lowering<'t> {
    builder: Builder,
    /// The fields that names can refer to, outermost level first.
    levels: Vec<Vec<(&'t str, selection::Sourced)>>,
    /// The names of the fields around, for warnings.
    path: Vec<&'t str>,
    /// For each list around, what its item needs in order to be kept.
    requirements: Vec<Vec<Expr>>,
    /// The variables that hold a typed field's value as it is printed, if it has one.
    printed: HashSet<Var>,
    /// The texts of some scripts under some nodes, so that all fields share one search.
    scripts: HashMap<(&'static str, Var), Var>,
    mistakes: Vec<Mistake>,
}
