//! Grades the loops and conditions around a step that was never reached.

use scrapec_compiler::ir::{Expr, Step, Var};

use super::candidates::MOST_CANDIDATES;
use super::state::Tracer;
use crate::diagnosis::grade::{Focus, Grade, best, loss, narrow_down};
use crate::diagnosis::plan_facts::{Slot, slots};

impl<'a> Tracer<'a, '_> {
    /// Grades the loops and conditions on the way to the step that stores in `target`.
    pub(super) fn guards(&mut self, steps: &'a [Step], target: Var, focus: &Focus) -> Grade {
        let leads_there = |step: &Step| slots(step, self.plan).contains(&Slot::Var(target));
        let Some(index) = steps.iter().position(leads_there) else { return Grade::default() };
        let mut overwritten = Vec::new();
        for step in &steps[..index] {
            if let Step::Let(var, _) | Step::Try(var, _) | Step::Set(var, _) = step {
                overwritten
                    .extend(matches!(step, Step::Set(..)).then(|| (*var, self.machine.variable(*var))));
                self.passes(step);
            }
        }
        let grade = match &steps[index] {
            Step::If(condition, body) => {
                self.condition(condition, focus).and(self.guards(body, target, focus))
            }
            Step::Each { item, over, body, .. } => self.guards_in_loop(*item, over, body, target, focus),
            _ => Grade::default(),
        };
        overwritten.into_iter().rev().for_each(|(var, value)| self.machine.set(var, value));
        grade
    }

    fn guards_in_loop(
        &mut self,
        item: Var,
        over: &'a Expr,
        body: &'a [Step],
        target: Var,
        focus: &Focus,
    ) -> Grade {
        // What GraphQuery does with an item says nothing about which one it was meant to select.
        if let Expr::Var(var) = over
            && self.facts.is_graph_query
            && self.machine.count(*var) == 0
            && let Some(miss) = self.traces.get(&Slot::Var(*var)).and_then(|trace| trace.miss.clone())
        {
            return Grade::failed(loss::NOTHING, miss);
        }
        let focus = self.at(item, focus);
        let mut all = self.candidates(over, &focus);
        // A loop's own test comes first, so that only the promising items are walked on from.
        let (test, rest) = match body {
            [Step::If(test, rest)] => (Some(test), rest.as_slice()),
            _ => (None, body),
        };
        for one in &mut all {
            if let Some((value, test)) = one.item.clone().zip(test) {
                self.machine.set(item, value);
                one.grade = one.grade.clone().and(self.condition(test, &one.focus));
            }
        }
        narrow_down(&mut all, |one| &one.grade);
        let grades = all.into_iter().enumerate().filter_map(|(index, one)| {
            self.candidates_graded += 1;
            let Some(value) = one.item else { return Some((one.grade, None)) };
            self.machine.set(item, value);
            let reached = one
                .focus
                .location
                .clone()
                .filter(|_| one.grade.is_exact())
                .map(|location| (focus.place.clone(), location));
            let rest = (index == 0 || self.candidates_graded <= MOST_CANDIDATES)
                .then(|| self.guards(rest, target, &one.focus))?;
            let is_later = |step: usize| !focus.place.is_empty() && step > focus.place.start;
            let rest = rest.amend(|mismatch| {
                mismatch.reached = mismatch.reached.take().or(reached.filter(|_| is_later(mismatch.step)))
            });
            Some((one.grade.and(rest), None))
        });
        best(grades).unwrap_or_default()
    }
}
