//! Runs a plan's steps one by one, and keeps the trails.

use scrapec::Error;
use scrapec::interpreter::probe::Ending;
use scrapec::runtime::Area;
use scrapec::runtime::navigate::search;
use scrapec_compiler::Plan;
use scrapec_compiler::ir::{Expr, Repeat, Step, Var};
use serde_json::Value;

use super::grade::Grade;
use super::shape::{Slot, anchor, follows_link, own_slots, slots};
use super::{Depth, Fault, Tracer, Trail};

/// The index of the step at which a block stopped, and how.
type Stopped = Option<(usize, Ending)>;

impl<'a> Tracer<'a, '_> {
    /// The result, or else why there is none.
    pub(super) fn run(&mut self) -> Result<(Option<Value>, Option<Fault>), Error> {
        let steps = &self.plan.steps;
        if let Some((index, _)) = self.block(steps, &mut None)? {
            return Ok((None, self.inquire(Plan::INPUT, |this| Some(this.failure(steps, index)))));
        }
        let whole = self.note(&self.plan.result, Plan::INPUT);
        self.fields[0].extend(whole);
        Ok((Some(serde_json::to_value(self.probe.result()).expect("a result has a JSON form")), None))
    }

    /// Runs a step with all that is inside it, and keeps no trail.
    pub(super) fn execute(&mut self, step: &'a Step) -> Result<Ending, Error> {
        let ending = self.probe.run(step);
        self.probe.context().take_warnings();
        step.walk(&mut |step| {
            if let Step::Try(page, _) | Step::Follow(page, _) = step {
                self.origins.remove(page);
            }
        });
        ending
    }

    /// In a repeat's body, `next` gets the area of the following iteration.
    fn block(&mut self, steps: &'a [Step], next: &mut Option<Area>) -> Result<Stopped, Error> {
        let last_anchor = steps.iter().rposition(|step| anchor(step).is_some());
        for (index, step) in steps.iter().enumerate() {
            let ending = match step {
                Step::Advance(_, area) => {
                    *next = Some(self.area(area));
                    Ending::Passed
                }
                _ => self.step(step)?,
            };
            if ending != Ending::Passed {
                return Ok(Some((index, ending)));
            }
            if Some(index) == last_anchor {
                self.note_rivals(steps);
            }
            if let Step::Each { .. } | Step::If(..) = step {
                self.note_unfilled(steps, index);
            }
        }
        Ok(None)
    }

    fn step(&mut self, step: &'a Step) -> Result<Ending, Error> {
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
            Step::If(condition, steps) if self.probe.value(condition).is_true() => {
                self.block(steps, &mut None).map(drop)?
            }
            Step::Each { item, over, body, until } => self.each(*item, over, body, *until)?,
            Step::Repeat(repeat) => self.repeat(step, repeat)?,
            Step::Iteration { rows, depth, steps } => {
                let outer = Vec::from_iter(rows.iter().map(|&rows| self.probe.start_iteration(rows)));
                self.block(steps, &mut None)?;
                rows.iter()
                    .zip(outer)
                    .for_each(|(&rows, outer)| self.probe.end_iteration(rows, outer, *depth));
            }
            _ => {}
        }
        match step {
            Step::If(..) | Step::Each { .. } | Step::Repeat(_) | Step::Iteration { .. } => Ok(Ending::Passed),
            _ => self.execute(step),
        }
    }

    fn each(&mut self, item: Var, over: &'a Expr, body: &'a [Step], until: Option<Var>) -> Result<(), Error> {
        let page = self.subject.shape.page_of(over);
        for value in self.probe.items(over) {
            let spot = (self.depth == Depth::Reasons).then(|| self.spot_of(&value, page)).flatten();
            // An item that was worked out, as data_def's named results are, keeps the trail of its makings.
            let trail = match value.datum().filter(|_| matches!(over, Expr::Call { .. })) {
                Some(_) => Trail { several: 0, ..self.trail_of(over, item) },
                None => Trail { spots: Vec::from_iter(spot), ..Trail::default() },
            };
            self.trails.insert(Slot::Var(item), trail);
            self.probe.set(item, value);
            self.block(body, &mut None)?;
            if until.is_some_and(|flag| self.probe.get(flag).is_true()) {
                break;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, step: &'a Step, repeat: &'a Repeat) -> Result<(), Error> {
        let (mut next, mut matches, mut fault) = (Some(self.area(&repeat.over)), 0, None);
        let mut furthest = None;
        while let Some(area) = next.take().filter(|_| !self.has_fetched_enough(step)) {
            self.probe.set(repeat.area, area);
            let stopped = self.block(&repeat.body, &mut next)?;
            match stopped {
                None => matches += 1,
                Some((index, _)) if matches == 0 && Some(index) > furthest => {
                    furthest = Some(index);
                    fault = self.inquire(repeat.area, |this| Some(this.failure(&repeat.body, index)))
                }
                Some(_) => {}
            }
            if matches > 0 {
                self.note_passed_over(repeat, area, stopped.is_some_and(|(index, _)| index == 0));
            }
            next.take_if(|_| matches!(stopped, Some((_, Ending::Failed))));
        }
        for slot in slots(step, self.plan).into_iter().filter(|_| matches == 0) {
            let trail = self.trails.entry(slot).or_default();
            trail.miss = trail.miss.take().or_else(|| fault.clone());
        }
        Ok(())
    }

    /// An ordinary run follows no more links once the single values that they fill are filled.
    fn has_fetched_enough(&self, repeat: &Step) -> bool {
        let mut is_open = !follows_link(repeat);
        repeat.walk(&mut |step| match step {
            Step::KeepFirst(var, _) => is_open |= self.probe.count(*var) == 0,
            Step::Push(..) | Step::Merge { .. } => is_open = true,
            _ => {}
        });
        !is_open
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
