//! Grades the loops and conditions around a step that was never reached.

use scrapec_compiler::ir::{Expr, Step, Var};

use super::Tracer;
use super::candidates::MOST_EFFORT;
use super::grade::{Focus, Grade, best, narrow_down};
use super::shape::{Slot, slots};

impl<'a> Tracer<'a, '_> {
    /// Grades the loops and conditions on the way to the step that stores in `target`.
    pub(super) fn reach(&mut self, steps: &'a [Step], target: Var, focus: &Focus) -> Grade {
        let leads_there = |step: &Step| slots(step, self.plan).contains(&Slot::Var(target));
        let Some(index) = steps.iter().position(leads_there) else { return Grade::default() };
        let mut overwritten = Vec::new();
        for step in &steps[..index] {
            if let Step::Let(var, _) | Step::Try(var, _) | Step::Set(var, _) = step {
                overwritten.extend(matches!(step, Step::Set(..)).then(|| (*var, self.probe.variable(*var))));
                self.passes(step);
            }
        }
        let grade = match &steps[index] {
            Step::If(condition, body) => {
                self.condition(condition, focus).and(self.reach(body, target, focus))
            }
            Step::Each { item, over, body, .. } => self.reach_from_each(*item, over, body, target, focus),
            _ => Grade::default(),
        };
        overwritten.into_iter().rev().for_each(|(var, value)| self.probe.set(var, value));
        grade
    }

    fn reach_from_each(
        &mut self,
        item: Var,
        over: &'a Expr,
        body: &'a [Step],
        target: Var,
        focus: &Focus,
    ) -> Grade {
        let focus = self.at(item, focus);
        let mut all = self.candidates(over, &focus);
        // A loop's own test comes first, so that only the promising items are walked on from.
        let (test, rest) = match body {
            [Step::If(test, rest)] => (Some(test), rest.as_slice()),
            _ => (None, body),
        };
        for one in &mut all {
            if let Some((value, test)) = one.item.clone().zip(test) {
                self.probe.set(item, value);
                one.grade = one.grade.clone().and(self.condition(test, &one.focus));
            }
        }
        narrow_down(&mut all, |one| &one.grade);
        let grades = all.into_iter().enumerate().filter_map(|(index, one)| {
            self.effort += 1;
            let Some(value) = one.item else { return Some((one.grade, None)) };
            self.probe.set(item, value);
            let reached = one
                .focus
                .spot
                .clone()
                .filter(|_| one.grade.is_exact())
                .map(|spot| (focus.place.clone(), spot));
            let rest =
                (index == 0 || self.effort <= MOST_EFFORT).then(|| self.reach(rest, target, &one.focus))?;
            let is_later = |step: usize| !focus.place.is_empty() && step > focus.place.start;
            let rest = rest.amend(|fault| {
                fault.reached = fault.reached.take().or(reached.filter(|_| is_later(fault.step)))
            });
            Some((one.grade.and(rest), None))
        });
        best(grades).unwrap_or_default()
    }
}
