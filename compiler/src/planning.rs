//! From the text of a pattern to its plan.

use std::hash::Hasher;

use crate::frontend::{data_def, graphquery, scrapemark};
use crate::ir::Plan;
use crate::mistake::Mistake;
use crate::source::{Error, Language, MISTAKES_SHOWN, Source};
use crate::{limits, passes};

/// Checks a pattern and works out how to match it.
pub fn plan(source: &Source) -> Result<Plan, Error> {
    plan_text(&source.text, source.language, source.section.as_deref())
        .map_err(|mistakes| source.report(&mistakes))
}

pub(crate) fn plan_text(text: &str, language: Language, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    let mut plan = lower_text(text, language, section)?;
    limits::with_stack(text, || passes::run(&mut plan));
    plan.line_breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
    plan.fingerprint = fingerprint(&[section.unwrap_or_default(), "\n", text]);
    Ok(plan)
}

/// FNV-1a. Saved runs hold it, so it must be the same in every version.
pub(crate) fn fingerprint(texts: &[&str]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    texts.iter().for_each(|text| hasher.write(text.as_bytes()));
    hasher.finish()
}

/// The plan as its front end writes it.
pub(crate) fn lower(source: &Source) -> Result<Plan, Error> {
    lower_text(&source.text, source.language, source.section.as_deref())
        .map_err(|mistakes| source.report(&mistakes))
}

fn lower_text(text: &str, language: Language, section: Option<&str>) -> Result<Plan, Vec<Mistake>> {
    limits::check_length(text)?;
    limits::with_stack(text, || match language {
        Language::ScrapeMark => scrapemark::lower(text),
        Language::GraphQuery => graphquery::lower(text),
        Language::DataDef => data_def::lower(text, section),
        Language::Job => {
            let mistake = Mistake::new(0..0, "this is a job file, and a pattern is needed here");
            Err(vec![
                mistake
                    .help("use a job with `scrapec run`, or from build.rs with `scrapec_compiler::compile`"),
            ])
        }
    })
}

impl Source {
    /// What is allowed but is probably a slip: the keywords of a data_def that are near misses of real
    /// ones, and text in ScrapeMark that looks like an attribute. Each message has its file, line and
    /// excerpt, to be printed after `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        if limits::check_length(&self.text).is_err() {
            return Vec::new();
        }
        let slips = limits::with_stack(&self.text, || match self.language {
            Language::DataDef => data_def::near_misses(&self.text, self.section.as_deref()),
            Language::ScrapeMark => scrapemark::slips(&self.text),
            Language::GraphQuery | Language::Job => Vec::new(),
        });
        slips.iter().take(MISTAKES_SHOWN).map(|slip| self.render(slip)).collect()
    }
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
