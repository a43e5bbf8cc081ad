//! The GraphQuery front end. The kind of each selection is known at every step, so fields lower
//! straight to typed values.

mod fields;
mod parse;
mod pipeline;
mod references;
mod selection;

use std::collections::HashMap;

use scrapec_runtime::{Reading, TreeRule};

use crate::ir::{Builder, Plan, Var};
use crate::mistake::Mistake;

pub(crate) fn lower(text: &str) -> Result<Plan, Vec<Mistake>> {
    let query = parse::query(text).map_err(|mistake| vec![mistake])?;
    let mut lowering = Lowering {
        builder: new_builder(),
        levels: Vec::new(),
        scripts: HashMap::new(),
        mistakes: Vec::new(),
    };
    let result = lowering.query(&query);
    lowering.mistakes.sort_by_key(|mistake| mistake.span.start);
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
    /// The texts of the JSON-LD scripts under some nodes, so that all fields share one search.
    scripts: HashMap<Var, Var>,
    mistakes: Vec<Mistake>,
}
