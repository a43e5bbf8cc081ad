//! Examines the parts of a plan that searches for anchors in source order, and stores what lies between.

use scrapec_runtime::stream::{Cutting, Reach, Role};

use super::hooks::{ExprHook, Hooks, StepHook, address, note, note_area};
use super::slice::{Slice, any_in, areas_read, fields_that_warn, written_by};
use super::stand_in::{span_of, trail};
use super::{Finding, Obstacle};
use crate::ir::{Expr, Function, Plan, Reads, Repeat, Step, Type, Var};

/// A stretch of an area between two anchors, or an anchor and an end.
#[derive(Clone, Copy, PartialEq)]
struct Gap {
    area: Var,
    previous: Option<Var>,
    next: Option<Var>,
}

struct Examiner<'p> {
    plan: &'p Plan,
    page: Var,
    whole: Var,
}

/// Gives each part's finding, and the places of the warnings that are about no streamed record.
pub(super) fn examine(plan: &Plan, slices: &[Slice<'_>]) -> (Vec<Result<Finding, Obstacle>>, Vec<String>) {
    let follows = plan.steps.iter().any(|step| any_in(step, |step| matches!(step, Step::Follow(..))));
    let (&[Step::Try(page, _), Step::Let(whole, _), ..], false) = (&plan.steps[..], follows) else {
        return (
            slices.iter().map(|_| Err("it follows links, which must be fetched only once")).collect(),
            Vec::new(),
        );
    };
    let examiner = Examiner { plan, page, whole };
    let mut findings: Vec<Finding> = slices.iter().map(|slice| examiner.part(slice)).collect();

    let mut streamed: Vec<&Step> = Vec::new();
    for step in &plan.steps {
        let Step::Repeat(repeat) = step else { continue };
        let is_fed = |index: &usize| {
            slices[*index].list.is_some()
                && findings[*index].obstacle.is_none()
                && stores_into(step, &slices[*index])
        };
        let lists: Vec<usize> = (0..slices.len()).filter(is_fed).collect();
        if let Some(&first) = lists.first() {
            examiner.guard(
                repeat,
                lists.iter().map(|&index| slices[index].part).sum(),
                &mut findings[first].hooks,
            );
            streamed.push(step);
        }
    }
    for (slice, finding) in slices.iter().zip(&mut findings).filter(|(slice, _)| slice.list.is_none()) {
        let is_cut = |store: &Step| {
            gaps(store).iter().any(|gap| streamed.iter().any(|repeat| gaps(repeat).contains(gap)))
        };
        finding.obstacle = examiner
            .stores(slice)
            .into_iter()
            .any(is_cut)
            .then_some("it is taken from the same stretch as a list's records");
    }
    let others = plan.steps.iter().filter(|step| !streamed.iter().any(|repeat| std::ptr::eq(*repeat, *step)));
    (findings.into_iter().map(Ok).collect(), fields_that_warn(others))
}

impl<'p> Examiner<'p> {
    /// The outermost steps that store into a part.
    fn stores(&self, slice: &Slice<'_>) -> Vec<&'p Step> {
        self.plan.steps.iter().filter(|step| stores_into(step, slice)).collect()
    }

    fn part(&self, slice: &Slice<'_>) -> Finding {
        let mut reach = Reach { can_settle: true, ..Reach::default() };
        self.plan.walk_exprs(&mut |expr| reach.reads_base |= matches!(expr.reads(), Some((_, Reads::Base))));
        let mut finding = Finding { cutting: Cutting::Sequence, reach, ..Finding::default() };
        for store in self.stores(slice) {
            let can_stop = slice.list.is_none() && matches!(store, Step::Repeat(_));
            finding.reach.can_settle &=
                can_stop || gaps(store).iter().all(|gap| gap.area != self.whole || gap.next.is_some());
            self.report_reads(store, slice, &mut finding.hooks);
        }
        if slice.list.is_some() {
            finding.obstacle = self.list(slice, &mut finding).err();
        }
        finding
    }

    /// Has the matcher report the areas that a store depends on.
    fn report_reads(&self, store: &Step, slice: &Slice<'_>, hooks: &mut Hooks) {
        let report = |area: &Expr| Step::Run(note_area(area.clone(), Role::Read, slice.part, self.page));
        if slice.list.is_some() || store.blocks().is_empty() {
            return areas(store)
                .into_iter()
                .for_each(|area| hooks.on_step(store, StepHook::Before(report(area))));
        }
        let inner = store.blocks().into_iter().flatten().filter(|step| stores_into(step, slice));
        inner.for_each(|step| self.report_reads(step, slice, hooks));
        // A single value keeps the first that it gets.
        if let (Step::Repeat(repeat), Some(&value)) = (store, slice.value.free_vars().first()) {
            hooks.on_step(
                store,
                StepHook::After(Step::If(!Expr::from(value).exists(), vec![report(&repeat.over)])),
            );
        }
    }

    /// Proves that the records of a window are those of the document, or says why they may not be.
    fn list(&self, slice: &Slice<'_>, finding: &mut Finding) -> Result<(), Obstacle> {
        let (repeat, gap) = match self.stores(slice)[..] {
            [Step::Repeat(repeat)] if repeat.advances() => (repeat, Gap::of(&repeat.over)),
            _ => return Err("its items do not all come from one repeat"),
        };
        if slice.list.is_some_and(|list| matches!(self.plan[list].ty, Type::Rows { depth: 0, .. })) {
            return Err("an iteration can add to the record before it");
        }
        // Such a capture would run to the end of the window, where the document goes on.
        if own_gaps(repeat).iter().any(|gap| gap.next.is_none()) {
            return Err("no tag or text bounds the last capture of an iteration");
        }
        let trail = gap.and_then(|gap| trail(&self.plan.steps, self.whole, gap.area, gap.next));
        let trail = trail.unwrap_or(Err("its repeat is in an attribute"))?;
        // The stand-in can end a real candidate that would have matched.
        if let Some(anchor @ Step::Search(search)) = trail.anchors.first().copied() {
            let report = Step::Run(note(search.element, Role::Tested, slice.part, self.page));
            finding.hooks.on_step(anchor, StepHook::Inside(report));
        }
        for (anchor, span) in trail.anchors.into_iter().filter_map(|anchor| Some((anchor, span_of(anchor)?)))
        {
            let report = Step::Run(note_area(span.into(), Role::Read, slice.part, self.page));
            finding.hooks.on_step(anchor, StepHook::After(report));
        }
        finding.reach.stand_in = trail.stand_in;
        let is_own_store = |step: &&Step| !matches!(step, Step::Repeat(_)) && stores_into(step, slice);
        finding.grouping =
            (!own_steps(repeat).iter().any(is_own_store)).then_some("its repeat is inside another");
        Ok(())
    }

    /// Makes a repeat go on where the last window left off, and stop at an iteration that is not complete.
    fn guard(&self, repeat: &Repeat, parts: i64, hooks: &mut Hooks) {
        let (page, report) = (self.page, |area: Expr, role| note_area(area, role, parts, self.page));
        hooks.on_expr(address(&repeat.over), ExprHook::Resume { parts, page });
        let reads_from_start = own_gaps(repeat).iter().any(|gap| gap.previous.is_none());
        for (index, step) in repeat.body.iter().enumerate() {
            match step {
                Step::Search(search) => hooks.on_step(
                    step,
                    StepHook::Inside(Step::Run(note(search.element, Role::Candidate, parts, page))),
                ),
                Step::Advance(_, rest) => {
                    hooks.on_step(step, StepHook::Before(Step::Check(report(rest.clone(), Role::Left))))
                }
                _ => {}
            }
            match span_of(step).filter(|_| index == 0) {
                Some(_) if reads_from_start => {
                    hooks.on_step(step, StepHook::Before(Step::Run(report(repeat.area.into(), Role::Begun))))
                }
                Some(span) => {
                    hooks.on_step(step, StepHook::After(Step::Run(report(span.into(), Role::Begun))))
                }
                None => {}
            }
        }
    }
}

impl Gap {
    fn of(area: &Expr) -> Option<Gap> {
        let Expr::Call { function, arguments, .. } = area else {
            return if let Expr::Var(area) = area {
                Some(Gap { area: *area, previous: None, next: None })
            } else {
                None
            };
        };
        let [inner, Expr::Var(anchor)] = &arguments[..] else { return None };
        let gap = Gap::of(inner)?;
        Some(if *function == Function::After {
            Gap { previous: Some(*anchor), ..gap }
        } else {
            Gap { next: Some(*anchor), ..gap }
        })
    }
}

fn stores_into(step: &Step, slice: &Slice<'_>) -> bool {
    let is_value = |var: Var| slice.reads(var) && !matches!(slice.plan[var].ty, Type::Area | Type::Page);
    any_in(step, |step| {
        !matches!(step, Step::Let(_, Expr::Empty(_))) && written_by(step).is_some_and(is_value)
    })
}

/// The areas that a capture or a repeat reads.
fn areas(store: &Step) -> Vec<&Expr> {
    match store {
        Step::Repeat(repeat) => vec![&repeat.over],
        other => areas_read(other),
    }
}

fn gaps(store: &Step) -> Vec<Gap> {
    areas(store).into_iter().filter_map(Gap::of).collect()
}

/// The steps of an iteration that are in no inner repeat.
fn own_steps(repeat: &Repeat) -> Vec<&Step> {
    let mut own = Vec::new();
    for step in &repeat.body {
        match step {
            Step::Iteration { steps, .. } => own.extend(steps),
            other => own.push(other),
        }
    }
    own
}

/// The gaps that an iteration reads outside its anchors.
fn own_gaps(repeat: &Repeat) -> Vec<Gap> {
    own_steps(repeat).into_iter().flat_map(gaps).filter(|gap| gap.area == repeat.area).collect()
}
