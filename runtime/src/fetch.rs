//! How a matcher asks its caller for another page.

use std::fmt;

use crate::Input;

/// Gets the pages that a pattern follows.
pub trait Fetcher: Send + Sync {
    /// Sends a GET request for an absolute http(s) URL and follows redirects.
    ///
    /// The URL came from a page, so it cannot be trusted, and it is not percent-encoded.
    /// Every HTTP status is an `Ok`: the matcher tells dead links from failures.
    fn fetch(&self, url: &str) -> Result<Response, FetchError>;

    /// Whether `url` is a URL at all. A link that is not, such as `http://[link]`, is dead.
    fn is_well_formed(&self, _url: &str) -> bool {
        true
    }
}

/// A server's final answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// The URL that answered, after redirects.
    pub url: String,
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// The body, decompressed.
    pub body: Vec<u8>,
}

impl Response {
    /// Makes any status but 2xx an error.
    pub fn error_for_status(self) -> Result<Self, FetchError> {
        match self.status {
            200..300 => Ok(self),
            status => Err(FetchError::new(self.url, format!("the server answered {status}"))),
        }
    }
}

impl<'a> From<&'a Response> for Input<'a> {
    fn from(response: &'a Response) -> Self {
        Input::Bytes { bytes: &response.body, content_type: response.content_type.as_deref() }
    }
}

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
