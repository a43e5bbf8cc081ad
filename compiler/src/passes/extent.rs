//! Works out when matching can stop.

use std::collections::{BTreeSet, HashSet};

use crate::ir::{Expr, Function, Plan, Repeat, Step, Var};

/// Lets a repeat that only fills single values stop once they are filled.
pub(super) fn run(plan: &mut Plan) {
    for step in &mut plan.steps {
        step.walk_mut(&mut |step| {
            if let Step::Repeat(repeat) = step {
                repeat.done_when_filled = only_filled(repeat).unwrap_or_default();
            }
        });
    }
}

/// The options that a repeat fills, if it has no other effect.
fn only_filled(repeat: &Repeat) -> Option<Vec<Var>> {
    let (mut filled, mut does_more) = (BTreeSet::new(), false);
    for step in repeat.anchors.iter().chain(&repeat.body) {
        step.walk(&mut |step| match step {
            Step::KeepFirst(var, _) => _ = filled.insert(*var),
            Step::Push(..) | Step::Merge { .. } | Step::Follow(..) => does_more = true,
            _ => {}
        });
    }
    (!does_more).then(|| filled.into_iter().collect())
}

/// Why the input is read to its end even when the pattern matches early, if it is.
pub(crate) fn why_read_to_the_end(plan: &Plan) -> Option<&'static str> {
    let mut open_ended: HashSet<Var> = HashSet::new();
    let mut reason = None;
    for step in &plan.steps {
        step.walk(&mut |step| {
            match step {
                Step::Let(var, area) if reaches_end(area, &open_ended) => _ = open_ended.insert(*var),
                Step::Repeat(repeat) if reaches_end(&repeat.over, &open_ended) => {
                    open_ended.insert(repeat.area);
                    if repeat.next.is_some() && repeat.done_when_filled.is_empty() {
                        reason = reason.or(Some("no tag or text bounds a repeat"));
                    }
                }
                _ => {}
            }
            for expr in step.exprs() {
                expr.walk(&mut |expr| {
                    if let Expr::Call {
                        function: Function::CollapsedText | Function::SourceText,
                        arguments,
                        ..
                    } = expr
                        && reaches_end(&arguments[0], &open_ended)
                    {
                        reason = reason.or(Some("no tag or text bounds a capture"));
                    }
                });
            }
        });
    }
    reason
}

fn reaches_end(area: &Expr, open_ended: &HashSet<Var>) -> bool {
    match area {
        Expr::Var(var) => open_ended.contains(var),
        Expr::Call { function: Function::Whole, page, .. } => *page == Some(Plan::INPUT),
        Expr::Call { function: Function::After, arguments, .. } => reaches_end(&arguments[0], open_ended),
        _ => false,
    }
}
