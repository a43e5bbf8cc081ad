//! Counts how variables are used, so that only what is needed is made and bound.

use std::collections::BTreeMap;

use super::{Access, Expr, Plan, Step, Var};

#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub all: usize,
    pub changes: usize,
}

impl Uses {
    fn without(self, part: Uses) -> Uses {
        Uses { all: self.all - part.all, changes: self.changes - part.changes }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Usage(BTreeMap<Var, Uses>);

impl Usage {
    pub fn of_plan(plan: &Plan) -> Usage {
        let mut usage = Usage::of_steps(&plan.steps);
        usage.add_expr(&plan.result);
        usage
    }

    pub fn of_steps<'s>(steps: impl IntoIterator<Item = &'s Step>) -> Usage {
        let mut usage = Usage::default();
        steps.into_iter().for_each(|step| step.walk(&mut |step| usage.add_step(step)));
        usage
    }

    pub fn get(&self, var: Var) -> Uses {
        self.0.get(&var).copied().unwrap_or_default()
    }

    /// The uses of `vars` that are not among `part`.
    #[cfg(feature = "emit")]
    pub fn outside(&self, part: &Usage, vars: &[Var]) -> Usage {
        let uses = vars.iter().map(|&var| (var, self.get(var).without(part.get(var))));
        Usage(uses.filter(|(_, uses)| uses.all > 0).collect())
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.0.keys().copied()
    }

    /// Counts one more use of `var`.
    pub fn add(&mut self, var: Var, changes: bool) {
        let uses = self.0.entry(var).or_default();
        uses.all += 1;
        uses.changes += usize::from(changes);
    }

    fn add_step(&mut self, step: &Step) {
        match step {
            Step::Set(var, _)
            | Step::KeepFirst(var, _)
            | Step::Push(var, _)
            | Step::Merge { rows: var, .. } => self.add(*var, true),
            Step::Search(search) => self.add(search.page, true),
            Step::Each { until: Some(flag), .. } => self.add(*flag, false),
            Step::Scan(scan) => self.add(scan.page, false),
            Step::Lookup(lookup) => lookup.page.into_iter().for_each(|page| self.add(page, false)),
            _ => {}
        }
        step.exprs().into_iter().for_each(|expr| self.add_expr(expr));
    }

    fn add_expr(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| {
            let changes =
                matches!(expr, Expr::Call { function, .. } if function.signature().access == Access::PageMut);
            expr.own_vars().for_each(|var| self.add(var, changes));
        });
    }

    /// Forgets the uses in an expression that is dropped.
    pub fn remove_expr(&mut self, expr: &Expr) {
        let mut dropped = Usage::default();
        dropped.add_expr(expr);
        for (var, part) in dropped.0 {
            self.0.insert(var, self.get(var).without(part));
        }
    }
}
