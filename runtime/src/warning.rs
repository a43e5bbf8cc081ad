//! What an extraction reports without stopping.

use std::fmt;

use crate::Error;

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
    /// A followed page does not match the part of the pattern that is meant for it.
    PageDoesNotMatch {
        /// The page's URL, after any redirects.
        url: String,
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
    /// A required field has no value, so its record is left out or the page does not match.
    Missing {
        /// Its name, after those of the fields around it.
        field: String,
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
            Warning::DeadLink { .. } | Warning::PageDoesNotMatch { .. } => None,
            Warning::NotANumber { field: place, .. }
            | Warning::Missing { field: place }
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
            Warning::PageDoesNotMatch { url } => write!(f, "the followed page {url:?} does not match"),
            Warning::NotANumber { field, text } => write!(
                f,
                "`{field}` is null: cannot convert {text:?}; the `number` filter reads prices, units and grouped digits"
            ),
            Warning::NotConverted { place, wanted, text } => {
                write!(f, "{place}: cannot convert {text:?} to {wanted}")
            }
            Warning::Missing { field } => write!(f, "{field}: this field is required, and has no value"),
            Warning::NoStartNode { place } => write!(f, "{place}: the start node is not in the document"),
            Warning::PatternFailed { pattern, error } => write!(f, "{pattern}: {error}"),
        }
    }
}
