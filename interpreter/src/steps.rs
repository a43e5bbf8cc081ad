//! Runs steps.
//!
//! The loop is written once, over an [`Observer`]. A plain run's observer is the machine itself, whose
//! hooks are empty, so they compile to nothing.

use std::ops::ControlFlow::{Break, Continue};

use scrapec_compiler::ir::{Expr, Repeat, Search, Step, Var, Variable};
use scrapec_runtime::navigate::search::{enter, next_candidate};
use scrapec_runtime::{Area, Error, Page, TagName, Text, Warning};

use crate::Machine;
use crate::inspect::PlanValue;
use crate::items::{Flow, Sink};
use crate::value::Value;

/// Why a block did not reach its end.
pub(crate) enum Stop {
    Failed,
    DeadLink,
    Error(Box<Error>),
}

type Outcome = Result<(), Stop>;

/// Owns a machine, and is told what it does. A hook may work out expressions and run steps on the machine,
/// as long as it leaves alone the variables that later steps read.
///
/// A search counts as one step: the hooks are not called for the candidates that it tries.
#[allow(unused_variables, reason = "the hooks do nothing by default")]
pub trait Observer<'a, 'c>: Sized {
    /// The machine that runs the steps.
    fn machine(&mut self) -> &mut Machine<'a, 'c>;

