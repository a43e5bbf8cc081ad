//! Compiles patterns. A front end lowers a [`Source`] to the [`ir`], passes improve it, and the
//! resulting [`Plan`] is emitted as Rust or handed to the interpreter.

mod css;
mod data_def;
#[cfg(feature = "emit")]
pub mod emit;
mod explain;
mod go_regex;
mod grammar;
mod graphquery;
#[cfg(feature = "emit")]
#[doc(hidden)]
pub mod invocation;
pub mod ir;
mod json_path;
mod mistake;
mod passes;
mod python_regex;
pub mod schema;
mod scrapemark;
pub mod set;
mod source;
mod xpath;

pub use explain::explain;
#[doc(hidden)]
pub use graphquery::argument;
pub use ir::Plan;
use mistake::Mistake;
pub use source::{Error, Language, Source};

/// The longest pattern, in bytes.
pub const MAX_PATTERN_BYTES: usize = 1 << 20;
/// How deeply a pattern's parts may nest. It bounds every recursion over a pattern or a plan.
pub const MAX_PATTERN_DEPTH: usize = 100;

/// Checks a pattern and works out how to match it.
pub fn plan(source: &Source) -> Result<Plan, Error> {
    plan_text(&source.text, source.language, source.section.as_deref())
        .map_err(|mistakes| source.report(&mistakes))
}

fn plan_text(text: &str, language: Language, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    if text.len() > MAX_PATTERN_BYTES {
        return Err(vec![Mistake::new(0..0, "the pattern is over the limit of 1 MiB")]);
    }
    let mut plan = match language {
        Language::ScrapeMark => scrapemark::lower(text)?,
        Language::GraphQuery => graphquery::lower(text)?,
        Language::DataDef => data_def::lower(text, section)?,
    };
    passes::run(&mut plan);
    Ok(plan)
}
