//! Lowers sequences to steps.
//!
//! All the anchors of a sequence are found, and its links followed, before anything is stored. So a
//! failed candidate has captured nothing, and no step ever has to be undone.

use scrapec_runtime::{Name, Reading};

use super::ast::{Attribute, Filter, Id, Item, Special, Tag};
use super::shape::Member;
use super::storage::{self, Storage, Target};
use super::value::filtered;
use crate::ir::{AttributeStyle, Expr, Form, Function, Part, Plan, Repeat, Search, Step, Type, Var};

pub(super) fn plan(items: &[Item], members: &[Member]) -> Plan {
    let mut plan =
        Plan::new(Reading { spaced_tags: true, references_in_raw_text: true, ..Reading::default() });
    let storage = storage::lay_out(members, &mut plan);
    let mut lowering = Lowering { plan, storage, depth: 0 };
    let page = lowering.plan.variable("page", Type::Page);
    let mut phases = Phases::default();
    phases.follows.push(Step::Try(page, Expr::open(Plan::INPUT, Form::Markup)));
    lowering.page(items, page, &mut phases);
    let stores = lowering.framed(None, phases.stores);
    Plan { steps: [phases.follows, stores].concat(), ..lowering.plan }
}

/// The steps of a sequence, in the order in which they run.
#[derive(Default)]
struct Phases {
    anchors: Vec<Step>,
    follows: Vec<Step>,
    stores: Vec<Step>,
}

struct Lowering {
    plan: Plan,
    storage: Storage,
    /// How many repeats are around what is being lowered.
    depth: usize,
}

/// The part of `area` that lies between two things found in it.
fn between(area: Var, previous: Option<Var>, next: Option<Var>) -> Expr {
    let rest = previous.map_or(area.into(), |found| Function::After.of([area.into(), found.into()]));
    match next {
        Some(found) => Function::Before.of([rest, found.into()]),
        None => rest,
    }
}

fn follows_link(step: &Step) -> bool {
    matches!(step, Step::Follow(..)) || step.blocks().into_iter().flatten().any(follows_link)
}

impl Lowering {
    /// Matches a sequence in a whole page. That is part of following its link.
    fn page(&mut self, items: &[Item], page: Var, outer: &mut Phases) {
        let area = self.plan.bind("whole", Function::Whole.on(page, []), &mut outer.follows);
        let phases = self.sequence(items, area, page, false);
        outer.follows.extend(phases.anchors.into_iter().chain(phases.follows));
        outer.stores.extend(phases.stores);
    }

    /// Matches a sequence in an area. If it `is_iteration`, it also says where the next one starts.
    fn sequence(&mut self, items: &[Item], area: Var, page: Var, is_iteration: bool) -> Phases {
        let spans = self.spans(items);
        let mut phases = Phases::default();
        let advance = |last: Option<Var>| {
            last.filter(|_| is_iteration).map(|last| Step::Advance(area, between(area, Some(last), None)))
        };
        // Links in attributes wait for the last anchor, so that a dead one skips the whole iteration,
        // unless a later link would overtake them.
        let mut waiting = Vec::new();
        let mut previous = None;
        for (index, item) in items.iter().enumerate() {
            let rest = between(area, previous, None);
            match (item, spans[index]) {
                (Item::Words(words, _), Some(span)) => {
                    phases.anchors.push(Step::Expect(
                        span,
                        Function::FindWords.on(page, [words.as_str().into(), rest]),
                    ));
                }
                (Item::Tag(tag), Some(span)) => {
                    let Phases { anchors, follows, stores } = self.tag(tag, rest, span, page);
                    if !waiting.is_empty() && anchors.iter().any(follows_link) {
                        phases.anchors.extend(advance(previous).into_iter().chain(waiting.drain(..)));
                    }
                    phases.anchors.extend(anchors);
                    waiting.extend(follows);
                    phases.stores.extend(stores);
                }
                _ => self.gap(item, area, previous, &spans[index..], page, &mut phases),
            }
            previous = spans[index].or(previous);
        }
        phases.anchors.extend(advance(previous).into_iter().chain(waiting));
        phases
    }

    /// A variable for the place of each anchor.
    fn spans(&mut self, items: &[Item]) -> Vec<Option<Var>> {
        let found = |item: &Item| {
            let (Item::Words(_, written) | Item::Tag(Tag { span: written, .. })) = item else { return None };
            let found = self.plan.variable("found", Type::Area);
            self.plan.place_one(found, written.clone());
            Some(found)
        };
        items.iter().map(found).collect()
    }

