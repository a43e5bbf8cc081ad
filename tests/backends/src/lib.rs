//! Runs one pattern through both back ends, on every set of instructions, with and without the passes.

pub mod cases;
pub mod generate;
pub mod passes;
pub mod streams;

/// Being ordinary source, this is also where generated code is shown to raise no lint.
mod compiled {
    include!(concat!(env!("OUT_DIR"), "/compiled.rs"));
}

use std::ops::Deref;

use passes::Plans;
use scrapec::compiler::{self, Language};
use scrapec::{Compiled, Context, Error, Input, Instructions, PageRequest, interpreter};

pub use streams::Run;

type Request = fn(&mut Context) -> Option<Result<PageRequest, Error>>;

type GetExtent = fn() -> &'static scrapec::stream::Extent;

fn run_compiled<P: Compiled>(input: Input<'_>, context: &mut Context) -> Result<String, Error> {
    P::extract_with(input, context).map(|result| serde_json::to_string(&result).unwrap())
}

/// A pattern that the build script compiled, and its plans.
pub struct Pattern {
    plans: Plans,
    /// The generated matcher.
    pub compiled: Run,
    request: Request,
    extent: GetExtent,
}

impl Deref for Pattern {
    type Target = Plans;

    fn deref(&self) -> &Plans {
        &self.plans
    }
}

impl Pattern {
    /// Plans a pattern and finds its compiled form.
    pub fn new(language: &str, text: &str) -> Result<Pattern, compiler::Error> {
        let plans = Plans::new(text, Language::named(language).unwrap())?;
        let found = compiled::ALL.iter().find(|entry| (entry.0, entry.1) == (language, text));
        let &(_, _, compiled, request, extent) = found.expect("the build script compiled it");
        Ok(Pattern { plans, compiled, request, extent })
    }

    /// All that the build script compiled.
    pub fn all() -> impl Iterator<Item = Pattern> {
        compiled::ALL.iter().map(|&(language, text, ..)| Pattern::new(language, text).unwrap())
    }

    /// It, for streaming documents through both back ends.
    pub fn streams(&self) -> streams::Subject<'_> {
        assert_eq!((self.extent)(), &self.plan.extent, "{}", self.text);
        streams::Subject { text: &self.text, plan: &self.plan, compiled: Some(self.compiled) }
    }

    /// The pattern's request as JSON text, once the back ends are found to agree.
    pub fn request(&self, context: &Context) -> Result<String, Error> {
        let compiled = (self.request)(&mut context.clone());
        assert_eq!(compiled, interpreter::page_request(&self.plan, &mut context.clone()), "{}", self.text);
        compiled.expect("the pattern has a URL").map(|request| serde_json::to_string(&request).unwrap())
    }

    /// The result as JSON text, once all the ways to get it are found to agree, warnings included.
    pub fn extract(&self, input: Input<'_>, context: &Context) -> Result<String, Error> {
        let with = |instructions| context.clone().instructions(instructions);
        let expected = self.interpret(input, &with(Instructions::PORTABLE));
        let compiled = Instructions::available().into_iter().map(|one| {
            let mut context = with(one);
            ("compiled", one, ((self.compiled)(input, &mut context), context.take_warnings()))
        });
        let best = Instructions::best();
        let interpreted = ("interpreted", best, passes::interpret(&self.plan, input, &with(best)));
        for (backend, instructions, found) in compiled.chain([interpreted]) {
            assert_eq!(
                found,
                expected,
                "{backend} with {}: {}\non {input:?}",
                instructions.name(),
                self.text
            );
        }
        expected.0
    }
}
