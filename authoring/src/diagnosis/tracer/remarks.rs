//! Notes what may be wrong although a block matches: empty fields, items passed over, and second matches.

use scrapec::runtime::Area;
use scrapec_compiler::ir::{Expr, Repeat, Search, Step, Var};

use super::state::Tracer;
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::Focus;
use crate::diagnosis::mismatch::Mismatch;
use crate::diagnosis::plan_facts::{Slot, anchor, follows_link, slots};
use crate::diagnosis::trace::Trace;

impl<'a> Tracer<'a, '_> {
    /// Explains the variables of a block that are still empty after a loop that should fill them.
    pub(super) fn note_unfilled(&mut self, steps: &'a [Step], index: usize) {
        if self.depth == Depth::Counts {
            return;
        }
        for step in &steps[..index] {
            let Step::Let(var, Expr::Empty(_)) = step else { continue };
            let is_explained = self.traces.get(&Slot::Var(*var)).is_some_and(|trace| trace.left_out > 0);
            if self.machine.count(*var) == 0
                && !is_explained
                && slots(&steps[index], self.plan).contains(&Slot::Var(*var))
            {
                let guards =
                    |this: &mut Self| Some(this.guards(&steps[index..=index], *var, &Focus::default()));
                let mismatch = self.diagnose(*var, guards);
                let trace = self.traces.entry(Slot::Var(*var)).or_default();
                trace.miss = trace.miss.take().or(mismatch);
            }
        }
    }

    /// Notes the first element that an iteration passed over although it starts like an item.
    pub(super) fn note_passed_over(&mut self, repeat: &'a Repeat, area: Area, found_none: bool) {
        let Some(step @ Step::Search(search)) = repeat.body.first() else { return };
        let is_known = self.passed_over.iter().any(|(var, _)| *var == repeat.area);
        if is_known || self.depth == Depth::Counts || search.inside.is_empty() || follows_link(step) {
            return;
        }
        let found = self.machine.variable(search.span).area().filter(|_| !found_none);
        self.candidates_graded = 0;
        let grade = self.anchor(step, found.map_or(area, |found| area.before(found)), search.page);
        let start = self.focus_on(search.element).place.start;
        let is_inside =
            |mismatch: &&Mismatch| mismatch.step > start && (!search.tests.is_empty() || grade.passed > 2);
        let mismatch = grade.mismatch.as_deref().filter(|mismatch| grade.is_close() || is_inside(mismatch));
        self.passed_over.extend(mismatch.map(|mismatch| (repeat.area, mismatch.clone())));
    }

    /// Marks what each search of a block has bound, if it would match again before the next anchor.
    pub(super) fn note_second_matches(&mut self, steps: &'a [Step]) {
        let repeats = steps.iter().any(|step| matches!(step, Step::Advance(..)));
        let anchors = Vec::from_iter(steps.iter().filter(|step| anchor(step).is_some()));
        for (index, &step) in anchors.iter().enumerate() {
            let Step::Search(search) = step else { continue };
            let mut bound = Vec::new();
            step.walk(&mut |step| match step {
                Step::Search(search) => bound.extend([search.element, search.span, search.content]),
                _ => bound.extend(anchor(step)),
            });
            let is_on_its_page = |&next: &Var| self.facts.page_of_var(next) == Some(search.page);
            let next = anchors.get(index + 1).and_then(|next| anchor(next)).filter(is_on_its_page);
            // A bare tag after another anchor means the next one, and a repeat's last anchor should recur.
            let may_have_one = (index == 0 || !search.tests.is_empty()) && !(repeats && next.is_none());
            let has_one = may_have_one && !follows_link(step) && self.has_second_match(search, next, &bound);
            for var in bound {
                self.traces.insert(Slot::Var(var), Trace { several: has_one.into(), ..Trace::default() });
            }
            if !has_one {
                self.note_second_matches(&search.inside);
            }
        }
    }

    fn has_second_match(&mut self, search: &'a Search, next: Option<Var>, bound: &[Var]) -> bool {
        let Some(found) = self.machine.variable(search.span).area() else { return false };
        let next = next.and_then(|next| self.machine.variable(next).area());
        let rest = self.area(&search.within).after(found);
        let kept = Vec::from_iter(bound.iter().map(|&var| self.machine.variable(var)));
        let second = self.first_match(search, next.map_or(rest, |next| rest.before(next)));
        bound.iter().zip(kept).for_each(|(&var, value)| self.machine.set(var, value));
        second.is_some()
    }
}
