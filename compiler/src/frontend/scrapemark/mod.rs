//! The ScrapeMark front end: text is parsed, tags are nested, the names give the result's shape,
//! and all of it is lowered to the IR.

mod ast;
mod capture;
mod lower;
mod nest;
mod parse;
mod shape;
mod slips;
mod storage;
mod value;

use crate::ir::Plan;
use crate::mistake::Mistake;

pub(crate) fn lower(text: &str) -> Result<Plan, Vec<Mistake>> {
    let (items, mut mistakes) = parse::pattern(text);
    let members = shape::of(&items, &mut mistakes);
    if !mistakes.is_empty() {
        mistakes.sort_by_key(|mistake| mistake.span.start);
        return Err(mistakes);
    }
    Ok(lower::plan(&items, &members))
}

/// What a pattern may say, but probably does not mean.
pub(crate) fn slips(text: &str) -> Vec<Mistake> {
    let mut found = Vec::new();
    slips::find(&parse::pattern(text).0, text, &mut found);
    found
}
