//! Compiles patterns. A front end lowers a [`Source`] to the [`ir`], passes improve it, and the
//! resulting [`Plan`] is emitted as Rust or handed to the interpreter.

#[cfg(feature = "pretty")]
mod build_script;
#[cfg(feature = "emit")]
pub mod emit;
mod explain;
mod file;
mod frontend;
#[cfg(feature = "emit")]
#[doc(hidden)]
pub mod invocation;
pub mod ir;
pub mod job;
mod limits;
mod mistake;
mod passes;
mod regex;
pub mod schema;
pub mod set;
mod source;
mod written;

use std::hash::Hasher;

#[cfg(feature = "pretty")]
pub use build_script::{Config, compile, write_if_changed};
pub use explain::explain;
pub use file::Planned;
#[doc(hidden)]
pub use frontend::graphquery::argument;
pub use ir::Plan;
pub use job::JobPlan;
#[doc(hidden)]
pub use limits::{stack_levels, with_stack_for};
use mistake::Mistake;
pub use scrapec_runtime::{Limit, Limits};
pub use source::{Error, Language, Source};
pub use written::Written;

/// Checks a pattern and works out how to match it.
pub fn plan(source: &Source) -> Result<Plan, Error> {
    plan_text(&source.text, source.language, source.section.as_deref())
        .map_err(|mistakes| source.report(&mistakes))
}

fn plan_text(text: &str, language: Language, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    let mut plan = lower_text(text, language, section)?;
    limits::with_stack(text, || passes::run(&mut plan));
    plan.line_breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
    plan.fingerprint = fingerprint(&[section.unwrap_or_default(), "\n", text]);
    Ok(plan)
}

/// FNV-1a. Saved runs hold it, so it must be the same in every version.
fn fingerprint(texts: &[&str]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    texts.iter().for_each(|text| hasher.write(text.as_bytes()));
    hasher.finish()
}

fn lower_text(text: &str, language: Language, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    limits::check_length(text)?;
    limits::with_stack(text, || match language {
        Language::ScrapeMark => frontend::scrapemark::lower(text),
        Language::GraphQuery => frontend::graphquery::lower(text),
        Language::DataDef => frontend::data_def::lower(text, section),
        Language::Job => {
            let mistake = Mistake::new(0..0, "this is a job file, and a pattern is needed here");
            Err(vec![
                mistake
                    .help("use a job with `scrapec run`, or from build.rs with `scrapec_compiler::compile`"),
            ])
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_keeps_its_fingerprint_in_every_version() {
        let plan = plan(&Source::new("pattern", "<p>{{ x }}</p>", Language::ScrapeMark)).unwrap();
        assert_eq!(plan.fingerprint, 0x0AA1_1476_ABC3_6AF4);
    }
}
