//! Makes a pattern pay only for what its result needs.

use std::collections::HashMap;

use crate::ir::{Expr, Form, Plan, Step, Type, Usage, Var};

/// Drops values that nothing reads, such as hidden fields and pages that are never searched.
pub(super) fn drop_unused(plan: &mut Plan) {
    let mut usage = Usage::of_plan(plan);
    drop_in(&mut plan.steps, &mut usage);
}

/// Going backwards, each value's last reader is dropped before it is reached.
fn drop_in(steps: &mut Vec<Step>, usage: &mut Usage) {
    let mut kept = Vec::new();
    for mut step in std::mem::take(steps).into_iter().rev() {
        step.blocks_mut().into_iter().rev().for_each(|block| drop_in(block, usage));
        match &step {
            Step::Let(var, value) | Step::Try(var, value)
                if usage.get(*var).all == 0 && !validates(value) =>
            {
                usage.remove_expr(value)
            }
            _ => kept.push(step),
        }
    }
    steps.extend(kept.into_iter().rev());
}

/// Invalid JSON is an error even if nothing is read from it.
fn validates(value: &Expr) -> bool {
    value.forms().contains(&&Form::StrictJson)
}

/// Moves a value, where it would be copied, at its last use if that runs no more often than it is made.
pub(super) fn move_last_uses(plan: &mut Plan) {
    let usage = Usage::of_plan(plan);
    let is_worth_moving = |ty: &Type| match ty {
        Type::Option(item) => **item == Type::Text,
        _ => matches!(ty, Type::Text | Type::Json | Type::Datum | Type::List(_)),
    };
    let vars = usage.vars().filter(|&var| usage.get(var).changes == 0 && is_worth_moving(&plan[var].ty));
    let uses_left = vars.map(|var| (var, usage.get(var).all)).collect();
    let mut mover = Mover { uses_left, loops: HashMap::from([(Plan::INPUT, 0)]) };
    mover.block(&mut plan.steps, 0);
    mover.exprs(vec![&mut plan.result], 0);
}

struct Mover {
    /// How many uses each variable has from the current step on.
    uses_left: HashMap<Var, usize>,
    /// How many loops are around each variable's binding.
    loops: HashMap<Var, usize>,
}

impl Mover {
    fn block(&mut self, steps: &mut [Step], loops: usize) {
        for step in steps {
            let inner = loops + usize::from(matches!(step, Step::Scan(_)));
            self.exprs(step.exprs_mut(), inner);
            match step {
                Step::Let(var, _) | Step::Try(var, _) => _ = self.loops.insert(*var, loops),
                Step::Each { item, .. } => _ = self.loops.insert(*item, loops + 1),
                Step::Scan(scan) => self.loops.extend(scan.arms.iter().map(|arm| (arm.list, loops))),
                Step::Lookup(lookup) => self.loops.extend(lookup.keys.iter().map(|&(_, var)| (var, loops))),
                _ => {}
            }
            let inner = loops + usize::from(!matches!(step, Step::If(..)));
            step.blocks_mut().into_iter().for_each(|block| self.block(block, inner));
        }
    }

    /// For all the expressions of one step, any of which may still borrow what another reads.
    fn exprs(&mut self, mut exprs: Vec<&mut Expr>, loops: usize) {
        exprs.iter_mut().for_each(|expr| self.expr(expr, loops));
        for expr in exprs {
            expr.walk(&mut |expr| {
                expr.own_vars().for_each(|var| _ = self.uses_left.entry(var).and_modify(|left| *left -= 1))
            });
        }
    }

    fn expr(&self, expr: &mut Expr, loops: usize) {
        match expr {
            Expr::Var(var) if self.uses_left.get(var) == Some(&1) && self.loops.get(var) == Some(&loops) => {
                *expr = Expr::Take(*var)
            }
            Expr::For(each) => self.expr(&mut each.over, loops),
            _ => expr.parts_mut().into_iter().for_each(|part| self.expr(part, loops)),
        }
    }
}
