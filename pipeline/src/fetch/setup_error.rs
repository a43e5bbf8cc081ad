//! Why a session cannot be built.

use std::io;
use std::path::PathBuf;

use reqwest::header::HeaderName;

use super::urls::UrlError;

/// What a proxy's URL must be.
pub(super) const PROXY_FORM: &str = "an http, https, socks4, socks4a, socks5 or socks5h URL";

/// A setting is wrong, or the cookie jar or a certificate cannot be read. The message holds no secret.
///
/// If a file cannot be read, [`source`](std::error::Error::source) gives the [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SetupError(#[from] Cause);

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("cannot allow {0:?}: give one name or address, with no scheme, port or wildcard")]
    AllowedHost(String),
    #[error("the proxy must be {PROXY_FORM}")]
    Proxy,
    #[error("the user agent has a control character")]
    UserAgent,
    #[error("a header's origin is {0}")]
    HeaderOrigin(#[source] UrlError),
    /// The name is not shown, as it may be a value in the wrong place.
    #[error("a header's name is empty or has a forbidden character")]
    HeaderName,
    #[error("the header {0} follows from the request and cannot be set")]
    ReservedHeader(HeaderName),
    #[error("the header {0} has a control character")]
    HeaderValue(HeaderName),
    #[error("cannot read the {what} {}: {source}", path.display())]
    Unreadable { what: &'static str, path: PathBuf, source: io::Error },
    /// The line's text is not shown, as it holds a cookie.
    #[error("{}:{line}: not a Netscape cookie file: {problem}", path.display())]
    CookieFile { path: PathBuf, line: usize, problem: &'static str },
    #[error("{} is not a file of certificates in PEM or DER form, or one of them is damaged", .0.display())]
    Certificate(PathBuf),
}
