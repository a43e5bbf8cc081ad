//! A plan as its front end wrote it, whose variables say where in the pattern they come from.

use std::borrow::Cow;

use crate::ir::{Expr, Plan};
use crate::job;
use crate::passes::calls;
use crate::planning::lower;
use crate::source::{Error, Language, Source, without_passwords};

/// A pattern, and a plan for it that no pass has rearranged. It is for looking into a match: it is
/// slower, and its expressions can be worked out any number of times.
pub struct Unoptimized {
    /// The text that the [spans](crate::ir::Variable::span) refer to.
    pub source: Source,
    /// The plan.
    pub plan: Plan,
}

impl Unoptimized {
    /// Checks a pattern. Of a job, it takes the selector.
    pub fn of(source: Source) -> Result<Unoptimized, Error> {
        let (mut plan, source) = match source.language {
            Language::Job => job::unoptimized_selector(source)?,
            _ => (lower(&source)?, source),
        };
        let copy = &mut |expr: &mut Expr| {
            if let Expr::Take(var) = expr {
                *expr = Expr::Var(*var);
            }
        };
        plan.walk_exprs_mut(copy);
        plan.inner_plans().for_each(calls::choose);
        calls::choose(&mut plan);
        Ok(Unoptimized { source, plan })
    }

    /// What messages call the pattern.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The language that the pattern is in. For a job, it may be that of the file that its selector names.
    pub fn language(&self) -> Language {
        self.source.language
    }

    /// The pattern's text, with a job's passwords masked.
    pub fn text(&self) -> Cow<'_, str> {
        match self.source.language {
            Language::Job => without_passwords(&self.source.text).into(),
            _ => self.source.text.as_str().into(),
        }
    }
}
