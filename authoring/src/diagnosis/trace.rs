//! Watches the interpreter run a plan, and keeps the trails.

use scrapec::Error;
use scrapec::interpreter::Machine;
use scrapec::interpreter::probe::{Held, Observer};
use scrapec::runtime::Area;
use scrapec::runtime::navigate::search;
use scrapec_compiler::Plan;
use scrapec_compiler::ir::{Expr, Repeat, Step, Var};
use serde_json::Value;

use super::grade::Grade;
use super::shape::{Slot, anchor, own_slots, slots};
use super::{Depth, Fault, Tracer, Trail};

/// How a repeat has fared so far.
#[derive(Default)]
pub(super) struct Progress {
    has_matched: bool,
    /// Until it matches: the furthest step at which an iteration has failed, and why it did.
    furthest: Option<usize>,
    fault: Option<Fault>,
}

impl<'a, 'c> Observer<'a, 'c> for Tracer<'a, 'c> {
    fn machine(&mut self) -> &mut Machine<'a, 'c> {
        &mut self.probe
    }

    /// A value's trail is worked out before the value is stored, which may overwrite what it reads.
    fn before_step(&mut self, step: &'a Step) {
        match step {
            Step::Let(var, value) | Step::Try(var, value) | Step::Set(var, value) => {
                let trail = self.note(value, *var);
                self.trails.insert(Slot::Var(*var), trail);
            }
            Step::KeepFirst(var, _) if self.probe.count(*var) > 0 => {
                self.trails.entry(Slot::Var(*var)).or_default().several = 1
            }
            Step::KeepFirst(var, value) | Step::Push(var, value) | Step::Merge { rows: var, value, .. } => {
                let (trail, slot) = (self.note(value, *var), own_slots(step, self.plan).pop());
                let stored = self.trails.entry(slot.unwrap_or(Slot::Var(*var))).or_default();
                if !matches!(step, Step::Merge { .. }) && self.probe.count(*var) == 0 {
                    stored.miss = None;
                }
                stored.extend(trail);
            }
            Step::Repeat(_) => self.repeats.push(Progress::default()),
            _ => {}
        }
    }

    fn after_step(&mut self, block: &'a [Step], index: usize, has_passed: bool) {
        let step = &block[index];
        match step {
            Step::Each { .. } | Step::If(..) => self.note_unfilled(block, index),
            Step::Repeat(_) => self.note_unmatched(step),
            Step::Iteration { .. } => {}
            _ => self.forget_effects(step),
        }
        let is_anchor = |step: &Step| anchor(step).is_some();
        if has_passed && is_anchor(step) && !block[index + 1..].iter().any(is_anchor) {
            self.note_rivals(block);
        }
    }

    fn after_iteration(&mut self, repeat: &'a Repeat, area: Area, failed_at: Option<usize>) {
        let mut progress = self.repeats.pop().unwrap_or_default();
        progress.has_matched |= failed_at.is_none();
        if progress.has_matched {
            self.note_passed_over(repeat, area, failed_at == Some(0));
        } else if let Some(index) = failed_at.filter(|_| failed_at > progress.furthest) {
            progress.furthest = failed_at;
            progress.fault = self.inquire(repeat.area, |this| Some(this.failure(&repeat.body, index)));
        }
        self.repeats.push(progress);
    }

    fn before_item(&mut self, variable: Var, over: &'a Expr, item: &Held<'a>) {
        let page = self.subject.shape.page_of(over);
        let spot = (self.depth == Depth::Reasons).then(|| self.spot_of(item, page)).flatten();
        // An item that was worked out, as data_def's named results are, keeps the trail of its makings.
        let trail = match item.datum().filter(|_| matches!(over, Expr::Call { .. })) {
            Some(_) => Trail { several: 0, ..self.trail_of(over, variable) },
            None => Trail { spots: Vec::from_iter(spot), ..Trail::default() },
        };
        self.trails.insert(Slot::Var(variable), trail);
    }
}

impl<'a> Tracer<'a, '_> {
    /// Runs the plan, and gives its result or else why there is none.
    pub(super) fn outcome(&mut self) -> Result<(Option<Value>, Option<Fault>), Error> {
        let steps = &self.plan.steps;
        if let Some(index) = self.run(steps)? {
            return Ok((None, self.inquire(Plan::INPUT, |this| Some(this.failure(steps, index)))));
        }
        let whole = self.note(&self.plan.result, Plan::INPUT);
        self.fields[0].extend(whole);
        Ok((Some(serde_json::to_value(self.probe.result()).expect("a result has a JSON form")), None))
    }

    /// Runs a step once more, and keeps no trail. A failure to fetch is no worse here than a dead link.
    pub(super) fn passes(&mut self, step: &'a Step) -> bool {
        let failed = self.probe.run(std::slice::from_ref(step));
        self.forget_effects(step);
        failed == Ok(None)
    }

    /// Drops the warnings of a step, lest the next value get the blame, and what is known of the pages
    /// that it has replaced.
    fn forget_effects(&mut self, step: &Step) {
        self.probe.context().take_warnings();
        step.walk(&mut |step| {
            if let Step::Try(page, _) | Step::Follow(page, _) = step {
                self.origins.remove(page);
            }
        });
    }

    /// Explains all that a repeat should have stored, if it has ended without a match.
    fn note_unmatched(&mut self, repeat: &Step) {
        let Some(Progress { has_matched: false, fault, .. }) = self.repeats.pop() else { return };
        for slot in slots(repeat, self.plan) {
            let trail = self.trails.entry(slot).or_default();
            trail.miss = trail.miss.take().or_else(|| fault.clone());
        }
    }

    /// The grade of the step at which a block has just stopped.
    fn failure(&mut self, steps: &'a [Step], index: usize) -> Grade {
        let step = &steps[index];
        let Some((area, page)) = self.scope(step) else { return self.dead_link(step) };
        let previous = steps[..index].iter().rev().find_map(anchor);
        let reached = previous.and_then(|previous| self.matched(previous));
        let (grade, whole) = (self.anchor(step, area, page), self.probe.page(page).whole());
        let elsewhere = match step {
            _ if grade.is_close() || previous.is_none() => None,
            Step::Search(search) if search.tests.is_empty() && search.inside.is_empty() => None,
            Step::Search(search) => self.first_match(search, whole).map(|node| self.spot_of_node(node, page)),
            _ => {
                let words = step.exprs()[0].parts()[0];
                let words = self.probe.value(words).datum().unwrap_or_default();
                let found =
                    search::find_words(words.as_str().unwrap_or(" "), whole, self.probe.page_mut(page));
                found.map(|found| self.spot_at(page, found.range(), 0))
            }
        };
        grade.amend(|fault| (fault.reached, fault.elsewhere) = (fault.reached.take().or(reached), elsewhere))
    }
}
