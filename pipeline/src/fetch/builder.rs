//! A session's settings and their defaults.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{CONTENT_LENGTH, HeaderMap, HeaderName, HeaderValue, TRANSFER_ENCODING};
use url::{Origin, Url};

use super::clients::{Clients, certificates, proxies};
use super::cookie_file;
use super::host_rule::{HostRule, Resolver, system_resolver};
use super::retry::RetryPolicy;
use super::session::Session;
use super::setup_error::{Cause, SetupError};
use super::transport::Transport;
use super::urls::{parse_http, parse_one_host, without_userinfo};

/// The settings of a [`Session`]. Mistakes in them are reported by [`build`](Self::build).
#[must_use]
pub struct SessionBuilder {
    allowed_hosts: Vec<String>,
    trusted: Vec<Url>,
    headers: Vec<Header>,
    cookie_file: Option<PathBuf>,
    certificate_files: Vec<PathBuf>,
    user_agent: String,
    proxy: ProxyChoice,
    resolver: Arc<dyn Resolver>,
    timeout: Duration,
    retry: RetryPolicy,
    max_body: usize,
    max_redirects: usize,
    kept_origins: usize,
}

struct Header {
    origin: String,
    name: String,
    value: String,
}

enum ProxyChoice {
    Environment,
    Direct,
    Url(String),
}

impl Default for SessionBuilder {
    fn default() -> Self {
        SessionBuilder {
            allowed_hosts: Vec::new(),
            trusted: Vec::new(),
            headers: Vec::new(),
            cookie_file: None,
            certificate_files: Vec::new(),
            user_agent: Self::DEFAULT_USER_AGENT.to_owned(),
            proxy: ProxyChoice::Environment,
            resolver: Arc::new(system_resolver),
            timeout: Self::DEFAULT_TIMEOUT,
            retry: RetryPolicy { retries: Self::DEFAULT_RETRIES, first_pause: Duration::from_millis(500) },
            max_body: Self::DEFAULT_MAX_BODY,
            max_redirects: 20,
            kept_origins: Self::DEFAULT_KEPT_ORIGINS,
        }
    }
}

impl Session {
    /// Starts from the default settings.
    pub fn builder() -> SessionBuilder {
        SessionBuilder::default()
    }
}

impl SessionBuilder {
    const DEFAULT_USER_AGENT: &str = concat!("scrapec/", env!("CARGO_PKG_VERSION"));
    pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
    pub(crate) const DEFAULT_RETRIES: usize = 2;
    pub(crate) const DEFAULT_MAX_BODY: usize = 64 << 20;
    pub(crate) const DEFAULT_KEPT_ORIGINS: usize = 64;

