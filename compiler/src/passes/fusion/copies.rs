//! Gives each node and JSON value one name, so that the other passes can tell that two fields read the same.

use std::collections::HashMap;

use crate::ir::{Axis, Expr, Plan, Step, Type, Usage, Var};

pub(super) fn run(plan: &mut Plan) {
    let mut steps = std::mem::take(&mut plan.steps);
    let mut usage = Usage::of_steps(&steps);
    plan.result.free_vars().into_iter().for_each(|var| usage.add(var, false));
    let mut copies = Copies { plan, usage, originals: HashMap::new(), parents: HashMap::new() };
    copies.block(&mut steps);
    let mut result = std::mem::replace(&mut copies.plan.result, false.into());
    copies.rename(&mut result);
    (plan.steps, plan.result) = (steps, result);
}

struct Copies<'p> {
    plan: &'p mut Plan,
    usage: Usage,
    originals: HashMap<Var, Var>,
    /// For the item of a loop over some node's children, that node.
    parents: HashMap<Var, Var>,
}

impl Copies<'_> {
    fn block(&mut self, steps: &mut Vec<Step>) {
        steps.retain_mut(|step| {
            step.exprs_mut().into_iter().for_each(|expr| self.rename(expr));
            match step {
                Step::Let(copy, Expr::Var(original)) if self.is_fixed(*copy) && self.is_fixed(*original) => {
                    self.originals.insert(*copy, *original);
                    return false;
                }
                Step::Each { item, over: Expr::Select(select), .. }
                    if matches!(select.axis, Axis::Children | Axis::Members) =>
                {
                    self.parents.extend(select.from.as_var().map(|parent| (*item, parent)));
                }
                _ => {}
            }
            step.blocks_mut().into_iter().for_each(|block| self.block(block));
            true
        });
    }

    /// No front end moves a value of these types out of its variable.
    fn is_fixed(&self, var: Var) -> bool {
        matches!(self.plan[var].ty.clone().item(), Type::Node | Type::Json)
            && self.usage.get(var).changes == 0
    }

    fn rename(&self, expr: &mut Expr) {
        expr.parts_mut().into_iter().for_each(|part| self.rename(part));
        let known = match &*expr {
            Expr::Var(var) => self.originals.get(var),
            Expr::Select(select) if select.axis == Axis::ParentOrSelf => {
                select.from.as_var().and_then(|child| self.parents.get(&child))
            }
            _ => None,
        };
        known.into_iter().for_each(|&known| *expr = known.into());
    }
}
