//! What can go wrong while extracting.

use std::fmt;

use crate::stream::StreamError;
use crate::{FetchError, Limit};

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
    /// A stream broke off, or turned out not to be what its earlier records had assumed.
    Stream(StreamError),
}

impl Error {
    /// The ceiling of [`Limit::DocumentBytes`]. It lets the tape use 32-bit offsets.
    pub const MAX_DOCUMENT_BYTES: usize = (1 << 31) - 1;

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

impl std::error::Error for Error {}

impl From<FetchError> for Error {
    fn from(error: FetchError) -> Self {
        Error::Fetch(error)
    }
}

/// Something that left a gap in a result without stopping the extraction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// A link led nowhere, so it was skipped.
    DeadLink {
        /// The link, resolved.
        url: String,
        /// The HTTP status, or `None` if the link is empty or not absolute http(s).
        status: Option<u16>,
    },
    /// Text is not the kind of number that its field asks for, so the field is null.
    NotANumber {
        /// The field, as the pattern writes it.
        field: String,
        /// The start of the text.
        text: String,
    },
    /// A value could not be converted.
    NotConverted {
        /// Where the pattern asks for the conversion.
        place: String,
        /// What the value should have become, such as `a date`.
        wanted: &'static str,
        /// The start of the value, as text.
        text: String,
    },
    /// The path to the node that all others start from leads nowhere, so there are no rows.
    NoStartNode {
        /// Where the pattern has that path.
        place: String,
    },
    /// One pattern of a set failed, so its result is null.
    PatternFailed {
        /// Its name.
        pattern: String,
        /// Why.
        error: Error,
    },
}

impl Warning {
    /// The part of the pattern that it is about, if any.
    pub fn place(&self) -> Option<&str> {
        match self {
            Warning::DeadLink { .. } => None,
            Warning::NotANumber { field: place, .. }
            | Warning::NotConverted { place, .. }
            | Warning::PatternFailed { pattern: place, .. }
            | Warning::NoStartNode { place } => Some(place),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::DeadLink { url, status: Some(status) } => {
                write!(f, "dead link {url:?}: the server answered {status}")
            }
            Warning::DeadLink { url, status: None } => {
                write!(f, "dead link {url:?}: not an absolute http(s) URL")
            }
            Warning::NotANumber { field, text } => write!(
                f,
                "`{field}` is null: cannot convert {text:?}; the `number` filter reads prices, units and grouped digits"
            ),
            Warning::NotConverted { place, wanted, text } => {
                write!(f, "{place}: cannot convert {text:?} to {wanted}")
            }
            Warning::NoStartNode { place } => write!(f, "{place}: the start node is not in the document"),
            Warning::PatternFailed { pattern, error } => write!(f, "{pattern}: {error}"),
        }
    }
}
