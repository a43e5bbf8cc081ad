//! The GraphQuery front end. The kind of each selection is known at every step, so fields lower
//! straight to typed values.

mod alternatives;
#[cfg(feature = "emit")]
pub(crate) mod derived;
mod embedded;
mod fields;
mod parse;
mod pipeline;
mod references;
mod selection;
mod typed;

use std::collections::{HashMap, HashSet};

use scrapec_runtime::{Reading, TreeRule};

#[cfg(feature = "emit")]
pub(crate) use typed::type_in_plan;

use crate::ir::{Builder, Expr, Plan, Var};
use crate::mistake::Mistake;

pub(crate) fn lower(text: &str) -> Result<Plan, Vec<Mistake>> {
    let query = parse::query(text).map_err(|mistake| vec![mistake])?;
    let mut lowering = Lowering::new(new_builder());
    let result = lowering.query(&query);
    let mistakes = lowering.take_mistakes();
    if mistakes.is_empty() { Ok(lowering.builder.finish(result)) } else { Err(mistakes) }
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
    /// What `__ROOT__` refers to.
    root: selection::Sourced,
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

impl Lowering<'_> {
    fn new(builder: Builder) -> Self {
        Lowering {
            builder,
            root: selection::Sourced::INPUT,
            levels: Vec::new(),
            path: Vec::new(),
            requirements: Vec::new(),
            printed: HashSet::new(),
            scripts: HashMap::new(),
            mistakes: Vec::new(),
        }
    }

    /// Those so far, in the order of the text.
    fn take_mistakes(&mut self) -> Vec<Mistake> {
        self.mistakes.sort_by_key(|mistake| mistake.span.start);
        // What follows `or` in a typed field is lowered more than once.
        self.mistakes.dedup_by(|one, other| one.span == other.span && one.message == other.message);
        std::mem::take(&mut self.mistakes)
    }
}
