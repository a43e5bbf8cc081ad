//! What the front ends do with any pest grammar.

use std::ops::Range;

use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;
use pest::{Parser, RuleType};
use scrapec_runtime::Limit;

use crate::ir::Expr;
use crate::limits;
use crate::mistake::Mistake;

pub(crate) fn span<R: RuleType>(pair: &Pair<'_, R>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}

pub(crate) fn child<'t, R: RuleType>(pair: &Pair<'t, R>, rule: R) -> Option<Pair<'t, R>> {
    pair.clone().into_inner().find(|child| child.as_rule() == rule)
}

/// Parses `text`, which is a `what`. A mistake lists what could have stood there, in the words of `describe`.
pub(crate) fn parse<'t, R: RuleType, P: Parser<R>>(
    rule: R,
    text: &'t str,
    what: &str,
    describe: fn(R) -> &'static str,
) -> Result<Pair<'t, R>, Mistake> {
    let error = match P::parse(rule, text) {
        Ok(mut pairs) => return pairs.next().ok_or_else(|| Mistake::new(0..0, format!("invalid {what}"))),
        Err(error) => error,
    };
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let mut expected: Vec<&str> = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.into_iter().map(describe).collect(),
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    expected.retain(|description| !description.is_empty());
    expected.sort_unstable();
    expected.dedup();
    let mistake = match text[at..].chars().next() {
        Some(found) => {
            Mistake::new(at..at + found.len_utf8(), format!("invalid {what}: unexpected `{found}`"))
        }
        None => Mistake::new(
            text.trim_end().len()..text.trim_end().len(),
            format!("invalid {what}: it ends too soon"),
        ),
    };
    Err(mistake.help(if expected.is_empty() {
        "check what comes before it".into()
    } else {
        format!("expected {}", expected.join(", or "))
    }))
}

/// Refuses text that is too deep to parse. `outline` is a rule that does not recurse.
pub(crate) fn check_depth<R: RuleType, P: Parser<R>>(
    [outline, opener, closer]: [R; 3],
    text: &str,
) -> Result<(), Mistake> {
    let mut depth = 0usize;
    for mark in parse::<R, P>(outline, text, "pattern", |_| "")?.into_inner() {
        if mark.as_rule() == opener && depth == limits::depth() {
            return Err(limits::too_deep(span(&mark)));
        }
        depth = (depth + usize::from(mark.as_rule() == opener))
            .saturating_sub(usize::from(mark.as_rule() == closer));
    }
    Ok(())
}

/// Refuses a lowered selector or path that has grown too deep.
pub(crate) fn check_size(expr: &Expr, span: Range<usize>) -> Result<(), Mistake> {
    // Each of its steps takes about two levels.
    if expr.depth() <= 2 * limits::depth() {
        return Ok(());
    }
    let help = format!("split it into several, or {}", Limit::PatternDepth.advice());
    Err(Mistake::new(span, "this selector or path has too many steps").help(help))
}
