//! Why a link could not be followed.

use std::fmt;

/// A page could not be fetched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FetchError {
    /// What was asked for.
    pub url: String,
    /// What went wrong.
    pub reason: String,
}

impl FetchError {
    /// Says why `url` could not be fetched.
    pub fn new(url: impl Into<String>, reason: impl Into<String>) -> Self {
        FetchError { url: url.into(), reason: reason.into() }
    }
}

impl fmt::Display for FetchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A page's URL may hold control characters, which must not reach a terminal.
        write!(f, "cannot fetch {}: {}", self.url.escape_debug(), self.reason)
    }
}

impl std::error::Error for FetchError {}
