//! Looks into a match: where each value came from, and why a part of the pattern found nothing.
//!
//! ```
//! use scrapec::{Context, Language};
//! use scrapec_authoring::diagnosis::{Depth, TracedPattern};
//!
//! let pattern = TracedPattern::parse(r#"<b class="price">{{ price }}</b>"#, Language::ScrapeMark)?;
//! let page = r#"<h1>Larch</h1><b class="prise">12.50</b>"#;
//! let findings = pattern.examine(page.into(), Depth::Reasons, &mut Context::new())?;
//! assert!(!findings.is_match);
//! assert!(pattern.explain(&findings, "larch.html").contains(r#"`class="price"` is not here; `class="prise"` is"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The interpreter runs the plan as its front end wrote it, and a tracer keeps a trail beside each variable. Where
//! nothing is found, it goes over that part again and grades the candidates instead of rejecting them.

mod anchors;
mod candidates;
mod conditions;
mod fault;
mod fields;
mod grade;
mod misses;
mod reach;
mod remarks;
mod shape;
mod spot;
mod trace;
mod trail;
mod wording;

use std::collections::HashMap;
use std::path::Path;

pub(crate) use fault::Fault;
use fields::Fields;
pub use fields::Tally;
use scrapec::interpreter::Machine;
use scrapec::runtime::Document;
use scrapec::{Context, Error, Input, Language, PatternError};
use scrapec_compiler::ir::{Expr, Var};
use scrapec_compiler::{Plan, Source, Written, stack_levels, with_stack_for};
use shape::{Shape, Slot};
use spot::Origin;
use spot::Spot;
use trail::Trail;
pub(crate) use wording::shortened;

/// How far to look into a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only how often each field is filled.
    Counts,
    /// Also where the captures are, and why anything is missing.
    Reasons,
}

/// A pattern, ready to be tried on pages.
pub struct TracedPattern {
    pub(crate) written: Written,
    pub(crate) fields: Fields,
    shape: Shape,
}

/// What a pattern made of one page.
pub struct Findings {
    /// The decoded page, unless only counts were asked for.
    pub(crate) text: String,
    /// Whether the pattern matched.
    pub is_match: bool,
    /// Why it is no match.
    pub(crate) stop: Option<Fault>,
    /// By field.
    pub(crate) tallies: Vec<Tally>,
    /// By field.
    pub(crate) trails: Vec<Trail>,
    /// Why a repeat passed over something that starts like one of its items.
    pub(crate) passed_over: Vec<Fault>,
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
            let mut written = Written::of(source)?;
            shape::limit_fetches(&mut written.plan);
            Ok(TracedPattern { fields: Fields::of(&written.plan), shape: Shape::of(&written.plan), written })
        })
    }

    /// What messages call the pattern. For a job, it may be the file that the job's selector names.
    pub fn name(&self) -> &str {
        self.written.name()
    }

    /// Runs the pattern on a page. A page that does not match is no error.
    pub fn examine(&self, input: Input<'_>, depth: Depth, context: &mut Context) -> Result<Findings, Error> {
        /// A plan that no pass has touched reads a page more often.
        const WEIGHT: usize = 8;
        let run = || {
            scrapec::runtime::extraction::run(
                input,
                self.written.plan.charset,
                WEIGHT,
                context,
                |document, context| self.trace(&document, depth, context),
            )
        };
        with_stack_for(stack_levels(), run)
    }

    /// Says what the pattern made of the page called `name`, and explains each gap. Reasons are given only
    /// if the page was examined [for them](Depth::Reasons).
    pub fn explain(&self, findings: &Findings, name: &str) -> String {
        wording::explanation(self, findings, name)
    }

    fn trace(
        &self,
        Document { text, origin }: &Document<'_>,
        depth: Depth,
        context: &mut Context,
    ) -> Result<Findings, Error> {
        let plan = &self.written.plan;
        let mut tracer = Tracer {
            subject: self,
            plan,
            input: text,
            probe: Machine::on(
                plan,
                Document { text: text.as_ref().into(), origin: origin.clone() },
                context,
            ),
            depth,
            origins: HashMap::new(),
            trails: HashMap::new(),
            empty_selections: HashMap::new(),
            fields: vec![Trail::default(); self.fields.len()],
            repeats: Vec::new(),
            passed_over: Vec::new(),
            inquiries: HashMap::new(),
            graded: HashMap::new(),
            effort: 0,
            refetches: 0,
        };
        let (result, stop) = tracer.outcome()?;
        let tallies = self.fields.tally(plan, result.as_ref().unwrap_or_default(), &tracer.fields);
        Ok(Findings {
            text: if depth == Depth::Reasons { text.to_string() } else { String::new() },
            is_match: result.is_some(),
            stop,
            tallies,
            trails: tracer.fields,
            passed_over: tracer.passed_over.into_iter().map(|(_, fault)| fault).collect(),
        })
    }
}

/// The state of looking into one page.
struct Tracer<'a, 'c> {
    subject: &'a TracedPattern,
    plan: &'a Plan,
    input: &'a str,
    probe: Machine<'a, 'c>,
    depth: Depth,
    /// What each page's text is.
    origins: HashMap<Var, Origin>,
    trails: HashMap<Slot, Trail>,
    /// What the variables that should hold nodes, and hold none, were worked out from.
    empty_selections: HashMap<Var, &'a Expr>,
    /// The trails of the result's fields.
    fields: Vec<Trail>,
    /// The repeats that are running, the innermost last.
    repeats: Vec<trace::Progress>,
    /// By the variable of the repeat.
    passed_over: Vec<(Var, Fault)>,
    /// How often each variable's emptiness has been looked into.
    inquiries: HashMap<Var, usize>,
    /// The grades of tests that depend only on an element, which many candidates share.
    graded: HashMap<(*const Expr, scrapec::runtime::Node), grade::Grade>,
    /// How many candidates the current inquiry has graded.
    effort: usize,
    /// How many steps that follow links have been tried again.
    refetches: usize,
}
