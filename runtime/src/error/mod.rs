//! What can go wrong while extracting.

mod fetch;
mod stream;

use std::fmt;

pub use fetch::FetchError;
pub use stream::StreamError;

use crate::{Limit, limits};

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The document does not have what the pattern asks for.
    NoMatch {
        /// The line of the pattern, counted from 1, on which the outermost part that was not found starts.
        line: Option<u32>,
    },
    /// A link had to be followed and could not be.
    Fetch(FetchError),
    /// The document is longer than [`Limit::DocumentBytes`].
    TooLarge,
    /// The tree that a browser builds for the document, or one made of copies of its nested elements,
    /// would have more nodes than [`Limit::NodesPerByte`].
    TooTangled,
    /// Building the tree and matching the pattern would take more steps than [`Limit::StepsPerByte`].
    TooManySteps,
    /// The value of a `json` field, or a derived struct that holds itself, nests more deeply than [`Limit::PatternDepth`].
    TooDeep,
    /// The document is not JSON, or is cut off.
    InvalidJson {
        /// The byte offset of the first fault in the decoded text.
        offset: usize,
        /// What is wrong there.
        problem: &'static str,
    },
    /// The pattern calls functions that its caller has to supply. These are the ids of the missing ones.
    MissingFunctions(Vec<i64>),
    /// The URL needs a variable of this name, which is not set.
    MissingVariable(String),
    /// The variable of this name is too large to build the URL with.
    VariableOutOfRange(String),
    /// This regex, as the pattern writes it, was stopped because it backtracked too much: see [`Limit::StepsPerByte`].
    Backtracking(String),
    /// The input is cut off, or a stream broke off or turned out not to be what its earlier records had assumed.
    Stream(StreamError),
}

impl Error {
    /// The ceiling of [`Limit::DocumentBytes`].
    pub const MAX_DOCUMENT_BYTES: usize = limits::MAX_DOCUMENT_BYTES;

    /// No match for the part of a pattern that starts on `line`.
    #[inline]
    pub const fn no_match_at(line: u32) -> Error {
        Error::NoMatch { line: Some(line) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NoMatch { line: None } => f.write_str("the pattern does not match the document"),
            Error::NoMatch { line: Some(line) } => write!(
                f,
                "the pattern does not match the document: what starts on its line {line} is not found"
            ),
            Error::Fetch(error) => error.fmt(f),
            Error::TooLarge => write!(
                f,
                "the document is over the limit on its size, which is always under 2 GiB; {}",
                Limit::DocumentBytes.advice()
            ),
            Error::TooTangled => write!(
                f,
                "the document's tags are so nested or misnested that its tree is over the limit on nodes; {}",
                Limit::NodesPerByte.advice()
            ),
            Error::TooManySteps => write!(
                f,
                "the work on this document is over the limit on steps, as the same parts are read again and again; {}",
                Limit::StepsPerByte.advice()
            ),
            Error::TooDeep => write!(
                f,
                "a value of the result is over the limit on nesting; {}",
                Limit::PatternDepth.advice()
            ),
            Error::InvalidJson { offset, problem } => write!(f, "invalid JSON at offset {offset}: {problem}"),
            Error::MissingFunctions(ids) => {
                let ids: Vec<String> = ids.iter().map(i64::to_string).collect();
                write!(f, "the pattern calls functions that were not supplied: {}", ids.join(", "))
            }
            Error::MissingVariable(name) => {
                write!(f, "the URL needs the variable `{name}`, which is not set")
            }
            Error::VariableOutOfRange(name) => write!(f, "the variable `{name}` is out of range"),
            Error::Backtracking(regex) => {
                write!(
                    f,
                    "the regex `{regex}` backtracks too much and was stopped; simplify it, or {}",
                    Limit::StepsPerByte.advice()
                )
            }
            Error::Stream(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::Fetch(error) => Some(error),
            Error::Stream(error) => Some(error),
            _ => None,
        }
    }
}

impl From<FetchError> for Error {
    fn from(error: FetchError) -> Self {
        Error::Fetch(error)
    }
}

impl From<StreamError> for Error {
    fn from(error: StreamError) -> Self {
        Error::Stream(error)
    }
}
