//! A plan as its front end wrote it, whose variables say where in the pattern they come from.

use std::borrow::Cow;

use crate::ir::{Expr, Plan};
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
