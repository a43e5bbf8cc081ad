//! The steps that one part of the result depends on.

use std::collections::HashSet;

use super::{Leaf, Obstacle};
use crate::ir::{Expr, Form, Function, Parameter, Plan, Reads, Step, Type, Var};

pub(super) const READS_ALL_TEXT: Obstacle = "the document's text is read as a whole";
pub(super) const NOT_IN_ONE_LOOP: Obstacle = "its items are not found in one pass, in the document's order";

pub(super) struct Slice<'p> {
    pub plan: &'p Plan,
    /// Its bit among the parts.
    pub part: i64,
    pub value: &'p Expr,
    /// For a list, the variable that collects it.
    pub list: Option<Var>,
    vars: HashSet<Var>,
}

/// A loop around every step that adds to a list.
#[derive(Clone, Copy)]
pub(super) struct Loop<'p> {
    pub item: Var,
    pub over: &'p Expr,
}

pub(super) fn is_input(expr: &Expr) -> bool {
    matches!(expr, Expr::Var(Plan::INPUT) | Expr::Take(Plan::INPUT))
}

/// The variable that a step itself binds or changes.
pub(super) fn written_by(step: &Step) -> Option<Var> {
    match step {
        Step::Let(var, _) | Step::Try(var, _) | Step::Set(var, _) | Step::KeepFirst(var, _) => Some(*var),
        Step::Push(var, _) | Step::Merge { rows: var, .. } => Some(*var),
        _ => None,
    }
}

/// Whether `test` holds for a step or one inside it.
pub(super) fn any_in(step: &Step, test: impl Fn(&Step) -> bool) -> bool {
    let mut found = false;
    step.walk(&mut |step| found |= test(step));
    found
}

/// The areas whose content a step itself reads, in a plan that searches in source order.
pub(super) fn areas_read(step: &Step) -> Vec<&Expr> {
    let mut areas = Vec::new();
    for expr in step.exprs() {
        expr.walk(&mut |expr| {
            if let (Expr::Read(read), Some((_, Reads::Content))) = (expr, expr.reads()) {
                areas.push(&read.node);
            }
        });
    }
    areas
}

/// The fields that some steps can warn about.
pub(super) fn fields_that_warn<'s>(steps: impl Iterator<Item = &'s Step>) -> Vec<String> {
    let mut fields = Vec::new();
    for step in steps {
        step.walk_exprs(&mut |expr| {
            let Expr::Call { function, arguments, .. } = expr else { return };
            let named = arguments.iter().zip(function.signature().parameters);
            let named = named.filter(|(_, parameter)| **parameter == Parameter::Field);
            fields.extend(named.filter_map(|(name, _)| name.as_text().map(str::to_owned)));
        });
    }
    fields
}

impl<'p> Slice<'p> {
    pub fn of(plan: &'p Plan, leaf: &Leaf, index: usize) -> Self {
        let value = leaf.fields.iter().fold(&plan.result, |value, &(_, field)| match value {
            Expr::Record(_, fields) => &fields[field],
            other => other,
        });
        let vars = value.free_vars();
        let list = vars.first().copied().filter(|_| matches!(leaf.ty, Type::List(_)));
        let mut slice = Slice { plan, part: 1 << index, value, list, vars: vars.into_iter().collect() };
        // A loop can carry a value backwards, so one pass over the steps may not find every variable.
        let mut known = 0;
        while std::mem::replace(&mut known, slice.vars.len()) < slice.vars.len() {
            slice.take_in(&plan.steps);
        }
        slice
    }

    /// Adds what the needed ones of `steps` read, and says whether there are any.
    fn take_in(&mut self, steps: &[Step]) -> bool {
        let mut has_any = false;
        for step in steps.iter().rev() {
            let holds_needed = step.blocks().into_iter().fold(false, |any, block| self.take_in(block) | any);
            if holds_needed || self.needs_itself(step) {
                has_any = true;
                self.vars.extend(step.exprs().into_iter().flat_map(Expr::free_vars));
                self.vars.extend(if let Step::Each { until, .. } = step { *until } else { None });
            }
        }
        has_any
    }

    fn needs_itself(&self, step: &Step) -> bool {
        matches!(step, Step::Run(Expr::Call { page: Some(_), .. }))
            || written_by(step).is_some_and(|var| self.vars.contains(&var))
    }

    pub fn reads(&self, var: Var) -> bool {
        self.vars.contains(&var)
    }

