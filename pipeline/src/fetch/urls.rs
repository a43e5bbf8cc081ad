//! Reading URLs and hosts, and showing them without their passwords.

use std::net::Ipv6Addr;

use percent_encoding::percent_decode_str;
use url::{Host, Url};

/// Why text is no http(s) URL. It does not repeat the text, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UrlError {
    #[error("not a valid URL: {0}")]
    Invalid(#[from] url::ParseError),
    #[error("not an http or https URL")]
    NotHttp,
}

/// Parses an absolute http(s) URL and drops its fragment.
pub(crate) fn parse_http(text: &str) -> Result<Url, UrlError> {
    require_http(Url::parse(text)?)
}

/// Refuses other schemes than http(s), and drops the fragment.
pub(crate) fn require_http(mut url: Url) -> Result<Url, UrlError> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(UrlError::NotHttp);
    }
    url.set_fragment(None);
    Ok(url)
}

/// Parses a name or an address to the spelling that it has in a parsed URL.
pub(super) fn parse_host(text: &str) -> Option<Host> {
    text.parse::<Ipv6Addr>().map(Host::Ipv6).or_else(|_| Host::parse(text)).ok()
}

/// As [`parse_host`], for an option in which a user may try a wildcard or a list.
pub(crate) fn parse_one_host(text: &str) -> Option<Host> {
    parse_host(text).filter(|_| !text.contains(['*', ',']))
}

/// A user name and password for HTTP Basic authentication.
#[derive(Clone)]
pub(super) struct BasicAuth {
    pub(super) user: String,
    pub(super) password: String,
}

/// Moves the userinfo out of a URL.
pub(super) fn take_userinfo(url: &mut Url) -> Option<BasicAuth> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let login = BasicAuth { user: decode(url.username()), password: decode(url.password().unwrap_or("")) };
    remove_userinfo(url).then_some(login)
}

/// Removes the user name and password, and says whether there were any.
pub(crate) fn remove_userinfo(url: &mut Url) -> bool {
    let has_userinfo = !url.username().is_empty() || url.password().is_some();
    has_userinfo && url.set_username("").and(url.set_password(None)).is_ok()
}

/// The text as written, unless it has a user name or password to leave out.
pub(crate) fn without_userinfo(text: &str) -> String {
    match Url::parse(text) {
        Ok(mut url) if !url.cannot_be_a_base() => {
            if remove_userinfo(&mut url) {
                url.into()
            } else {
                text.to_owned()
            }
        }
        // An unescaped `/` or `#` in a password is a likely cause, so all before the last `@` goes.
        _ => match text.rsplit_once('@') {
            Some((before, after)) => {
                let scheme_end = before.find("://").map_or(0, |at| at + 3);
                format!("{}{after}", &before[..scheme_end])
            }
            None => text.to_owned(),
        },
    }
}
