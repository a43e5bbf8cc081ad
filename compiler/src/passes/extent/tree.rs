//! Examines the steps of a part that selects from a tree of markup.

use std::collections::HashMap;

use scrapec_runtime::stream::{Cutting, Reach, Role};

use super::hooks::{ExprHook, Hooks, StepHook, address};
use super::places::{Item, Place, Set};
use super::slice::{NOT_IN_ONE_LOOP, Slice, is_input};
use super::{Finding, Obstacle};
use crate::ir::{Expr, Form, Function, Step, Type, Var};

/// Each choice has a bit of an integer.
const MOST_CHOICES: u32 = 63;

pub(super) fn examine(slice: &Slice<'_>) -> Result<Finding, Obstacle> {
    let (mut finding, grouping) = slice.with_record_loop(|record_loop| {
        let reach = Reach { can_settle: true, ..Reach::default() };
        let (places, hooks) = (HashMap::new(), Hooks::default());
        let mut examiner = Examiner {
            slice,
            record_loop,
            page: None,
            copies: Vec::new(),
            places,
            depth: 0,
            is_in_record: false,
            reach,
            hooks,
        };
        examiner.block(&slice.plan.steps, None)?;
        examiner.read(slice.value)?;
        let Examiner { mut reach, hooks, page, .. } = examiner;
        // Any later tag can add to the root's attributes.
        reach.can_settle &= !reach.reads_root_attributes && !reach.reads_base;
        let cutting = if page.is_some() { Cutting::Tree } else { Cutting::Never };
        Ok(Finding { cutting, reach, hooks, ..Finding::default() })
    })?;
    finding.grouping = grouping;
    Ok(finding)
}

pub(super) struct Examiner<'s> {
    pub slice: &'s Slice<'s>,
    /// The item of the loop whose nodes are the records.
    record_loop: Option<Var>,
    /// The page of the input. Other pages are made from values, and are no concern.
    pub page: Option<Var>,
    /// Its copies that lack some elements of a record. Their other nodes lie where the page's do.
    pub copies: Vec<Var>,
    pub places: HashMap<Var, Place>,
    /// How many loops and tests are around.
    pub depth: usize,
    is_in_record: bool,
    pub reach: Reach,
    pub hooks: Hooks,
}