    pub fn needs(&self, step: &Step) -> bool {
        any_in(step, |step| self.needs_itself(step))
    }

    pub fn opens_input_as(&self, form: &Form) -> bool {
        self.has_expr(|expr| expr.as_open().is_some_and(|open| open.form == *form && is_input(&open.text)))
    }

    fn has_call(&self, is_wanted: impl Fn(Function, &[Expr]) -> bool) -> bool {
        self.has_expr(
            |expr| matches!(expr, Expr::Call { function, arguments, .. } if is_wanted(*function, arguments)),
        )
    }

    fn has_expr(&self, is_wanted: impl Fn(&Expr) -> bool) -> bool {
        let in_expr = |expr: &Expr| {
            let mut found = false;
            expr.walk(&mut |expr| found |= is_wanted(expr));
            found
        };
        let in_step = |step: &Step| self.needs_itself(step) && step.exprs().into_iter().any(in_expr);
        in_expr(self.value) || self.plan.steps.iter().any(|step| any_in(step, in_step))
    }

    /// Whether a step is, or holds, one that adds to the list.
    pub fn adds_records(&self, step: &Step) -> bool {
        any_in(step, |step| matches!(step, Step::Push(list, _) if Some(*list) == self.list))
    }

    /// Whether a step is, or holds, one that picks the node which other paths start from.
    pub fn picks_start(&self, step: &Step) -> bool {
        any_in(
            step,
            |step| matches!(step, Step::KeepFirst(var, _) if self.plan[*var].ty == Type::Node.optional()),
        )
    }

    /// The loops around all that adds to the list, outermost first.
    fn loops(&self) -> Result<Vec<Loop<'p>>, Obstacle> {
        let (mut steps, mut loops) = (&self.plan.steps, Vec::new());
        while let [only] = steps.iter().filter(|step| self.adds_records(step)).collect::<Vec<_>>()[..] {
            match only {
                Step::Each { until: Some(_), .. } => break,
                Step::Each { item, over, body, .. } => {
                    if loops.is_empty() && carries_state(only) {
                        return Err("a link carries a value from one row to the next");
                    }
                    loops.push(Loop { item: *item, over });
                    steps = body;
                }
                Step::If(_, body) => steps = body,
                _ => break,
            }
        }
        Ok(loops)
    }

    /// What `examine` finds for the innermost loop that can stand for the records, and why no loop
    /// inside it can. A field has none.
    pub fn with_record_loop<T>(
        &self,
        examine: impl Fn(Option<Var>) -> Result<T, Obstacle>,
    ) -> Result<(T, Option<Obstacle>), Obstacle> {
        if self.has_call(|function, _| function == Function::Sort) {
            return Err("`sort` needs all the items first");
        }
        if self.has_call(|function, arguments| function == Function::ReplaceAll && is_input(&arguments[0])) {
            return Err("`text_replace` rewrites the whole text");
        }
        if self.has_call(|function, arguments| function == Function::EscapeGroups && is_input(&arguments[0]))
        {
            return Err("`unquote_html` rewrites the whole text");
        }
        if self.plan.steps.iter().any(|step| any_in(step, |step| matches!(step, Step::Set(Plan::INPUT, _)))) {
            return Err("`enclose-with-html-tag` rewrites the whole text");
        }
        if self.list.is_none() {
            return examine(None).map(|found| (found, None));
        }
        let is_many =
            |each: &Loop<'_>| matches!(self.plan.type_of(each.over), Type::List(_) | Type::Sequence(_));
        let mut first_obstacle = None;
        for each in self.loops()?.into_iter().rev().filter(is_many) {
            match examine(Some(each.item)) {
                Ok(found) => return Ok((found, first_obstacle)),
                Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
            }
        }
        Err(first_obstacle.unwrap_or(NOT_IN_ONE_LOOP))
    }
}

/// Whether an iteration of a loop can read what an earlier one has set.
fn carries_state(each: &Step) -> bool {
    let (mut own, mut read, mut carries) = (HashSet::new(), HashSet::new(), false);
    each.walk(&mut |step| {
        read.extend(step.exprs().into_iter().flat_map(Expr::free_vars));
        match step {
            Step::Let(var, _) => _ = own.insert(*var),
            Step::Set(var, _) => carries |= read.contains(var) && !own.contains(var),
            _ => {}
        }
    });
    carries
}
