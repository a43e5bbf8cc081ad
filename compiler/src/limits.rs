//! The limits on patterns, and the stack that recursion over a pattern needs within them.

use std::ops::Range;

use scrapec_runtime::limits::size_in_words;
use scrapec_runtime::{Limit, Limits};

use crate::mistake::Mistake;

/// What the deepest recursion, an unoptimised parse of XPath, needs for one level, with room to spare.
const STACK_BYTES_PER_LEVEL: usize = 64 << 10;

/// How deeply a pattern's parts may nest. It bounds every recursion over a pattern or a plan.
pub(crate) fn depth() -> usize {
    Limit::PatternDepth.current()
}

pub(crate) fn too_deep(span: Range<usize>) -> Mistake {
    let help = format!("close what was left open, or {}", Limit::PatternDepth.advice());
    Mistake::new(span, format!("this nests more than {} levels deep", depth())).help(help)
}

pub(crate) fn check_length(text: &str) -> Result<(), Vec<Mistake>> {
    let most = Limit::PatternBytes.current();
    if text.len() <= most {
        return Ok(());
    }
    let message = format!("the pattern is over the limit of {}", size_in_words(most));
    Err(vec![Mistake::new(0..0, message).help(Limit::PatternBytes.advice())])
}

/// How many levels a stack needs room for, if the limit is raised. Any thread's is enough to run a plan
/// that is within the default.
#[doc(hidden)]
pub fn stack_levels() -> usize {
    Some(depth()).filter(|&depth| depth > Limits::new().get(Limit::PatternDepth)).unwrap_or(0)
}

/// Runs `work` on a stack that is large enough for a pattern of so many `levels`. That is a new one only
/// if too little is left of the thread's.
#[doc(hidden)]
pub fn with_stack_for<T>(levels: usize, work: impl FnOnce() -> T) -> T {
    /// Any thread has room for these.
    const FEW_LEVELS: usize = 16;
    let bytes = levels * STACK_BYTES_PER_LEVEL;
    if levels <= FEW_LEVELS { work() } else { stacker::maybe_grow(bytes, bytes, work) }
}

/// As [`with_stack_for`], to parse and plan `text`.
pub(crate) fn with_stack<T>(text: &str, work: impl FnOnce() -> T) -> T {
    // Each level or step takes a mark or a space.
    with_stack_for(text.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).take(depth()).count(), work)
}

/// Runs a macro or a build script within the limits that the environment sets.
#[cfg(feature = "emit")]
pub(crate) fn from_environment<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let text = std::env::var(Limits::VARIABLE).unwrap_or_default();
    let limits =
        Limits::current().with_text(&text).map_err(|problem| format!("{}: {problem}", Limits::VARIABLE))?;
    Ok(limits.apply(|| with_stack_for(stack_levels(), work)))
}
