//! How a matcher asks its caller for another page.

use crate::FetchError;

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
