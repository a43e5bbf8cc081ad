//! Makes one call of the calls that often follow each other, and drops copies of values.

use std::collections::{HashMap, HashSet};

use crate::ir::{Expr, Form, Function, Literal, Plan, Step, Type, Usage, Var};

pub(super) fn run(plan: &mut Plan, forms: &HashMap<Var, Vec<Form>>) {
    let json = forms.iter().find(|(_, forms)| **forms == [Form::StrictJson]).map(|(&page, _)| page);
    let mut steps = std::mem::take(&mut plan.steps);
    Peephole { plan, json }.block(&mut steps, true);
    plan.steps = steps;
}

struct Peephole<'p> {
    plan: &'p Plan,
    /// The page, if it is sure to be JSON.
    json: Option<Var>,
}

impl Peephole<'_> {
    fn block(&self, steps: &mut Vec<Step>, is_outermost: bool) {
        for step in steps.iter_mut() {
            step.exprs_mut().into_iter().for_each(|expr| expr.walk_mut(&mut |expr| self.expr(expr)));
            step.blocks_mut().into_iter().for_each(|block| self.block(block, false));
        }
        // The result, which reads the outermost block's variables, is not at hand to be renamed.
        if !is_outermost {
            self.drop_copies(steps);
        }
        steps.dedup_by(|second, first| finish_at_once(first, second));
        steps.dedup_by(|second, first| store_at_once(first, second));
        let mut index = 0;
        while let Some([declare, find, take]) = steps[index..].first_chunk() {
            if let Some(step) = self.member_at_once(declare, find, take) {
                steps.splice(index..index + 3, [step]);
            }
            index += 1;
        }
    }

    /// One call for the finished value of a JSON member, or else null.
    fn member_at_once(&self, declare: &Step, find: &Step, take: &Step) -> Option<Step> {
        let (
            Step::Let(kept, Expr::Empty(_)),
            Step::Each { item, over, body, .. },
            Step::Let(value, Expr::OrDefault(taken)),
        ) = (declare, find, take)
        else {
            return None;
        };
        let [parent, Expr::Literal(Literal::Datum(key))] = over.arguments_of(Function::MemberNode)? else {
            return None;
        };
        let [Step::KeepFirst(filled, found)] = &body[..] else { return None };
        let is_whole = matches!(found.arguments_of(Function::FinishedValue)?, [Expr::Var(read)] if read == item)
            && filled == kept
            && matches!(**taken, Expr::Take(var) if var == *kept);
        let call = Function::FinishedProperty.on(self.json?, [parent.clone(), key.as_str()?.into()]);
        is_whole.then_some(Step::Let(*value, call))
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
