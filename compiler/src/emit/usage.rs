//! Counts how variables are used, so that generated code binds only what it needs.

use std::collections::BTreeMap;

use crate::ir::{Access, Expr, Plan, Step, Var};

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub all: usize,
    pub changes: usize,
}

#[derive(Clone, Default)]
pub(super) struct Usage(BTreeMap<Var, Uses>);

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
    pub fn outside(&self, part: &Usage, vars: &[Var]) -> Usage {
        let uses = vars.iter().map(|&var| {
            let (all, part) = (self.get(var), part.get(var));
            (var, Uses { all: all.all - part.all, changes: all.changes - part.changes })
        });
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
            Step::KeepFirst(var, _) | Step::Push(var, _) | Step::Merge { rows: var, .. } => {
                self.add(*var, true)
            }
            Step::Search(search) => self.add(search.page, true),
            _ => {}
        }
        step.exprs().into_iter().for_each(|expr| self.add_expr(expr));
    }

    fn add_expr(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| match expr {
            Expr::Var(var) | Expr::Take(var) | Expr::TakeField(var, _) => self.add(*var, false),
            Expr::Call { function, page: Some(page), .. } => {
                self.add(*page, function.signature().access == Access::PageMut)
            }
            _ => {}
        });
    }
}

/// The variables that a step makes visible to the steps after it.
pub(super) fn bound_by(step: &Step) -> Vec<Var> {
    match step {
        Step::Let(var, _) | Step::Expect(var, _) | Step::Follow(var, _) => vec![*var],
        Step::Search(search) => {
            let inner = search.tests.iter().chain(&search.inside).flat_map(bound_by);
            [search.element, search.span, search.content].into_iter().chain(inner).collect()
        }
        _ => Vec::new(),
    }
}
