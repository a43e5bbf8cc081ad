//! Compares a plan with the one that its front end wrote, which skips nothing and never stops early.

use scrapec_compiler::{Plan, Source, Unoptimized};
use scrapec_runtime::stream::StreamError;
use scrapec_runtime::{Context, Error, Input, Warning};

/// A result as JSON text, and the warnings that came with it.
pub type Outcome = (Result<String, Error>, Vec<Warning>);

/// What the interpreter makes of `input`.
pub fn interpret(plan: &Plan, input: Input<'_>, context: &Context) -> Outcome {
    let mut context = context.clone();
    let result = scrapec_interpreter::extract(plan, input, &mut context);
    (result.map(|result| serde_json::to_string(&result).unwrap()), context.take_warnings())
}

/// A pattern's plan, with and without the passes.
pub struct Plans {
    /// The pattern as it is written.
    pub text: String,
    /// With them.
    pub plan: Plan,
    /// Without them.
    pub plain: Plan,
}

impl Plans {
    /// Plans `text` both ways.
    pub fn new(text: &str, language: scrapec_compiler::Language) -> Result<Plans, scrapec_compiler::Error> {
        let source = Source::new("pattern", text, language);
        let plan = scrapec_compiler::plan(&source)?;
        let plain = Plan { line_breaks: plan.line_breaks.clone(), ..Unoptimized::of(source).unwrap().plan };
        Ok(Plans { text: text.to_owned(), plan, plain })
    }

    /// The outcome, once the passes are found not to change it.
    pub fn interpret(&self, input: Input<'_>, context: &Context) -> Outcome {
        let found = interpret(&self.plan, input, context);
        let mut expected = interpret(&self.plain, input, context);
        // A value is converted less often, or never, if the result does not need it.
        let is_of_value = |warning: &Warning| matches!(warning, Warning::NotConverted { .. });
        let others =
            |outcome: &Outcome| Vec::from_iter(outcome.1.iter().filter(|one| !is_of_value(one)).cloned());
        if others(&found) == others(&expected) && found.1.iter().all(|one| expected.1.contains(one)) {
            expected.1.clone_from(&found.1);
        }
        let about = || format!("with and without the passes: {}\non {:?}", self.text, input.decode());
        // Work that is skipped cannot run into a limit, or into the end of input that is cut off.
        let is_at_limit =
            matches!(expected.0, Err(Error::TooTangled | Error::TooManySteps | Error::Backtracking(_)));
        if !is_at_limit && !matches!(expected.0, Err(Error::Stream(StreamError::CutOff(_)))) {
            assert_eq!(found, expected, "{}", about());
        }
        found
    }
}
