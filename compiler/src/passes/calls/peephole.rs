//! Makes one call of the calls that often follow each other, and drops copies of values.

use std::collections::HashSet;

use crate::ir::{Expr, Function, Literal, Plan, Step, Type, Usage, Var};

pub(super) fn run(plan: &mut Plan) {
    let mut steps = std::mem::take(&mut plan.steps);
    Peephole { plan }.block(&mut steps, true);
    plan.steps = steps;
}

struct Peephole<'p> {
    plan: &'p mut Plan,
}

impl Peephole<'_> {
    fn block(&mut self, steps: &mut Vec<Step>, is_outermost: bool) {
        for step in steps.iter_mut() {
            step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(&mut |expr| self.expr(expr)));
            step.blocks_mut().into_iter().for_each(|block| self.block(block, false));
        }
        // The result, which reads the outermost block's variables, is not at hand to be renamed.
        if !is_outermost {
            self.drop_copies(steps);
        }
        for index in 1..steps.len() {
            finish_first(&mut steps[index - 1..]);
        }
        steps.dedup_by(|second, first| finish_at_once(first, second));
        steps.dedup_by(|second, first| store_at_once(first, second));
        for index in (0..steps.len()).rev() {
            self.keep_nodes(steps, index);
        }
    }

    /// If the step at `index` declares results that are only the finished values of nodes, keeps the nodes
    /// instead and reads them at the end. A node stays in registers, where each move of a value stalls.
    fn keep_nodes(&mut self, steps: &mut Vec<Step>, index: usize) -> Option<()> {
        let [Step::Let(kept, Expr::Empty(ty)), later @ ..] = &mut steps[index..] else { return None };
        let kept = *kept;
        let end = later.iter().position(|step| matches!(step, Step::Let(_, value) if joins(value, kept)))?;
        let (finding, [Step::Let(_, value), ..]) = later.split_at_mut(end) else { return None };
        let mut pages = Vec::new();
        for step in &*finding {
            step.walk(&mut |step| match step {
                Step::KeepFirst(var, value) | Step::Push(var, value) if *var == kept => {
                    pages.push(match value {
                        Expr::Call { function: Function::FinishedValue, page, .. } => *page,
                        _ => None,
                    })
                }
                _ => {}
            });
        }
        let page = pages
            .first()
            .copied()
            .flatten()
            .filter(|&page| pages.iter().all(|other| *other == Some(page)))?;
        for step in &mut *finding {
            step.walk_mut(&mut |step| {
                if let Step::KeepFirst(var, value) | Step::Push(var, value) = step
                    && *var == kept
                {
                    value.replace(|call| call.parts()[0].clone());
                }
            });
        }
        *ty = if matches!(ty, Type::List(_)) { Type::Node.list() } else { Type::Node.optional() };
        self.plan.variables[kept.0].ty = ty.clone();
        *value = Function::FinishedValues.on(page, [kept.into()]);
        // A loop that only hands on the node in an option is that option.
        if let [Step::Each { item, over, body, .. }] = finding
            && matches!(body[..], [Step::KeepFirst(_, Expr::Var(node))] if node == *item)
            && self.plan.type_of(over) == Type::Node.optional()
        {
            *value = Function::FinishedValues.on(page, [over.clone()]);
            steps.drain(index..index + 2);
        }
        Some(())
    }

    fn expr(&self, expr: &mut Expr) {
        let shorter = match &*expr {
            Expr::Call { function: Function::OneOrList, arguments, .. } => match &arguments[..] {
                [only @ Expr::Take(var), Expr::Literal(Literal::Datum(default))]
                    if default.is_null() && self.plan[*var].ty == Type::Datum.optional() =>
                {
                    Some(only.clone().or_default())
                }
                _ => None,
            },
            Expr::Exists(values) => class_test(values),
            Expr::All(tests) => without_class_guards(tests),
            _ => None,
        };
        shorter.into_iter().for_each(|shorter| *expr = shorter);
    }

    /// Where one variable is moved into another, the first goes on under its own name.
    fn drop_copies(&self, steps: &mut Vec<Step>) {
        let (mut own, mut index) = (HashSet::new(), 0);
        while let Some((step, later)) = steps[index..].split_first_mut() {
            match *step {
                Step::Let(new, Expr::Take(old))
                    if own.contains(&old)
                        && self.plan[old].ty == Type::Datum
                        && Usage::of_steps(&*later).get(old).all == 0 =>
                {
                    later.iter_mut().for_each(|step| step.walk_mut(&mut |step| rename(step, new, old)));
                    steps.remove(index);
                    continue;
                }
                Step::Let(var, _) | Step::Try(var, _) => _ = own.insert(var),
                _ => {}
            }
            index += 1;
        }
    }
}