impl Examiner<'_> {
    pub fn is_input_page(&self, page: Var) -> bool {
        Some(page) == self.page || self.copies.contains(&page)
    }

    pub fn note(&mut self, at: usize, role: Role) {
        self.hooks
            .on_expr(at, ExprHook::Note { role, parts: self.slice.part, page: self.page.unwrap_or(Var(0)) });
    }

    /// Reports the one node that `chosen` gives, which no later input can replace.
    pub fn choose(&mut self, chosen: &Expr, is_named: bool) -> Result<Place, Obstacle> {
        if self.reach.choices == MOST_CHOICES {
            return Err("it picks too many nodes by their position");
        }
        self.note(address(chosen), Role::Chosen(self.reach.choices as u8));
        self.reach.choices += 1;
        Ok(Place::Set(Set { is_choice: true, is_bounded: true, is_named, ..Set::SINGLE }))
    }

    /// `parent` is the item of the loop around the steps, on the way down to the records.
    fn block(&mut self, steps: &[Step], parent: Option<Var>) -> Result<(), Obstacle> {
        steps.iter().filter(|step| self.slice.needs(step)).try_for_each(|step| self.step(step, parent))
    }

    fn step(&mut self, step: &Step, parent: Option<Var>) -> Result<(), Obstacle> {
        match step {
            Step::Try(page, Expr::Open(open)) if open.form != Form::StrictJson && is_input(&open.text) => {
                self.page = Some(*page);
                // An end tag anywhere decides whether an element has content.
                self.reach.can_settle &= !matches!(open.form, Form::LiteralMarkup(_));
            }
            Step::Let(copy, Expr::Call { function: Function::Without, arguments, page: Some(page) })
                if self.is_in_record && self.is_input_page(*page) =>
            {
                self.read(&arguments[0])?;
                self.copies.push(*copy);
            }
            Step::Let(var, value) | Step::Try(var, value) | Step::Set(var, value) => {
                let place = match (self.place(value)?, self.places.get(var)) {
                    (Place::Item(_), _) if self.slice.plan[*var].ty.clone().item() != Type::Node => {
                        Place::Value
                    }
                    (place @ Place::Item(_), _) if !is_one_node(value) => self.force(value, place)?,
                    // Of a variable that can hold nodes from several places, only start tags are sure.
                    (place, Some(&earlier)) if earlier != Place::Value && earlier != place => Place::Above,
                    (place, _) => place,
                };
                self.places.insert(*var, place);
            }
            Step::KeepFirst(var, node) if self.slice.picks_start(step) => {
                let Place::Item(item) = self.place(node)? else { return Err(NOT_IN_ONE_LOOP) };
                let start = self.choose(node, item.is_named)?;
                self.places.insert(*var, start);
            }
            Step::Each { item, over, body, .. } => {
                self.depth += 1;
                let leads_down =
                    !self.is_in_record && (self.slice.adds_records(step) || self.slice.picks_start(step));
                if leads_down {
                    self.descend(step, *item, over, body, parent)?;
                } else {
                    let place = self.read(over)?;
                    self.places.insert(*item, place);
                    self.block(body, parent)?;
                }
                self.depth -= 1;
            }
            other => {
                other.exprs().into_iter().try_for_each(|expr| self.read(expr).map(drop))?;
                other.blocks().into_iter().try_for_each(|block| self.block(block, parent))?;
            }
        }
        Ok(())
    }

    /// Examines a loop that leads to the records, or is over them.
    fn descend(
        &mut self,
        step: &Step,
        item: Var,
        over: &Expr,
        body: &[Step],
        parent: Option<Var>,
    ) -> Result<(), Obstacle> {
        let starts_at_parent =
            |var: Var| Some(var) == parent || self.slice.plan[var].ty.clone().item() != Type::Node;
        let is_nested = parent.is_some() && over.free_vars().into_iter().all(starts_at_parent);
        self.depth -= 1;
        let place = self.place(over);
        self.depth += 1;
        // Records must come in the order of the document, as a stream remembers only how far it has given them.
        match place? {
            Place::Set(set) if parent.is_none() && set.is_ordered => {
                self.reach.can_settle &= set.is_bounded || self.slice.picks_start(step);
            }
            Place::Item(_) if is_nested => {}
            Place::Value => return Err("its items are parts of some text, and not nodes of the document"),
            _ => return Err(NOT_IN_ONE_LOOP),
        }
        self.places.insert(item, Place::Item(Item::new(Role::Tested, false)));
        if Some(item) != self.record_loop {
            return self.block(body, Some(item));
        }
        let (guarded, body) = match body {
            [branch @ Step::If(test, body)] => self.read(test).map(|_| (branch, &body[..]))?,
            _ => (step, body),
        };
        let is_due = Function::IsDue.on(self.page.unwrap_or(Var(0)), [item.into(), self.slice.part.into()]);
        self.hooks.on_step(guarded, StepHook::Guard(is_due));
        // The guard lets only a complete record through. The elements around it may still be open.
        self.places
            .values_mut()
            .filter(|place| matches!(place, Place::Item(_)))
            .for_each(|place| *place = Place::Above);
        self.places.insert(item, Place::Inside(0));
        self.is_in_record = true;
        self.block(body, None)?;
        self.is_in_record = false;
        Ok(())
    }
}

/// Whether an expression only gives a variable's node another name.
pub(super) fn is_one_node(expr: &Expr) -> bool {
    match expr {
        Expr::Nth(parts) => is_one_node(&parts[0]),
        other => matches!(other, Expr::Var(_)),
    }
}
