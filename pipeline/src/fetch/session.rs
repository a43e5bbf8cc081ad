//! The session: whose URL it is, and what a redirect keeps.

use std::path::PathBuf;
use std::{fmt, io};

use reqwest::header::CONTENT_TYPE;
use scrapec_runtime::{FetchError, Fetcher, Response};
use url::Url;

use super::credentials::{Credentials, Login};
use super::retry::RetryPolicy;
use super::transport::{Hop, Reply, Transport};
use super::urls::{parse_http, require_http, without_userinfo};
use super::{Request, SessionBuilder, cookie_file};

/// A blocking HTTP client with cookies, which threads can share.
///
/// [`get`](Self::get) and [`send`](Self::send) are for URLs that you chose: they exempt the host from
/// the host rule for the rest of the session. [`Fetcher::fetch`] is for URLs that came from a page.
/// Every HTTP status is an `Ok`.
///
/// ```no_run
/// use scrapec_pipeline::{Request, Session};
///
/// let session = Session::builder().cookie_jar("cookies.txt").build()?;
/// session.send(Request::post("https://shop.example/login").form("user", "ada"))?.error_for_status()?;
/// let orders = session.get("https://shop.example/orders")?.error_for_status()?;
/// session.save_cookies()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    pub(super) transport: Transport,
    pub(super) credentials: Credentials,
    pub(super) retry: RetryPolicy,
    pub(super) max_redirects: usize,
    pub(super) cookie_file: Option<PathBuf>,
}

impl Session {
    /// Starts from the default settings.
    pub fn builder() -> SessionBuilder {
        SessionBuilder::default()
    }

    /// Gets a URL that you chose.
    pub fn get(&self, url: &str) -> Result<Response, FetchError> {
        self.send(Request::get(url))
    }

    /// Sends a request to a URL that you chose.
    pub fn send(&self, request: Request) -> Result<Response, FetchError> {
        let outcome = parse_http(&request.url).and_then(|mut url| {
            self.trust(&url);
            if !request.query.is_empty() {
                url.query_pairs_mut().extend_pairs(&request.query);
            }
            self.follow_redirects(url, request.form)
        });
        outcome.map_err(|reason| FetchError::new(without_userinfo(&request.url), reason))
    }

    /// Writes the cookies to the file given to [`SessionBuilder::cookie_jar`], if there is one.
    pub fn save_cookies(&self) -> io::Result<()> {
        let Some(path) = &self.cookie_file else { return Ok(()) };
        cookie_file::save(&self.transport.cookies, path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot save the cookie jar {}: {error}", path.display()))
        })
    }

    /// Takes a URL as the user's: its host is allowed, and its userinfo serves its origin from now on.
    pub(crate) fn trust(&self, url: &Url) {
        self.transport.rule.allow(url.host_str().unwrap_or_default());
        if let Some(login) = Login::take_from(&mut url.clone()) {
            self.credentials.remember(url.origin(), login);
        }
    }

    fn follow_redirects(&self, url: Url, form: Option<String>) -> Result<Response, String> {
        let mut hop = self.hop(url, form, None);
        for redirects in 0..=self.max_redirects {
            let origin = hop.url.origin();
            let attempt = || self.transport.exchange(&hop, self.credentials.headers(&origin));
            let reply = self.retry.run(hop.form.is_none(), attempt).map_err(|failure| match redirects {
                0 => failure.reason,
                _ => format!("redirected to {}: {}", origin.ascii_serialization(), failure.reason),
            })?;
            match reply.redirect_target() {
                Some(target) => hop = self.redirect(hop, &reply, &target)?,
                None => {
                    let content_type = reply.header(CONTENT_TYPE);
                    let Reply { status, body, .. } = reply;
                    return Ok(Response { url: hop.url.into(), status, content_type, body });
                }
            }
        }
        Err(format!("more than {} redirects", self.max_redirects))
    }

    fn redirect(&self, from: Hop, reply: &Reply, target: &str) -> Result<Hop, String> {
        let url = from.url.join(target).map_err(|error| error.to_string()).and_then(require_http);
        let url = url.map_err(|problem| format!("cannot follow a redirect: {problem}"))?;
        let same_origin = url.origin() == from.url.origin();
        let form = from.form.filter(|_| matches!(reply.status, 307 | 308));
        if form.is_some() && !same_origin {
            let origin = url.origin().ascii_serialization();
            return Err(format!("refused: a redirect would send the form to another origin, {origin}"));
        }
        Ok(self.hop(url, form, from.login.filter(|_| same_origin)))
    }

    fn hop(&self, mut url: Url, form: Option<String>, carried: Option<Login>) -> Hop {
        let login = Login::take_from(&mut url).or(carried).or_else(|| self.credentials.login(&url.origin()));
        Hop { url, form, login }
    }
}

impl Fetcher for Session {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        parse_http(url)
            .and_then(|url| self.follow_redirects(url, None))
            .map_err(|reason| FetchError::new(without_userinfo(url), reason))
    }

    fn is_well_formed(&self, url: &str) -> bool {
        parse_http(url).is_ok()
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}
