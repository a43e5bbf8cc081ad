//! Says where in its pattern each variable comes from.

use std::ops::Range;

use super::{Plan, Step, Var};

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
