//! A plan as its front end wrote it, whose variables say where in the pattern they come from.

use std::borrow::Cow;
use std::ops::Range;

use crate::ir::{Expr, Plan, Step, Var};
use crate::passes::calls;
use crate::{Error, Language, Source, job};

/// A pattern, and a plan for it that no pass has rearranged. It is for looking into a match: it is
/// slower, and its expressions can be worked out any number of times.
pub struct Written {
    /// The text that the [spans](crate::ir::Variable::span) refer to.
    pub source: Source,
    /// The plan.
    pub plan: Plan,
}

impl Written {
    /// Checks a pattern. Of a job, it takes the selector.
    pub fn of(source: Source) -> Result<Written, Error> {
        let Written { source, mut plan } = match source.language {
            Language::Job => job::unoptimized_selector(source)?,
            language => {
                let plan = crate::lower_text(&source.text, language, source.section.as_deref());
                Written { plan: plan.map_err(|mistakes| source.report(&mistakes))?, source }
            }
        };
        let copy = &mut |expr: &mut Expr| {
            if let Expr::Take(var) = expr {
                *expr = Expr::Var(*var);
            }
        };
        plan.walk_exprs_mut(copy);
        plan.inner_plans().for_each(calls::choose);
        calls::choose(&mut plan);
        Ok(Written { source, plan })
    }

    /// What messages call the pattern.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The pattern's text, with a job's passwords masked.
    pub fn text(&self) -> Cow<'_, str> {
        match self.source.language {
            Language::Job => job::without_passwords(&self.source.text).into(),
            _ => self.source.text.as_str().into(),
        }
    }
}

/// The variables that a plan gets from some moment on.
#[derive(Clone, Copy)]
pub(crate) struct Since(usize);

impl Plan {
    /// The line of the pattern, from 1, that asks for what a step which can fail looks for.
    pub fn line_of(&self, step: &Step) -> Option<u32> {
        let start = self[step.finds()?].span.as_ref()?.start;
        Some(1 + self.line_breaks.partition_point(|&offset| offset < start) as u32)
    }

    pub(crate) fn now(&self) -> Since {
        Since(self.variables.len())
    }

    /// Says that the new variables come from `span`, unless a part of it has claimed them.
    pub(crate) fn place(&mut self, Since(first): Since, span: Range<usize>) {
        self.variables[first..].iter_mut().for_each(|new| _ = new.span.get_or_insert(span.clone()));
    }

    /// As [`Plan::place`], for one variable.
    pub(crate) fn place_one(&mut self, var: Var, span: Range<usize>) {
        self.variables[var.0].span.get_or_insert(span);
    }

    /// Moves the new variables' spans from a part of the pattern to the whole.
    pub(crate) fn relocate(&mut self, Since(first): Since, moved: impl Fn(Range<usize>) -> Range<usize>) {
        self.variables[first..].iter_mut().for_each(|new| new.span = new.span.take().map(&moved));
    }
}