/// Whether `value` makes one value of the results in `kept`, which is null if there are none.
fn joins(value: &Expr, kept: Var) -> bool {
    let results = match (value, value.arguments_of(Function::OneOrList)) {
        (Expr::OrDefault(results), _) => results,
        (_, Some([results, Expr::Literal(Literal::Datum(default))])) if default.is_null() => results,
        _ => return false,
    };
    matches!(results, Expr::Take(var) if *var == kept)
}

/// One call, if `values` are an element's classes for as long as they pass the test of a class selector.
fn class_test(values: &Expr) -> Option<Expr> {
    let each = values.as_filter()?;
    let (Expr::Call { function: Function::AttributeValue, arguments, page }, Expr::If(parts)) =
        (&each.over, &each.body)
    else {
        return None;
    };
    let [condition, _, exact] = &**parts;
    let class = &exact.arguments_of(Function::HasWord)?[1];
    condition.arguments_of(Function::IsInQuirksMode).filter(|_| arguments[1].as_text() == Some("class"))?;
    Some(Function::HasClass.on((*page)?, [arguments[0].clone(), class.clone()]))
}

/// Leaves out the guard before each test of a class, which rejects a tag as early by itself.
fn without_class_guards(tests: &[Expr]) -> Option<Expr> {
    let is_guard = |index: usize| {
        tests[index].arguments_of(Function::MayMention).is_some()
            && matches!(tests.get(index + 1), Some(Expr::Exists(values)) if class_test(values).is_some())
    };
    let kept =
        Vec::from_iter((0..tests.len()).filter(|&index| !is_guard(index)).map(|index| tests[index].clone()));
    (kept.len() < tests.len()).then(|| Expr::All(kept))
}

fn rename(step: &mut Step, from: Var, to: Var) {
    if let Step::Set(var, _) = step
        && *var == from
    {
        *var = to;
    }
    let in_expr = &mut |expr: &mut Expr| match expr {
        Expr::Var(var) | Expr::Take(var) if *var == from => *var = to,
        _ => {}
    };
    step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(in_expr));
}

/// Swaps a conversion to text with the finish after it, which can then be one call with the read before.
/// The order makes no difference, as the text of any other value needs no finish.
fn finish_first(steps: &mut [Step]) {
    if let [
        Step::Let(converted, Expr::Call { function: first @ Function::ToString, .. }),
        Step::Let(_, second),
        ..,
    ] = steps
        && let Expr::Call { function: second @ Function::Finish, arguments, .. } = second
        && matches!(arguments[..], [Expr::Take(var)] if var == *converted)
    {
        std::mem::swap(first, second);
    }
}

/// Makes the `first` step both take and finish a node's value, if the `second` finishes it.
fn finish_at_once(first: &mut Step, second: &Step) -> bool {
    let (Step::Let(taken, value), Step::Let(finished, finish)) = (first, second) else { return false };
    if !matches!(finish.arguments_of(Function::Finish), Some([Expr::Take(var)]) if var == taken) {
        return false;
    }
    let (function, call) = match &*value {
        Expr::OrDefault(call) if call.arguments_of(Function::Property).is_some() => {
            (Function::FinishedProperty, &**call)
        }
        call if call.arguments_of(Function::NodeValue).is_some() => (Function::FinishedValue, call),
        _ => return false,
    };
    let Expr::Call { arguments, page, .. } = call.clone() else { return false };
    (*taken, *value) = (*finished, Expr::Call { function, arguments, page });
    true
}

/// Makes the `first` step store the finished value that it takes, if the `second` stores it.
fn store_at_once(first: &mut Step, second: &mut Step) -> bool {
    let Step::Let(
        taken,
        value @ Expr::Call { function: Function::FinishedValue | Function::FinishedProperty, .. },
    ) = first
    else {
        return false;
    };
    let (Step::KeepFirst(_, stored) | Step::Push(_, stored) | Step::Set(_, stored)) = second else {
        return false;
    };
    let is_stored = matches!(stored, Expr::Take(var) if var == taken);
    if is_stored {
        std::mem::swap(stored, value);
        std::mem::swap(first, second);
    }
    is_stored
}
