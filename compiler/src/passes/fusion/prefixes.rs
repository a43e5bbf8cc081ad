//! Makes one loop of two that go through the same nodes, so that paths with one prefix walk it once.

use std::collections::HashSet;

use crate::ir::{Access, Expr, Plan, Purpose, Step, Type, Usage, Var};

pub(super) fn run(plan: &mut Plan) {
    let mut steps = std::mem::take(&mut plan.steps);
    in_block(&mut steps, plan);
    plan.steps = steps;
}

fn in_block(steps: &mut Vec<Step>, plan: &Plan) {
    let mut merged: Vec<(Option<String>, Step)> = Vec::new();
    for mut step in std::mem::take(steps) {
        let prefix = prefix_of(&mut step, plan);
        let earlier = prefix.as_ref().and_then(|_| merged.iter().rposition(|(other, _)| *other == prefix));
        let passed = |index: usize| Vec::from_iter(merged[index..].iter().map(|(_, step)| step));
        match earlier.and_then(|index| Some((index, declarations(&step, &passed(index), plan)?))) {
            Some((index, declared)) => {
                absorb(&mut merged[index].1, step);
                // The later loop's own variables are declared ahead of the earlier loop.
                merged[index..].sort_by_key(|(_, step)| !declares(step, &declared));
            }
            None => merged.push((prefix, step)),
        }
    }
    steps.extend(merged.into_iter().map(|(_, step)| step));
    steps.iter_mut().flat_map(Step::blocks_mut).for_each(|block| in_block(block, plan));
}

/// A loop's item, its test if it has one, and what it does for the nodes that pass.
fn parts_of(step: &mut Step) -> Option<(Var, &Expr, Option<&Expr>, &mut Vec<Step>)> {
    let Step::Each { item, over: over @ Expr::Select(_), body, until: None } = step else { return None };
    if !matches!(body[..], [Step::If(..)]) {
        return Some((*item, over, None, body));
    }
    let [Step::If(test, body)] = &mut body[..] else { return None };
    Some((*item, over, Some(test), body))
}

/// What is the same for two loops only if their bodies run for the same nodes.
fn prefix_of(step: &mut Step, plan: &Plan) -> Option<String> {
    let (item, over, test, _) =
        parts_of(step).filter(|(_, over, ..)| matches!(plan.type_of(over), Type::Sequence(_)))?;
    Some(over.clone().each(Purpose::Filter, item, test.cloned().unwrap_or(true.into())).meaning(plan))
}

fn absorb(earlier: &mut Step, mut later: Step) {
    let (Some((item, _, _, body)), Some((its_item, _, _, added))) = (parts_of(earlier), parts_of(&mut later))
    else {
        unreachable!("both have a prefix")
    };
    let rename = &mut |expr: &mut Expr| {
        if expr.as_var() == Some(its_item) {
            *expr = item.into();
        }
    };
    added.iter_mut().for_each(|step| step.walk_exprs_mut(rename));
    body.append(added);
}

fn declares(step: &Step, vars: &HashSet<Var>) -> bool {
    matches!(step, Step::Let(var, Expr::Empty(_)) if vars.contains(var))
}

/// The variables that have to be declared first, if `later` can run with the first of the steps that it has `passed`.
fn declarations(later: &Step, passed: &[&Step], plan: &Plan) -> Option<HashSet<Var>> {
    let (own, others) = (Usage::of_steps([later]), Usage::of_steps(passed.iter().copied()));
    let mut declared = HashSet::new();
    for step in passed {
        match step {
            Step::Let(var, Expr::Empty(_)) if own.get(*var).all > 0 => _ = declared.insert(*var),
            Step::Let(var, _) | Step::Try(var, _) if own.get(*var).all > 0 => return None,
            Step::Scan(_) | Step::Lookup(_) => return None,
            _ => {}
        }
    }
    let is_independent = own.vars().all(|var| {
        let (own, others) = (own.get(var), others.get(var));
        others.all == 0 || (own.changes == 0 && others.changes == 0 && !is_moved(var, plan))
    });
    // Warnings and errors keep their order.
    (is_independent && !(has_effects(later) && passed.iter().copied().any(has_effects))).then_some(declared)
}

/// Whether a front end may move the value out of its variable.
fn is_moved(var: Var, plan: &Plan) -> bool {
    !matches!(plan[var].ty.clone().item(), Type::Node | Type::Page | Type::Bool)
}

fn has_effects(step: &Step) -> bool {
    let mut found = false;
    step.walk(&mut |step| found |= matches!(step, Step::Try(..) | Step::Run(_)));
    step.walk_exprs(&mut |expr| {
        found |= matches!(expr, Expr::Call { function, .. } if function.signature().access == Access::Context)
    });
    found
}
