//! Watches the interpreter run a plan, and keeps the traces.

use scrapec::interpreter::Machine;
use scrapec::interpreter::inspect::{Observer, PlanValue};
use scrapec::runtime::Area;
use scrapec::runtime::navigate::search;
use scrapec_compiler::ir::{Expr, Repeat, Step, Var};

use super::state::{RepeatProgress, Tracer};
use crate::diagnosis::findings::Depth;
use crate::diagnosis::grade::Grade;
use crate::diagnosis::plan_facts::{Slot, anchor, own_slots, slots};
use crate::diagnosis::trace::Trace;

impl<'a, 'c> Observer<'a, 'c> for Tracer<'a, 'c> {
    fn machine(&mut self) -> &mut Machine<'a, 'c> {
        &mut self.machine
    }

    /// A value's trace is worked out before the value is stored, which may overwrite what it reads.
    fn before_step(&mut self, step: &'a Step) {
        match step {
            Step::Let(var, value) | Step::Try(var, value) | Step::Set(var, value) => {
                let trace = self.trace_part(value, *var);
                self.traces.insert(Slot::Var(*var), trace);
            }
            Step::KeepFirst(var, _) if self.machine.count(*var) > 0 => {
                self.traces.entry(Slot::Var(*var)).or_default().several = 1
            }
            Step::KeepFirst(var, value) | Step::Push(var, value) | Step::Merge { rows: var, value, .. } => {
                let (trace, slot) = (self.trace_part(value, *var), own_slots(step, self.plan).pop());
                let stored = self.traces.entry(slot.unwrap_or(Slot::Var(*var))).or_default();
                if !matches!(step, Step::Merge { .. }) && self.machine.count(*var) == 0 {
                    stored.miss = None;
                }
                stored.extend(trace);
            }
            Step::Each { item, over, .. } => self.note_left_out(step, *item, over),
            Step::If(..) | Step::Expect(..) => self.note_requirements(step),
            Step::Repeat(_) => self.repeats.push(RepeatProgress::default()),
            _ => {}
        }
    }

    fn after_step(&mut self, block: &'a [Step], index: usize, has_passed: bool) {
        let step = &block[index];
        match step {
            Step::Each { .. } | Step::If(..) => {
                self.note_unfilled(block, index);
                self.machine.context().take_warnings();
            }
            Step::Repeat(_) => self.note_unmatched(step),
            Step::Iteration { .. } => {}
            _ => self.forget_effects(step),
        }
        let is_anchor = |step: &Step| anchor(step).is_some();
        if has_passed && is_anchor(step) && !block[index + 1..].iter().any(is_anchor) {
            self.note_second_matches(block);
        }
    }

    fn after_iteration(&mut self, repeat: &'a Repeat, area: Area, failed_at: Option<usize>) {
        let mut progress = self.repeats.pop().unwrap_or_default();
        progress.has_matched |= failed_at.is_none();
        if progress.has_matched {
            self.note_passed_over(repeat, area, failed_at == Some(0));
        } else if let Some(index) = failed_at.filter(|_| failed_at > progress.furthest) {
            progress.furthest = failed_at;
            progress.mismatch = self.diagnose(repeat.area, |this| Some(this.failure(&repeat.body, index)));
        }
        self.repeats.push(progress);
    }

    fn before_item(&mut self, variable: Var, over: &'a Expr, item: &PlanValue<'a>) {
        let page = self.facts.page_of(over);
        let location = (self.depth == Depth::Reasons).then(|| self.location_of(item, page)).flatten();
        // An item that was worked out, as data_def's named results are, keeps the trace of what it was made from.
        let trace = match item.datum().filter(|_| matches!(over, Expr::Call { .. })) {
            Some(_) => Trace { several: 0, ..self.trace_of(over, variable) },
            None => Trace { locations: Vec::from_iter(location), ..Trace::default() },
        };
        self.traces.insert(Slot::Var(variable), trace);
    }
}

impl<'a> Tracer<'a, '_> {
    /// Runs a step once more, and keeps no trace. A failure to fetch is no worse here than a dead link.
    pub(super) fn passes(&mut self, step: &'a Step) -> bool {
        let failed = self.machine.run(std::slice::from_ref(step));
        self.forget_effects(step);
        failed == Ok(None)
    }

    /// Drops the warnings of a step, lest the next value get the blame, and what is known of the pages
    /// that it has replaced.
    fn forget_effects(&mut self, step: &Step) {
        self.machine.context().take_warnings();
        step.walk(&mut |step| {
            if let Step::Let(page, _) | Step::Try(page, _) | Step::Follow(page, _) = step {
                self.page_texts.remove(page);
            }
        });
    }

    /// Explains all that a repeat should have stored, if it has ended without a match.
    fn note_unmatched(&mut self, repeat: &Step) {
        let Some(RepeatProgress { has_matched: false, mismatch, .. }) = self.repeats.pop() else { return };
        for slot in slots(repeat, self.plan) {
            let trace = self.traces.entry(slot).or_default();
            trace.miss = trace.miss.take().or_else(|| mismatch.clone());
        }
    }

    /// The grade of the step at which a block has just stopped.
    pub(super) fn failure(&mut self, steps: &'a [Step], index: usize) -> Grade {
        let step = &steps[index];
        let Some((area, page)) = self.scope(step) else { return self.dead_link(step) };
        let previous = steps[..index].iter().rev().find_map(anchor);
        let reached = previous.and_then(|previous| self.matched(previous));
        let (grade, whole) = (self.anchor(step, area, page), self.machine.page(page).whole());
        let elsewhere = match step {
            _ if grade.is_close() || previous.is_none() => None,
            Step::Search(search) if search.tests.is_empty() && search.inside.is_empty() => None,
            Step::Search(search) => {
                self.first_match(search, whole).map(|node| self.location_of_node(node, page))
            }
            _ => {
                let words = step.exprs()[0].parts()[0];
                let words = self.machine.value(words).datum().unwrap_or_default();
                let found =
                    search::find_words(words.as_str().unwrap_or(" "), whole, self.machine.page_mut(page));
                found.map(|found| self.location_at(page, found.range(), 0))
            }
        };
        grade.amend(|mismatch| {
            (mismatch.reached, mismatch.elsewhere) = (mismatch.reached.take().or(reached), elsewhere)
        })
    }
}
