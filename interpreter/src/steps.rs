//! Runs steps.

use std::ops::ControlFlow::{Break, Continue};

use scrapec_compiler::ir::{Expr, Repeat, Scan, Search, Step, Var, Variable};
use scrapec_runtime::search::{TagName, enter, next_candidate};
use scrapec_runtime::select::{elements_named, outermost};
use scrapec_runtime::{Area, Error, Nodes, Page, Text};

use crate::Machine;
use crate::value::{Value, mistyped};

/// Why a block did not reach its end.
pub(crate) enum Stop {
    Failed,
    DeadLink,
    Error(Box<Error>),
}

type Outcome = Result<(), Stop>;

impl<'a> Machine<'a, '_> {
    pub(crate) fn block(&mut self, steps: &'a [Step]) -> Outcome {
        steps.iter().try_for_each(|step| self.step(step))
    }

    /// Whether a block reached its end.
    #[inline]
    fn passes(&mut self, steps: &'a [Step]) -> Result<bool, Stop> {
        match self.block(steps) {
            Err(Stop::Failed | Stop::DeadLink) => Ok(false),
            other => other.map(|()| true),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, step: &'a Step) -> Outcome {
        match step {
            Step::Let(var, value) | Step::Set(var, value) => self.values[var.0] = self.expr(value),
            Step::Try(var, value) => match self.expr(value) {
                Value::Error(error) => return Err(Stop::Error(error)),
                value => self.values[var.0] = value,
            },
            Step::Run(effect) => {
                if let Value::Error(error) = self.expr(effect) {
                    return Err(Stop::Error(error));
                }
            }
            Step::If(condition, steps) if self.get(condition) => return self.block(steps),
            Step::If(..) => {}
            Step::Each { item, over, body, until } => return self.each(*item, over, body, *until),
            Step::Scan(scan) => self.scan(scan),
            Step::Advance(..) => unreachable!("it stands directly in a repeat, which runs it"),
            Step::Expect(var, value) => match self.expr(value) {
                Value::Null => return Err(Stop::Failed),
                value => self.values[var.0] = value,
            },
            Step::Check(condition) => return self.get::<bool>(condition).then_some(()).ok_or(Stop::Failed),
            Step::Search(search) => return self.search(search),
            Step::Follow(page, link) => return self.follow(*page, link),
            Step::Repeat(repeat) => return self.repeat(repeat),
            Step::KeepFirst(var, _) if self.values[var.0].is_filled() => {}
            Step::KeepFirst(var, value) => self.values[var.0] = self.expr(value),
            Step::Push(list, value) => {
                let value = self.expr(value);
                let Value::List(items) = &mut self.values[list.0] else { mistyped() };
                items.push(value);
            }
            Step::Merge { rows, path, value } => self.merge(*rows, path, value),
            Step::Iteration { rows, depth, steps } => return self.iteration(rows, *depth, steps),
        }
        Ok(())
    }

    fn search(&mut self, search: &'a Search) -> Outcome {
        let name = TagName { name: search.name, spelling: &search.spelling };
        let mut rest: Area = self.get(&search.within);
        let Variable { clues, signs, .. } = &self.plan[search.element];
        while let Some(element) = next_candidate(name, clues, signs, &mut rest, self.page_mut(search.page)) {
            self.values[search.element.0] = element.into();
            if !self.passes(&search.tests)? {
                continue;
            }
            let (span, content) = enter(element, &mut rest, self.page_mut(search.page));
            self.values[search.span.0] = span.into();
            self.values[search.content.0] = content.into();
            if self.passes(&search.inside)? {
                return Ok(());
            }
        }
        Err(Stop::Failed)
    }

    #[inline(never)]
    fn follow(&mut self, var: Var, link: &'a Expr) -> Outcome {
        let link: Text<'a> = self.get(link);
        let page = Page::follow(&link, self.plan.reading, self.context)
            .map_err(|error| Stop::Error(Box::new(error)))?;
        self.values[var.0] = page.ok_or(Stop::DeadLink)?.into();
        Ok(())
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Outcome {
        let (mut next, filled): (Option<Area>, _) = (Some(self.get(&repeat.over)), &repeat.done_when_filled);
        while let Some(area) = next.take()
            && (filled.is_empty() || !filled.iter().all(|var| self.values[var.0].is_filled()))
        {
            self.values[repeat.area.0] = area.into();
            for step in &repeat.body {
                if let Step::Advance(_, area) = step {
                    next = Some(self.get(area));
                    continue;
                }
                match self.step(step) {
                    Ok(()) => {}
                    Err(Stop::DeadLink) => break,
                    Err(Stop::Failed) => return Ok(()),
                    error => return error,
                }
            }
        }
        Ok(())
    }

    fn each(&mut self, item: Var, over: &'a Expr, body: &'a [Step], until: Option<Var>) -> Outcome {
        let mut outcome = Ok(());
        let _ = self.for_each(over, &mut |machine, value| {
            machine.values[item.0] = value;
            outcome = machine.block(body);
            let is_done = until.is_some_and(|flag| matches!(machine.values[flag.0], Value::Bool(true)));
            if outcome.is_ok() && !is_done { Continue(()) } else { Break(()) }
        });
        outcome
    }

    fn scan(&mut self, scan: &'a Scan) {
        if self.sift(scan) {
            return;
        }
        let (page, roots) = (self.page(scan.page).clone(), self.all::<Nodes, _>(&scan.roots));
        let mut lists = vec![Vec::new(); scan.arms.len()];
        let mut unfinished = scan.arms.len();
        let elements = outermost(roots, &page).flat_map(|root| elements_named(root, &scan.names, &page));
        let _ = { elements }.try_for_each(|(element, _)| {
            self.values[scan.element.0] = element.into();
            for (arm, list) in scan.arms.iter().zip(&mut lists) {
                if arm.limit != Some(list.len()) && self.get(&arm.test) {
                    list.push(Value::Node(element));
                    unfinished -= usize::from(arm.limit == Some(list.len()));
                }
            }
            if unfinished == 0 { Break(()) } else { Continue(()) }
        });
        for (arm, list) in scan.arms.iter().zip(lists) {
            self.values[arm.list.0] = Value::List(list);
        }
    }

    fn merge(&mut self, rows: Var, path: &[usize], value: &'a Expr) {
        let (plan, value) = (self.plan, self.expr(value));
        let (mut place, mut ty) = (&mut self.values[rows.0], &plan[rows].ty);
        for &index in path {
            let is_taken =
                |row: &Value<'a>| matches!(row, Value::Record(_, fields) if fields[index].is_filled());
            place = place.rows().row(is_taken, || Value::empty(&ty.clone().item(), plan)).field(index);
            ty = &plan.fields(ty)[index].ty;
        }
        match place {
            Value::List(items) => items.push(value),
            single => *single = value,
        }
    }

    fn iteration(&mut self, rows: &[Var], depth: usize, steps: &'a [Step]) -> Outcome {
        let outer: Vec<usize> =
            rows.iter().map(|rows| self.values[rows.0].rows().start_iteration()).collect();
        self.block(steps)?;
        rows.iter()
            .zip(outer)
            .for_each(|(rows, outer)| self.values[rows.0].rows().end_iteration(outer, depth));
        Ok(())
    }
}
