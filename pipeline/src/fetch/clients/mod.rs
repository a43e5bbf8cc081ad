//! The HTTP clients, each made when a request first needs it.

pub(super) mod certificates;
pub(super) mod proxies;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use hyper_util::client::proxy::matcher::Intercept;
use reqwest::Client;
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, HeaderValue};
use url::{Origin, Url};

use super::host_rule::{CheckedResolver, HostRule};
use super::request_error::RequestError;

const IDLE_TIME: Duration = Duration::from_secs(15);

/// Real sites send hundreds. The client reserves room for this many before it reads each answer.
const MAX_HEADERS: usize = 2000;
/// Chromium's limit.
const MAX_HTTP2_HEADER_BYTES: u32 = 256 << 10;

pub(super) struct Clients {
    pub(super) user_agent: HeaderValue,
    pub(super) rule: Arc<HostRule>,
    pub(super) certificates: Vec<certificates::Certificate>,
    pub(super) unusable_proxies: proxies::Unusable,
    /// A client limits idle connections only for each origin, so a broad crawl would run out of descriptors.
    pub(super) max_kept_origins: usize,
    /// Indexed by whether the URL is https, goes to that scheme's proxy, and keeps its connection.
    pub(super) slots: [[[OnceLock<Client>; 2]; 2]; 2],
    /// The origins whose connections are kept, and when each was last used.
    pub(super) kept: Mutex<HashMap<Origin, Instant>>,
}

impl Clients {
    pub(super) fn get(&self, url: &Url, proxy: Option<&Intercept>) -> Result<&Client, RequestError> {
        let (https, keeps) = (url.scheme() == "https", self.may_keep(url.origin()));
        let slot = &self.slots[usize::from(https)][usize::from(proxy.is_some())][usize::from(keeps)];
        if let Some(client) = slot.get() {
            return Ok(client);
        }
        let proxy_host = proxy.and_then(|proxy| proxy.uri().host()).map(str::to_owned);
        let codings = (ACCEPT_ENCODING, HeaderValue::from_static("zstd,gzip,deflate,br"));
        let mut builder = Client::builder()
            // The intake undoes the codings, even if another crate has turned on reqwest's own decoders.
            .no_gzip()
            .no_deflate()
            .no_brotli()
            .no_zstd()
            .default_headers(HeaderMap::from_iter([codings]))
            .user_agent(self.user_agent.clone())
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http1_max_headers(MAX_HEADERS)
            .http2_max_header_list_size(MAX_HTTP2_HEADER_BYTES)
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(CheckedResolver { rule: self.rule.clone(), proxy_host })
            .pool_idle_timeout(IDLE_TIME)
            .pool_max_idle_per_host(if keeps { usize::MAX } else { 0 })
            .no_proxy();
        if let Some(proxy) = proxy {
            self.unusable_proxies.check(https)?;
            builder = builder.proxy(proxies::to_reqwest(proxy)?);
        }
        if !https && proxy.is_none_or(|proxy| proxy.uri().scheme_str() != Some("https")) {
            // Loading the system's certificates is slow, and fails on a machine that has none.
            builder = builder.tls_certs_only([]);
        } else if !self.certificates.is_empty() {
            let config = certificates::tls_config(&self.certificates).map_err(|error| {
                RequestError::conclusive("certificate", format!("cannot set up TLS: {error}"))
            })?;
            builder = builder.tls_backend_preconfigured(config);
        }
        let client = builder.build()?;
        Ok(slot.get_or_init(|| client))
    }

    fn may_keep(&self, origin: Origin) -> bool {
        let (mut kept, now) = (self.kept.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        if !kept.contains_key(&origin) {
            kept.retain(|_, used| now - *used < IDLE_TIME);
            if kept.len() == self.max_kept_origins {
                return false;
            }
        }
        kept.insert(origin, now);
        true
    }
}
