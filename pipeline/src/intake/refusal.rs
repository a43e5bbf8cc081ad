//! Why bytes give no document.

use std::io;
use std::sync::Arc;

// The kinds of refusal, in the words that a summary counts them under.
pub(crate) const NO_PAGE: &str = "no page";
pub(crate) const CUT_OFF: &str = "cut off";
pub(crate) const UNREADABLE: &str = "unreadable";
pub(super) const UNDECODABLE: &str = "undecodable body";
pub(crate) const TOO_LARGE: &str = "too large";
pub(crate) const NOT_JSON: &str = "invalid JSON";

/// A reader carries it inside an [`io::Error`], and the conversions both ways keep its kind.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct Refusal {
    pub(crate) kind: &'static str,
    pub(crate) reason: String,
    source: Option<Arc<io::Error>>,
}

impl Refusal {
    pub(crate) fn new(kind: &'static str, reason: impl Into<String>) -> Refusal {
        Refusal { kind, reason: reason.into(), source: None }
    }

    pub(super) fn caused_by(self, source: io::Error) -> Refusal {
        Refusal { source: Some(source.into()), ..self }
    }

    pub(crate) fn too_large(max_body: usize) -> Refusal {
        Refusal::new(
            TOO_LARGE,
            format!("the body is over the limit of {max_body} bytes, which --max-body sets"),
        )
    }

    pub(crate) fn no_page(what: &str) -> Refusal {
        Refusal::new(NO_PAGE, format!("not a page, but {what}"))
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        error.downcast().unwrap_or_else(|error| Refusal::new(UNREADABLE, error.to_string()).caused_by(error))
    }
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> io::Error {
        io::Error::other(refusal)
    }
}