    fn tag(&mut self, tag: &Tag, within: Expr, span: Var, page: Var) -> Phases {
        let (mut phases, since) = (Phases::default(), self.plan.now());
        let element = self.plan.variable(&tag.name, Type::Node);
        let mut tests = Vec::new();
        for attribute in &tag.attributes {
            self.attribute(attribute, element, page, &mut tests, &mut phases);
        }
        let content = self.plan.variable("content", Type::Area);
        let Phases { anchors, follows, stores } = self.sequence(&tag.content, content, page, false);
        self.plan.place(since, tag.span.clone());
        let (spelling, name) = (tag.name.clone(), Name::of(tag.name.as_bytes()));
        let inside = [anchors, follows].concat();
        let search = Search { page, within, spelling, name, element, tests, span, content, inside };
        phases.anchors.push(Step::Search(Box::new(search)));
        phases.stores.extend(stores);
        phases
    }

    /// Leftmost with greedy gaps: words that start the value take their first place, and all the
    /// others, from right to left, their last.
    fn attribute(
        &mut self,
        attribute: &Attribute,
        element: Var,
        page: Var,
        tests: &mut Vec<Step>,
        phases: &mut Phases,
    ) {
        let value = self.plan.variable(&attribute.name, Type::Area);
        self.plan.place_one(value, attribute.span.clone());
        tests.push(Step::Expect(
            value,
            Expr::read(
                element,
                Part::Attribute(attribute.name.as_str().into(), AttributeStyle::Source),
                page,
            ),
        ));
        let (items, spans) = (&attribute.value, self.spans(&attribute.value));
        let (first, mut next) = (spans.first().copied().flatten(), None);
        let leftmost_first = first.map(|_| 0).into_iter().chain((1..items.len()).rev());
        for index in leftmost_first {
            let (Item::Words(words, _), Some(span)) = (&items[index], spans[index]) else { continue };
            let (function, area) = match (index == 0, index + 1 == items.len()) {
                (true, true) => (Function::WholeWords, value.into()),
                (true, false) => (Function::FirstAtWordStart, value.into()),
                (false, true) => (Function::LastAtWordEnd, between(value, first, next.replace(span))),
                (false, false) => (Function::LastWords, between(value, first, next.replace(span))),
            };
            tests.push(Step::Expect(span, function.on(page, [words.as_str().into(), area])));
        }
        let mut previous = None;
        for (index, item) in items.iter().enumerate() {
            self.gap(item, value, previous, &spans[index..], page, phases);
            previous = spans[index].or(previous);
        }
    }

    /// Lowers `item` if it is a special, which gets the area between the anchors on its two sides.
    fn gap(
        &mut self,
        item: &Item,
        area: Var,
        previous: Option<Var>,
        later: &[Option<Var>],
        page: Var,
        phases: &mut Phases,
    ) {
        let Item::Special(special) = item else { return };
        let area = between(area, previous, later.iter().flatten().next().copied());
        match special {
            Special::Capture(capture) => {
                let value = filtered(&capture.filters, &capture.name(capture.path.len()), &area, page);
                let target = self.storage.targets.remove(&capture.id());
                if let Some(Target::Let(var) | Target::KeepFirst(var) | Target::Push(var)) = target {
                    self.plan.place_one(var, capture.span.clone());
                }
                phases.stores.extend(target.map(|target| match target {
                    Target::Let(var) => Step::Let(var, value),
                    Target::KeepFirst(var) => Step::KeepFirst(var, value),
                    Target::Push(var) => Step::Push(var, value),
                    Target::Merge(rows, path) => Step::Merge { rows, path, value },
                }));
            }
            Special::Repeat { id, body } => phases.stores.push(self.repeat(*id, body, area, page)),
            Special::Follow { filters, body } => {
                let resolves = (filters.last() != Some(&Filter::Abs)).then_some(Filter::Abs);
                let link =
                    filtered(&Vec::from_iter(filters.iter().copied().chain(resolves)), "", &area, page);
                let followed = self.plan.variable("page", Type::Page);
                phases.follows.push(Step::Follow(followed, link));
                let first = phases.follows.len();
                self.page(body, followed, phases);
                for found in phases.follows[first..].iter().filter_map(Step::finds) {
                    self.plan.variables[found.0].required_by.push(followed);
                }
            }
        }
    }

    fn repeat(&mut self, id: Id, items: &[Item], over: Expr, page: Var) -> Step {
        let area = self.plan.variable("area", Type::Area);
        self.plan.place_one(area, id..id + "{*".len());
        self.depth += 1;
        let Phases { anchors, follows, stores } = self.sequence(items, area, page, true);
        let body = [anchors, follows, self.framed(Some(id), stores)].concat();
        self.depth -= 1;
        Step::Repeat(Box::new(Repeat { over, area, body, done_when_filled: Vec::new() }))
    }

    /// Surrounds the stores of the pattern or of an iteration with what its records need.
    fn framed(&mut self, repeat: Option<Id>, stores: Vec<Step>) -> Vec<Step> {
        let frame = self.storage.frames.remove(&repeat).unwrap_or_default();
        let steps = [frame.before, stores, frame.after].concat();
        if frame.rows.is_empty() {
            steps
        } else {
            vec![Step::Iteration { rows: frame.rows, depth: self.depth, steps }]
        }
    }
}
