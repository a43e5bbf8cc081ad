//! Sets of patterns that are loaded at run time.

use std::path::Path;

use scrapec_runtime::set::Shared;
use scrapec_runtime::{Context, Error, Input};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ExtractError, Pattern, PatternError, deserialize};

/// Named patterns, of any languages, that share the work on each document.
#[derive(Clone, Debug, Default)]
pub struct PatternSet(Vec<(String, Pattern)>);

impl PatternSet {
    /// A set with no patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads pattern files, and names each by its stem. Two with the same stem are an error.
    pub fn from_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, PatternError> {
        let plans = scrapec_compiler::set::plan_files(paths)?;
        Ok(PatternSet(plans.into_iter().map(|(stem, plan)| (stem, plan.into())).collect()))
    }

    /// Adds a pattern. If the name is taken, it replaces that pattern and gives it back.
    pub fn insert(&mut self, name: impl Into<String>, pattern: Pattern) -> Option<Pattern> {
        let name = name.into();
        if let Some((_, old)) = self.0.iter_mut().find(|(other, _)| *other == name) {
            return Some(std::mem::replace(old, pattern));
        }
        self.0.push((name, pattern));
        None
    }

    /// The names and patterns, in the order in which they run.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Pattern)> {
        self.0.iter().map(|(name, pattern)| (name.as_str(), pattern))
    }

    /// Each pattern's name, and what it gives alone.
    pub fn extract_each<'a>(
        &self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Vec<(&str, Result<Value, Error>)> {
        let shared = Shared::new(input.into(), self.iter().map(|(_, pattern)| pattern.0.charset));
        let result = |pattern: &Pattern, context: &mut Context| {
            pattern.extract_with(shared.input(pattern.0.charset), context)
        };
        self.iter().map(|(name, pattern)| (name, result(pattern, context))).collect()
    }

    /// An object with each pattern's result, or null where it does not match. Any other error of a
    /// pattern is the error of the whole; [`PatternSet::extract_each`] keeps them apart.
    pub fn extract<'a>(&self, input: impl Into<Input<'a>>) -> Result<Value, Error> {
        self.extract_with(input, &mut Context::new())
    }

    /// As [`PatternSet::extract`], with the settings of `context`, which collects the warnings.
    pub fn extract_with<'a>(
        &self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Result<Value, Error> {
        let member = |(name, result)| match result {
            Err(Error::NoMatch { .. }) => Ok((name, Value::Null)),
            other => other.map(|value| (name, value)),
        };
        self.extract_each(input, context).into_iter().map(member).collect()
    }

    /// As [`PatternSet::extract`], into a type of the caller's.
    pub fn extract_as<'a, T: DeserializeOwned>(
        &self,
        input: impl Into<Input<'a>>,
    ) -> Result<T, ExtractError> {
        self.extract_as_with(input, &mut Context::new())
    }

    /// As [`PatternSet::extract_with`], into a type of the caller's.
    pub fn extract_as_with<'a, T: DeserializeOwned>(
        &self,
        input: impl Into<Input<'a>>,
        context: &mut Context,
    ) -> Result<T, ExtractError> {
        deserialize(self.extract_with(input, context))
    }
}

impl<Name: Into<String>> FromIterator<(Name, Pattern)> for PatternSet {
    fn from_iter<I: IntoIterator<Item = (Name, Pattern)>>(patterns: I) -> Self {
        let mut set = PatternSet::new();
        patterns.into_iter().for_each(|(name, pattern)| _ = set.insert(name, pattern));
        set
    }
}
