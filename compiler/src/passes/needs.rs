//! Makes a pattern pay only for what its result needs.

use std::collections::{HashMap, HashSet};

use crate::ir::{Expr, Function, Plan, Step, Type, Usage, Var};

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
    let mut found = false;
    value.walk(&mut |part| found |= matches!(part, Expr::Call { function: Function::OpenJson, .. }));
    found
}

/// Moves a value, where it would be copied, if it is read only once and no more often than it is made.
pub(super) fn move_last_uses(plan: &mut Plan) {
    let usage = Usage::of_plan(plan);
    let is_worth_moving = |ty: &Type| matches!(ty, Type::Text | Type::Json | Type::Datum | Type::List(_));
    let vars = usage.vars().filter(|&var| usage.get(var).all == 1 && is_worth_moving(&plan[var].ty));
    let mut mover = Mover { read_once: vars.collect(), loops: HashMap::from([(Plan::INPUT, 0)]) };
    mover.block(&mut plan.steps, 0);
    mover.expr(&mut plan.result, 0);
}

struct Mover {
    read_once: HashSet<Var>,
    /// How many loops are around each variable's binding.
    loops: HashMap<Var, usize>,
}

impl Mover {
    fn block(&mut self, steps: &mut [Step], loops: usize) {
        for step in steps {
            let inner = loops + usize::from(matches!(step, Step::Scan(_)));
            step.exprs_mut().into_iter().for_each(|expr| self.expr(expr, inner));
            match step {
                Step::Let(var, _) | Step::Try(var, _) => _ = self.loops.insert(*var, loops),
                Step::Each { item, .. } => _ = self.loops.insert(*item, loops + 1),
                Step::Scan(scan) => self.loops.extend(scan.arms.iter().map(|arm| (arm.list, loops))),
                _ => {}
            }
            let inner = loops + usize::from(!matches!(step, Step::If(..)));
            step.blocks_mut().into_iter().for_each(|block| self.block(block, inner));
        }
    }

    fn expr(&self, expr: &mut Expr, loops: usize) {
        match expr {
            Expr::Var(var) if self.read_once.contains(var) && self.loops.get(var) == Some(&loops) => {
                *expr = Expr::Take(*var)
            }
            Expr::For(each) => self.expr(&mut each.over, loops),
            _ => expr.parts_mut().into_iter().for_each(|part| self.expr(part, loops)),
        }
    }
}
