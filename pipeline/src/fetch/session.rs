//! The session: whose URL it is, and what a redirect keeps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{PoisonError, RwLock};
use std::{fmt, io};

use scrapec_runtime::{FetchError, Fetcher, Response};
use url::{Origin, Url};

use super::cookie_file;
use super::download::Download;
use super::reply::{Reply, Wanted};
use super::request::Request;
use super::request_error::RequestError;
use super::retry::RetryPolicy;
use super::setup_error::SetupError;
use super::transport::{Hop, Transport};
use super::urls::{BasicAuth, parse_http, require_http, take_userinfo, without_userinfo};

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
    pub(crate) transport: Transport,
    /// The userinfo of the URLs that the user chose. Each serves one origin only.
    pub(super) logins: RwLock<HashMap<Origin, BasicAuth>>,
    pub(crate) retry: RetryPolicy,
    pub(super) max_redirects: usize,
    pub(crate) cookie_file: Option<PathBuf>,
}

impl Session {
    /// Gets a URL that you chose.
    pub fn get(&self, url: &str) -> Result<Response, FetchError> {
        self.send(Request::get(url))
    }

    /// Sends a request to a URL that you chose.
    pub fn send(&self, request: Request) -> Result<Response, FetchError> {
        self.send_for(request, Wanted::Whole).map(|(url, reply)| reply.into_response(url))
    }

    /// As [`send`](Self::send), but returns when the headers have come, or for HTML its start. The body has
    /// no size limit, and the time-out is for each wait for more of it. Nothing is retried once this has returned.
    pub fn open(&self, request: Request) -> Result<Download, FetchError> {
        let (url, reply) = self.send_for(request, Wanted::Head)?;
        let body = reply.unread.expect("only a redirect has no body");
        Ok(Download::new(url.into(), reply.status, reply.content_type, body))
    }

    /// Writes the cookies to the file given to [`cookie_jar`](crate::SessionBuilder::cookie_jar), if there is one.
    pub fn save_cookies(&self) -> io::Result<()> {
        let Some(path) = &self.cookie_file else { return Ok(()) };
        self.transport.cookies.is_unsaved.store(false, Ordering::SeqCst);
        cookie_file::save(&self.transport.cookies, path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot save the cookie jar {}: {error}", path.display()))
        })
    }

    /// Takes a URL as the user's: its host is allowed, and its userinfo serves its origin from now on.
    pub(crate) fn trust(&self, url: &Url) {
        self.transport.clients.rule.allow(url.host_str().unwrap_or_default());
        if let Some(login) = take_userinfo(&mut url.clone()) {
            self.logins.write().unwrap_or_else(PoisonError::into_inner).insert(url.origin(), login);
        }
    }

    fn send_for(&self, request: Request, wanted: Wanted) -> Result<(Url, Reply), FetchError> {
        let outcome = parse_http(&request.url).map_err(RequestError::from).and_then(|mut url| {
            self.trust(&url);
            if !request.query.is_empty() {
                url.query_pairs_mut().extend_pairs(&request.query);
            }
            self.follow_redirects(self.first_hop(url, request.form), wanted)
        });
        outcome.map_err(|failure| FetchError::new(without_userinfo(&request.url), failure.reason))
    }

    fn follow_redirects(&self, mut hop: Hop, wanted: Wanted) -> Result<(Url, Reply), RequestError> {
        loop {
            let attempt = || self.transport.exchange(&hop, wanted);
            let reply = self.retry.run(&hop, attempt).map_err(|failure| hop.locate(failure))?;
            match self.next_hop(&hop, &reply)? {
                Some(next) => hop = next,
                None => return Ok((hop.url, reply)),
            }
        }
    }

    pub(crate) fn first_hop(&self, url: Url, form: Option<String>) -> Hop {
        self.hop(url, form, None, 0)
    }

    /// Where the reply redirects to, if anywhere.
    pub(crate) fn next_hop(&self, from: &Hop, reply: &Reply) -> Result<Option<Hop>, RequestError> {
        let refused = |reason| RequestError::conclusive("redirects", reason);
        let Some(target) = &reply.redirect_target else { return Ok(None) };
        let url = from.url.join(target).map_err(|error| error.to_string());
        let url = url.and_then(|url| require_http(url).map_err(|error| error.to_string()));
        let url = url.map_err(|problem| refused(format!("cannot follow a redirect: {problem}")))?;
        let same_origin = url.origin() == from.url.origin();
        let form = from.form.clone().filter(|_| matches!(reply.status, 307 | 308));
        if form.is_some() && !same_origin {
            let origin = url.origin().ascii_serialization();
            return Err(refused(format!(
                "refused: a redirect would send the form to another origin, {origin}"
            )));
        }
        if from.redirects == self.max_redirects {
            return Err(refused(format!("more than {} redirects", self.max_redirects)));
        }
        Ok(Some(self.hop(url, form, from.login.clone().filter(|_| same_origin), from.redirects + 1)))
    }

    fn hop(&self, mut url: Url, form: Option<String>, carried: Option<BasicAuth>, redirects: usize) -> Hop {
        let logins = self.logins.read().unwrap_or_else(PoisonError::into_inner);
        let login = take_userinfo(&mut url).or(carried).or_else(|| logins.get(&url.origin()).cloned());
        Hop { url, form, login, redirects }
    }
}

/// What runs and crawls need besides.
impl Session {
    /// Allows the hosts for which `is_named` holds. Only the first call counts.
    pub(crate) fn trust_hosts(&self, is_named: impl Fn(&str) -> bool + Send + Sync + 'static) {
        _ = self.transport.clients.rule.also_named.set(Box::new(is_named));
    }

    /// Replaces all cookies with those of a file.
    pub(crate) fn load_cookies(&mut self, path: &Path) -> Result<(), SetupError> {
        self.transport.cookies = cookie_file::load(path)?.into();
        Ok(())
    }

    pub(crate) fn has_unsaved_cookies(&self) -> bool {
        self.cookie_file.is_some() && self.transport.cookies.is_unsaved.load(Ordering::SeqCst)
    }

    pub(crate) fn user_agent(&self) -> &str {
        str::from_utf8(self.transport.clients.user_agent.as_bytes()).unwrap_or_default()
    }
}

impl Fetcher for Session {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        parse_http(url)
            .map_err(RequestError::from)
            .and_then(|url| self.follow_redirects(self.first_hop(url, None), Wanted::Page))
            .map(|(url, reply)| reply.into_response(url))
            .map_err(|failure| FetchError::new(without_userinfo(url), failure.reason))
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
