//! A pattern that is ready to be looked into.

use std::path::Path;

use scrapec::runtime::extraction;
use scrapec::{Context, Error, Input, Language, PatternError};
use scrapec_compiler::{Source, Unoptimized, stack_levels, with_stack_for};

use super::explanation::Explanation;
use super::fields::Fields;
use super::findings::{Depth, Findings};
use super::plan_facts::{PlanFacts, limit_fetches, make_conversions_warn};
use super::tracer::examine;

/// A pattern, ready to be tried on pages.
pub struct TracedPattern {
    /// No pass has touched its plan, so any expression can be worked out again, and variables have their spans.
    unoptimized: Unoptimized,
    pub(crate) fields: Fields,
    facts: PlanFacts,
}

impl TracedPattern {
    /// Checks a pattern's text. Of a job, it takes the selector.
    pub fn parse(text: &str, language: Language) -> Result<TracedPattern, PatternError> {
        TracedPattern::new(Source::new("pattern", text, language))
    }

    /// Reads a pattern or job file. Its extension gives the language, and `file.json#base` is one section.
    pub fn from_file(path: impl AsRef<Path>) -> Result<TracedPattern, PatternError> {
        TracedPattern::new(Source::read(path.as_ref())?)
    }

    #[doc(hidden)]
    pub fn new(source: Source) -> Result<TracedPattern, PatternError> {
        with_stack_for(stack_levels(), || {
            let mut unoptimized = Unoptimized::of(source)?;
            limit_fetches(&mut unoptimized.plan);
            make_conversions_warn(&mut unoptimized.plan);
            Ok(TracedPattern {
                fields: Fields::of(&unoptimized.plan),
                facts: PlanFacts::of(&unoptimized.plan, unoptimized.language()),
                unoptimized,
            })
        })
    }

    /// What messages call the pattern. For a job, it may be the file that the job's selector names.
    pub fn name(&self) -> &str {
        self.unoptimized.name()
    }

    /// Runs the pattern on a page. A page that does not match is no error.
    pub fn examine(&self, input: Input<'_>, depth: Depth, context: &mut Context) -> Result<Findings, Error> {
        /// A plan that no pass has touched reads a page more often.
        const WEIGHT: usize = 8;
        let run = || {
            extraction::run(input, self.unoptimized.plan.charset, WEIGHT, context, |document, context| {
                examine(&self.unoptimized.plan, &self.facts, &self.fields, &document, depth, context)
            })
        };
        with_stack_for(stack_levels(), run)
    }

    /// Says what the pattern made of the page called `name`, and explains each gap. Reasons are given only
    /// if the page was examined [for them](Depth::Reasons).
    pub fn explain(&self, findings: &Findings, name: &str) -> String {
        Explanation { unoptimized: &self.unoptimized, fields: &self.fields, findings, page: name }.text()
    }
}
