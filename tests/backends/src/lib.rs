//! Runs one pattern through both back ends, on every set of instructions.

pub mod cases;
pub mod generate;
pub mod streams;

/// Being ordinary source, this is also where generated code is shown to raise no lint.
mod compiled {
    include!(concat!(env!("OUT_DIR"), "/compiled.rs"));
}

use scrapec::compiler::{self, Language, Plan, Source};
use scrapec::{Compiled, Context, Error, Input, Instructions, PageRequest, Warning, interpreter};

pub use streams::Run;

type Request = fn(&mut Context) -> Option<Result<PageRequest, Error>>;

type GetExtent = fn() -> &'static scrapec::stream::Extent;

fn run_compiled<P: Compiled>(input: Input<'_>, context: &mut Context) -> Result<String, Error> {
    P::extract_with(input, context).map(|result| serde_json::to_string(&result).unwrap())
}

/// A pattern that the build script compiled, and its plan.
pub struct Pattern {
    /// As it is written.
    pub text: String,
    /// What the interpreter runs.
    pub plan: Plan,
    /// The generated matcher.
    pub compiled: Run,
    request: Request,
    extent: GetExtent,
}

impl Pattern {
    /// Plans a pattern and finds its compiled form.
    pub fn new(language: &str, text: &str) -> Result<Pattern, compiler::Error> {
        let plan = compiler::plan(&Source::new("pattern", text, Language::named(language).unwrap()))?;
        let found = compiled::ALL.iter().find(|entry| (entry.0, entry.1) == (language, text));
        let &(_, _, compiled, request, extent) = found.expect("the build script compiled it");
        Ok(Pattern { text: text.to_owned(), plan, compiled, request, extent })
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
        let interpreted = |input: Input<'_>, context: &mut Context| {
            interpreter::extract(&self.plan, input, context)
                .map(|result| serde_json::to_string(&result).unwrap())
        };
        let outcome = |run: &dyn Fn(Input<'_>, &mut Context) -> _,
                       instructions|
         -> (Result<String, Error>, Vec<Warning>) {
            let mut context = context.clone().instructions(instructions);
            (run(input, &mut context), context.take_warnings())
        };
        let expected = outcome(&interpreted, Instructions::PORTABLE);
        let compiled =
            Instructions::available().into_iter().map(|one| ("compiled", one, outcome(&self.compiled, one)));
        let best = Instructions::best();
        for (backend, instructions, found) in
            compiled.chain([("interpreted", best, outcome(&interpreted, best))])
        {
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
