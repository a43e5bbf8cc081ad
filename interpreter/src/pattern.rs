//! Patterns that are loaded at run time.

mod extractor;
mod records;
mod set;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use records::PatternRecords;
pub use scrapec_compiler::{Error as PatternError, Language};
use scrapec_compiler::{Plan, Source, with_stack_for};
use scrapec_runtime::{Context, Error, Input, PageRequest};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use set::PatternSet;

/// A pattern that is checked once and then interpreted. Threads can share it, and a clone is cheap.
///
/// ```
/// # use scrapec_interpreter::pattern::{Language, Pattern};
/// let pattern = Pattern::parse("<h1>{{ title }}</h1>", Language::ScrapeMark)?;
/// assert_eq!(pattern.extract("<h1>Tide turns</h1>")?["title"], "Tide turns");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Pattern(Arc<Plan>);

impl Pattern {
    /// Checks a pattern's text. The error shows each mistake with its line.
    pub fn parse(text: &str, language: Language) -> Result<Pattern, PatternError> {
        scrapec_compiler::plan(&Source::new("pattern", text, language)).map(Pattern::from)
    }

    /// Reads a pattern file. Its extension gives the language, and `file.json#base` is one section.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Pattern, PatternError> {
        scrapec_compiler::plan(&Source::read(path.as_ref())?).map(Pattern::from)
    }

    /// Matches the pattern in text, or in bytes, which are decoded as a browser would decode them.
    pub fn extract<'a>(&self, input: impl Into<Input<'a>>) -> Result<Value, Error> {
        self.extract_with(input, &mut Context::new())
    }

    /// Matches the pattern with the settings of `context`, which collects the warnings.
    pub fn extract_with<'a>(
        &self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Result<Value, Error> {
        with_stack_for(self.0.stack_levels, || crate::extract(&self.0, input.into(), context).map(to_json))
    }

    /// As [`Pattern::extract`], into a type of the caller's.
    pub fn extract_as<'a, T: DeserializeOwned>(
        &self,
        input: impl Into<Input<'a>>,
    ) -> Result<T, ExtractError> {
        self.extract_as_with(input, &mut Context::new())
    }

    /// As [`Pattern::extract_with`], into a type of the caller's.
    pub fn extract_as_with<'a, T: DeserializeOwned>(
        &self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Result<T, ExtractError> {
        deserialize(self.extract_with(input, context))
    }

    /// A data_def's other path called `name`, as a pattern of its own.
    pub fn value(&self, name: &str) -> Option<Pattern> {
        self.0.values.iter().find(|(key, _)| key == name).map(|(_, plan)| plan.clone().into())
    }

    /// The request that gets a data_def's page, if it describes one.
    pub fn request(&self, context: &mut Context) -> Option<Result<PageRequest, Error>> {
        crate::page_request(&self.0, context)
    }

    /// What the interpreter runs.
    pub fn plan(&self) -> &Plan {
        &self.0
    }
}

impl From<Plan> for Pattern {
    fn from(plan: Plan) -> Pattern {
        Pattern(Arc::new(plan))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pattern").finish_non_exhaustive()
    }
}

fn to_json(result: impl Serialize) -> Value {
    serde_json::to_value(result).expect("a result has a JSON form")
}

fn deserialize<T: DeserializeOwned>(result: Result<Value, Error>) -> Result<T, ExtractError> {
    serde_json::from_value(result?).map_err(ExtractError::Deserialize)
}

/// Why there is no result of the caller's type.
#[derive(Debug)]
pub enum ExtractError {
    /// There is no result.
    Extract(Error),
    /// The result does not fit the type.
    Deserialize(serde_json::Error),
}

impl From<Error> for ExtractError {
    fn from(error: Error) -> Self {
        ExtractError::Extract(error)
    }
}

impl fmt::Display for ExtractError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ExtractError::Extract(error) => error.fmt(formatter),
            ExtractError::Deserialize(error) => {
                write!(formatter, "the result does not fit the type: {error}")
            }
        }
    }
}

impl std::error::Error for ExtractError {}
