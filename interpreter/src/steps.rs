//! Runs steps.

use std::ops::ControlFlow::{Break, Continue};

use scrapec_compiler::ir::{Expr, Repeat, Search, Step, Var, Variable};
use scrapec_runtime::navigate::search::{TagName, enter, next_candidate};
use scrapec_runtime::{Area, Error, Page, Text, Warning};

use crate::Machine;
use crate::value::Value;

/// Why a block did not reach its end.
pub(crate) enum Stop {
    Failed,
    DeadLink,
    Error(Box<Error>),
}

type Outcome = Result<(), Stop>;

impl<'a> Machine<'a, '_> {
    pub(crate) fn block(&mut self, steps: &'a [Step]) -> Outcome {
        for step in steps {
            self.step(step)?;
        }
        Ok(())
    }

    /// Whether a block reached its end.
    #[inline]
    fn passes(&mut self, steps: &'a [Step]) -> Result<bool, Stop> {
        if steps.is_empty() {
            return Ok(true);
        }
        match self.block(steps) {
            Err(Stop::Failed | Stop::DeadLink) => Ok(false),
            other => other.map(|()| true),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, step: &'a Step) -> Outcome {
        match step {
            Step::Let(var, value) | Step::Set(var, value) => self.evaluate(value, *var),
            Step::Try(var, value) => return self.attempt(value, *var),
            Step::Run(effect) => return self.attempt(effect, self.spare),
            Step::If(condition, steps) if self.holds(condition) => return self.block(steps),
            Step::If(..) => {}
            Step::Each { item, over, body, until } => return self.each(*item, over, body, *until),
            Step::Scan(scan) => self.scan(scan),
            Step::Advance(..) => unreachable!("it stands directly in a repeat, which runs it"),
            Step::Expect(var, value) => {
                self.evaluate(value, *var);
                if matches!(self.values[var.0], Value::Null) {
                    return Err(self.missing(*var, Stop::Failed));
                }
            }
            Step::Check(condition) if self.holds(condition) => {}
            Step::Check(_) => return Err(Stop::Failed),
            Step::Search(search) => return self.search(search),
            Step::Follow(page, link) => return self.follow(*page, link),
            Step::Repeat(repeat) => return self.repeat(repeat),
            Step::KeepFirst(var, _) if self.values[var.0].is_filled() => {}
            Step::KeepFirst(var, value) => self.evaluate(value, *var),
            Step::Push(list, value) => self.push(*list, value),
            Step::Merge { rows, path, value } => self.merge(*rows, path, value),
            Step::Iteration { rows, depth, steps } => return self.iteration(rows, *depth, steps),
        }
        Ok(())
    }

    /// Stores a value that may be an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn attempt(&mut self, value: &'a Expr, to: Var) -> Outcome {
        self.evaluate(value, to);
        match &self.values[to.0] {
            Value::Error(error) => Err(Stop::Error(error.clone())),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn search(&mut self, search: &'a Search) -> Outcome {
        let name = TagName { name: search.name, spelling: &search.spelling };
        let mut rest: Area = self.get(&search.within);
        let Variable { constraints, prefilters, .. } = &self.plan[search.element];
        while let Some(element) =
            next_candidate(name, constraints, prefilters, &mut rest, self.page_mut(search.page))
        {
            self.put(search.element, element);
            if !self.passes(&search.tests)? {
                continue;
            }
            let (span, content) = enter(element, &mut rest, self.page_mut(search.page));
            self.put(search.span, span);
            self.put(search.content, content);
            if self.passes(&search.inside)? {
                return Ok(());
            }
        }
        Err(self.missing(search.span, Stop::Failed))
    }

    /// Gives `stop`, and warns of the followed pages that do not match since `var` was not found.
    #[inline]
    fn missing(&mut self, var: Var, stop: Stop) -> Stop {
        for &page in &self.plan[var].required_by {
            let warning = Warning::mismatch(self.page(page));
            self.context.warn(warning);
        }
        stop
    }

    #[inline(never)]
    fn follow(&mut self, var: Var, link: &'a Expr) -> Outcome {
        let link: Text<'a> = self.get(link);
        let page = Page::follow(&link, self.plan.reading, self.context)
            .map_err(|error| Stop::Error(Box::new(error)))?;
        let page = page.ok_or_else(|| self.missing(var, Stop::DeadLink))?;
        self.put(var, page);
        Ok(())
    }

    #[inline(never)]
    fn repeat(&mut self, repeat: &'a Repeat) -> Outcome {
        let (mut next, filled): (Option<Area>, _) = (Some(self.get(&repeat.over)), &repeat.done_when_filled);
        while let Some(area) = next.take()
            && (filled.is_empty() || !filled.iter().all(|var| self.values[var.0].is_filled()))
        {
            self.put(repeat.area, area);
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each(&mut self, item: Var, over: &'a Expr, body: &'a [Step], until: Option<Var>) -> Outcome {
        let mut outcome = Ok(());
        let _ = self.for_each(over, item, &mut |machine| {
            if let Err(stop) = machine.block(body) {
                outcome = Err(stop);
                return Break(());
            }
            let is_done = until.is_some_and(|flag| matches!(machine.values[flag.0], Value::Bool(true)));
            if is_done { Break(()) } else { Continue(()) }
        });
        outcome
    }

    #[inline(never)]
    fn push(&mut self, list: Var, value: &'a Expr) {
        if let Expr::Record(record, values) = value {
            let (record, fields) = (&self.plan[*record], self.fields(values));
            return self.values[list.0].list().push(Value::Record(record, fields));
        }
        let value = self.get(value);
        self.values[list.0].list().push(value);
    }

    #[inline(never)]
    fn merge(&mut self, rows: Var, path: &[usize], value: &'a Expr) {
        let (plan, value) = (self.plan, self.get::<Value<'a>>(value));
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

    #[inline(never)]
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
