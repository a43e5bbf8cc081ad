//! Works out when matching can stop.

use std::collections::{BTreeSet, HashMap, HashSet};

use scrapec_runtime::TreeRule;

use super::slice::areas_read;
use crate::ir::{Expr, Form, Function, Literal, Plan, Repeat, Step, Usage, Var};

/// Lets a repeat that only fills single values stop once they are filled, and a scan once it has
/// the elements that are looked at.
pub(crate) fn run(plan: &mut Plan) {
    let limits = limits(plan);
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| match step {
            Step::Repeat(repeat) => repeat.done_when_filled = only_filled(repeat).unwrap_or_default(),
            Step::Scan(scan) => {
                scan.arms.iter_mut().for_each(|arm| arm.limit = limits.get(&arm.list).copied())
            }
            _ => {}
        });
    }
    plan.why_read_to_the_end = why_read_to_the_end(plan);
}

/// For each list of which only the first items are ever read, how many.
fn limits(plan: &Plan) -> HashMap<Var, usize> {
    let mut reads: HashMap<Var, Vec<usize>> = HashMap::new();
    plan.walk_exprs(&mut |expr| match (expr, expr.parts().as_slice()) {
        (Expr::Exists(_), [Expr::Var(list)]) => reads.entry(*list).or_default().push(1),
        (Expr::Nth(_), [Expr::Var(list), Expr::Literal(Literal::Int(index @ 0..=0xFFFF))]) => {
            reads.entry(*list).or_default().push(*index as usize + 1);
        }
        _ => {}
    });
    let usage = Usage::of_plan(plan);
    let limited = reads.into_iter().filter(|(list, reads)| reads.len() == usage.get(*list).all);
    limited.filter_map(|(list, reads)| Some((list, reads.into_iter().max()?))).collect()
}

/// The options that a repeat fills, if it has no other effect.
fn only_filled(repeat: &Repeat) -> Option<Vec<Var>> {
    let (mut filled, mut does_more) = (BTreeSet::new(), false);
    for step in &repeat.body {
        step.walk(&mut |step| match step {
            Step::KeepFirst(var, _) => _ = filled.insert(*var),
            Step::Push(..) | Step::Merge { .. } | Step::Follow(..) => does_more = true,
            _ => {}
        });
    }
    (!does_more).then(|| filled.into_iter().collect())
}

/// Why the input is read to its end even when the pattern matches early, if it is.
fn why_read_to_the_end(plan: &Plan) -> Option<&'static str> {
    let mut open_ended: HashSet<Var> = HashSet::new();
    let (mut input, mut reason) = (None, None);
    for step in &plan.steps {
        step.walk(&mut |step| {
            match step {
                Step::Try(page, opened) => match opened.forms().first() {
                    Some(Form::Markup) if plan.reading.tree == TreeRule::Browser => {
                        reason = reason.or(Some("later markup can change a browser's tree"));
                    }
                    Some(Form::Markup) => input = Some(*page),
                    Some(Form::StrictJson | Form::LiteralMarkup(_)) => {
                        reason =
                            reason.or(Some("all of it must be valid JSON, or else be searched for end tags"));
                    }
                    _ => {}
                },
                Step::Let(var, Expr::Call { function: Function::Whole, page, .. }) if *page == input => {
                    open_ended.insert(*var);
                }
                Step::Let(var, area) if reaches_end(area, &open_ended) => _ = open_ended.insert(*var),
                Step::Repeat(repeat) if reaches_end(&repeat.over, &open_ended) => {
                    open_ended.insert(repeat.area);
                    if repeat.advances() && repeat.done_when_filled.is_empty() {
                        reason = reason.or(Some("no tag or text bounds a repeat"));
                    }
                }
                _ => {}
            }
            if areas_read(step).into_iter().any(|area| reaches_end(area, &open_ended)) {
                reason = reason.or(Some("no tag or text bounds a capture"));
            }
        });
    }
    reason
}

fn reaches_end(area: &Expr, open_ended: &HashSet<Var>) -> bool {
    match area {
        Expr::Var(var) => open_ended.contains(var),
        Expr::Call { function: Function::After | Function::Resume, arguments, .. } => {
            reaches_end(&arguments[0], open_ended)
        }
        _ => false,
    }
}