    /// A step is about to run.
    #[inline(always)]
    fn before_step(&mut self, step: &'a Step) {}

    /// The step at `index` of a block has run, and has passed or stopped the block.
    #[inline(always)]
    fn after_step(&mut self, block: &'a [Step], index: usize, has_passed: bool) {}

    /// An iteration of a repeat has run in `area`, to its end or to the step at which it failed.
    #[inline(always)]
    fn after_iteration(&mut self, repeat: &'a Repeat, area: Area, failed_at: Option<usize>) {}

    /// One of the items of `over` is about to go into a loop's variable.
    #[inline(always)]
    fn before_item(&mut self, variable: Var, over: &'a Expr, item: &PlanValue<'a>) {}

    /// Runs a loop's body for each item. A hook that worked out `over` again would disturb a lazy sequence,
    /// so all the items are listed first.
    fn for_items(&mut self, variable: Var, over: &'a Expr, body: Sink<'_, Self>) -> Flow {
        self.machine().items(over).into_iter().try_for_each(|item| {
            self.before_item(variable, over, &item);
            self.machine().set(variable, item);
            body(self)
        })
    }

    /// Runs steps, and gives the index of the one that fails, if one does.
    #[inline]
    fn run(&mut self, steps: &'a [Step]) -> Result<Option<usize>, Error> {
        for index in 0..steps.len() {
            match step(self, steps, index) {
                Ok(()) => {}
                Err(Stop::Failed | Stop::DeadLink) => return Ok(Some(index)),
                Err(Stop::Error(error)) => return Err(*error),
            }
        }
        Ok(None)
    }
}

impl<'a, 'c> Observer<'a, 'c> for Machine<'a, 'c> {
    #[inline(always)]
    fn machine(&mut self) -> &mut Machine<'a, 'c> {
        self
    }

    #[inline(always)]
    fn for_items(&mut self, variable: Var, over: &'a Expr, body: Sink<'_, Self>) -> Flow {
        self.for_each(over, variable, body)
    }
}

fn block<'a, 'c>(observer: &mut impl Observer<'a, 'c>, steps: &'a [Step]) -> Outcome {
    for index in 0..steps.len() {
        step(observer, steps, index)?;
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn step<'a, 'c>(observer: &mut impl Observer<'a, 'c>, steps: &'a [Step], index: usize) -> Outcome {
    observer.before_step(&steps[index]);
    let outcome = execute(observer, &steps[index]);
    if !matches!(outcome, Err(Stop::Error(_))) {
        observer.after_step(steps, index, outcome.is_ok());
    }
    outcome
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn execute<'a, 'c>(observer: &mut impl Observer<'a, 'c>, step: &'a Step) -> Outcome {
    let machine = observer.machine();
    match step {
        Step::Let(var, value) | Step::Set(var, value) => machine.evaluate(value, *var),
        Step::Try(var, value) => return machine.attempt(value, *var),
        Step::Run(effect) => return machine.attempt(effect, machine.spare),
        Step::If(condition, steps) if machine.holds(condition) => return block(observer, steps),
        Step::If(..) => {}
        Step::Each { item, over, body, until } => return each(observer, *item, over, body, *until),
        Step::Scan(scan) => machine.scan(scan),
        Step::Lookup(lookup) => machine.look_up(lookup),
        Step::Advance(..) => unreachable!("it stands directly in a repeat, which runs it"),
        Step::Expect(var, value) => {
            machine.evaluate(value, *var);
            if matches!(machine.values[var.0], Value::Null) {
                return Err(machine.missing(*var, Stop::Failed));
            }
        }
        Step::Check(condition) if machine.holds(condition) => {}
        Step::Check(_) => return Err(Stop::Failed),
        Step::Search(search) => return machine.search(search),
        Step::Follow(page, link) => return machine.follow(*page, link),
        Step::Repeat(one) => return repeat(observer, one),
        Step::KeepFirst(var, _) if machine.values[var.0].is_filled() => {}
        Step::KeepFirst(var, value) => machine.evaluate(value, *var),
        Step::Push(list, value) => machine.push(*list, value),
        Step::Merge { rows, path, value } => machine.merge(*rows, path, value),
        Step::Iteration { rows, depth, steps } => return iteration(observer, rows, *depth, steps),
    }
    Ok(())
}

#[inline(never)]
fn repeat<'a, 'c>(observer: &mut impl Observer<'a, 'c>, repeat: &'a Repeat) -> Outcome {
    let filled = &repeat.done_when_filled;
    let mut next: Option<Area> = Some(observer.machine().get(&repeat.over));
    while let Some(area) = next.take()
        && (filled.is_empty() || !filled.iter().all(|var| observer.machine().values[var.0].is_filled()))
    {
        observer.machine().put(repeat.area, area);
        let mut failed_at = None;
        for (index, part) in repeat.body.iter().enumerate() {
            if let Step::Advance(_, area) = part {
                next = Some(observer.machine().get(area));
                continue;
            }
            match step(observer, &repeat.body, index) {
                Ok(()) => continue,
                Err(Stop::DeadLink) => {}
                Err(Stop::Failed) => next = None,
                error => return error,
            }
            failed_at = Some(index);
            break;
        }
        observer.after_iteration(repeat, area, failed_at);
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn each<'a, 'c>(
    observer: &mut impl Observer<'a, 'c>,
    item: Var,
    over: &'a Expr,
    body: &'a [Step],
    until: Option<Var>,
) -> Outcome {
    let mut outcome = Ok(());
    let _ = observer.for_items(item, over, &mut |observer| {
        if let Err(stop) = block(observer, body) {
            outcome = Err(stop);
            return Break(());
        }
        let is_done =
            until.is_some_and(|flag| matches!(observer.machine().values[flag.0], Value::Bool(true)));
        if is_done { Break(()) } else { Continue(()) }
    });
    outcome
}

#[inline(never)]
fn iteration<'a, 'c>(
    observer: &mut impl Observer<'a, 'c>,
    rows: &[Var],
    depth: usize,
    steps: &'a [Step],
) -> Outcome {
    let outer =
        Vec::from_iter(rows.iter().map(|rows| observer.machine().values[rows.0].rows().start_iteration()));
    block(observer, steps)?;
    for (rows, outer) in rows.iter().zip(outer) {
        observer.machine().values[rows.0].rows().end_iteration(outer, depth);
    }
    Ok(())
}

impl<'a> Machine<'a, '_> {
    #[inline]
    pub(crate) fn block(&mut self, steps: &'a [Step]) -> Outcome {
        block(self, steps)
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
        let Variable { constraints, prefilter, .. } = &self.plan[search.element];
        while let Some(element) =
            next_candidate(name, constraints, prefilter.as_ref(), &mut rest, self.page_mut(search.page))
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
}