    /// Lets pages and redirects lead to this name or address, on any port, even if it is not public.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.allowed_hosts.push(host.into());
        self
    }

    /// As [`Session::trust`], for each of `urls`.
    pub(crate) fn trust(mut self, urls: impl IntoIterator<Item = Url>) -> Self {
        self.trusted.extend(urls);
        self
    }

    /// Sends a header with every request to one origin, given as any URL on it, and to no other.
    pub fn header(mut self, origin: &str, name: &str, value: &str) -> Self {
        self.headers.push(Header { origin: origin.into(), name: name.into(), value: value.into() });
        self
    }

    /// Loads cookies from a Netscape cookie file, if it exists. [`Session::save_cookies`] writes it.
    pub fn cookie_jar(mut self, path: impl Into<PathBuf>) -> Self {
        self.cookie_file = Some(path.into());
        self
    }

    /// Trusts the certificates in a PEM or DER file, beside the system's. Each may be an authority's or a site's own.
    /// A site's name and dates are still checked.
    pub fn cacert(mut self, path: impl Into<PathBuf>) -> Self {
        self.certificate_files.push(path.into());
        self
    }

    /// Replaces `scrapec/VERSION`, for all origins.
    pub fn user_agent(mut self, user_agent: impl Into<String>) -> Self {
        self.user_agent = user_agent.into();
        self
    }

    /// Sends every request through this HTTP, HTTPS or SOCKS proxy, whatever the environment says.
    pub fn proxy(mut self, url: impl Into<String>) -> Self {
        self.proxy = ProxyChoice::Url(url.into());
        self
    }

    /// Connects directly, whatever the environment says.
    pub fn no_proxy(mut self) -> Self {
        self.proxy = ProxyChoice::Direct;
        self
    }

    /// Replaces the system's name resolution. The host rule applies to its answers.
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.resolver = Arc::new(resolver);
        self
    }

    /// Limits each attempt, from the name look-up to the body's last byte. The default is 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Sets how many more attempts may follow the first. The default is 2.
    pub fn retries(mut self, retries: usize) -> Self {
        self.retry.retries = retries;
        self
    }

    /// Sets the least pause before the first retry; it doubles from there. The default is half a second.
    pub fn retry_pause(mut self, pause: Duration) -> Self {
        self.retry.first_pause = pause;
        self
    }

    /// Limits a body's size after decompression. The default is 64 MiB.
    pub fn max_body(mut self, bytes: usize) -> Self {
        self.max_body = bytes;
        self
    }

    /// Limits the redirects of one request. The default is 20.
    pub fn max_redirects(mut self, redirects: usize) -> Self {
        self.max_redirects = redirects;
        self
    }

    /// Limits the number of origins whose idle connections stay open.
    pub(crate) fn kept_origins(mut self, most: usize) -> Self {
        self.kept_origins = most;
        self
    }

    /// Checks the settings and reads the files. Threads and TLS wait for the first request.
    pub fn build(self) -> Result<Session, SetupError> {
        let rule = Arc::new(HostRule::new(self.resolver));
        for text in &self.allowed_hosts {
            let host = parse_one_host(text).ok_or_else(|| Cause::AllowedHost(without_userinfo(text)))?;
            rule.allow(&host.to_string());
        }
        let (proxies, unusable_proxies) = match &self.proxy {
            ProxyChoice::Environment => proxies::from_environment(),
            ProxyChoice::Direct => (Matcher::builder().build_lossy(), Default::default()),
            ProxyChoice::Url(url) => (proxies::from_url(url)?, Default::default()),
        };
        let user_agent = self.user_agent.parse().map_err(|_| Cause::UserAgent)?;
        let cookies = self.cookie_file.as_deref().map(cookie_file::load).transpose()?.unwrap_or_default();
        let mut trusted = Vec::new();
        for path in &self.certificate_files {
            trusted.extend(certificates::read(path)?);
        }
        let clients = Clients {
            user_agent,
            rule,
            certificates: trusted,
            unusable_proxies,
            max_kept_origins: self.kept_origins,
            slots: Default::default(),
            kept: Default::default(),
        };
        let transport = Transport {
            clients,
            proxies,
            headers: headers_by_origin(&self.headers)?,
            cookies: Arc::new(cookies),
            timeout: self.timeout,
            max_body: self.max_body,
            runtime: Default::default(),
        };
        let session = Session {
            transport,
            logins: Default::default(),
            retry: self.retry,
            max_redirects: self.max_redirects,
            cookie_file: self.cookie_file,
        };
        self.trusted.iter().for_each(|url| session.trust(url));
        Ok(session)
    }
}

/// Whether the header describes the body's length, which only the HTTP client knows.
pub(crate) fn follows_from_request(name: &HeaderName) -> bool {
    name == CONTENT_LENGTH || name == TRANSFER_ENCODING
}

fn headers_by_origin(headers: &[Header]) -> Result<HashMap<Origin, HeaderMap>, Cause> {
    let mut by_origin = HashMap::<_, HeaderMap>::new();
    for header in headers {
        let url = parse_http(&header.origin).map_err(Cause::HeaderOrigin)?;
        let name: HeaderName = header.name.parse().map_err(|_| Cause::HeaderName)?;
        if follows_from_request(&name) {
            return Err(Cause::ReservedHeader(name));
        }
        let mut value: HeaderValue = header.value.parse().map_err(|_| Cause::HeaderValue(name.clone()))?;
        value.set_sensitive(true);
        by_origin.entry(url.origin()).or_default().append(name, value);
    }
    Ok(by_origin)
}
