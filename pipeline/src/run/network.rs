//! Turns the fetch options into a session, and paces its use.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use scrapec_runtime::{FetchError, Fetcher, PageRequest, Response};
use url::{Origin, Url};

use super::inputs::Source;
use super::options::RunOptions;
use super::pattern_request;
use crate::error::RunError;
use crate::extract::Failure;
use crate::fetch::urls::{parse_http, without_userinfo};
use crate::fetch::{Download, Request, Session};
use crate::options::{Pairs, RequestSettings, parse_base};

pub(super) struct Network {
    pub(super) session: Session,
    /// `--base-url`, less any userinfo.
    pub(super) base_url: Option<String>,
    /// What `--fetch` sends.
    pattern_request: Option<Request>,
    posts_pattern_data: bool,
    query: Pairs,
    form: Pairs,
    /// The origin that `--header` and `--form` are for, if either is given.
    origin: Option<Origin>,
    /// A lock for each host, so that many threads do not mean many requests at once to one server.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    stopped: AtomicBool,
}

impl Network {
    pub(super) fn new(
        options: &RunOptions,
        inputs: &[Source],
        request: Option<&PageRequest>,
    ) -> Result<Self, RunError> {
        let fetch = &options.common.fetch;
        let input_urls: Vec<_> = inputs.iter().filter_map(|input| parse_http(input.url()?).ok()).collect();
        let base = options.base_url.as_deref().map(parse_base).transpose()?.flatten();
        let origins: Vec<_> = input_urls.iter().chain(&base).map(Url::origin).collect();
        let RequestSettings { mut builder, origin, headers, form, query } =
            fetch.request_settings(&origins)?;
        if !form.is_empty() && !input_urls.iter().any(|url| Some(url.origin()) == origin) {
            return Err(RunError::mistake("--form needs a URL input on its origin to be sent to"));
        }
        if !query.is_empty() && input_urls.is_empty() {
            return Err(RunError::mistake("--query needs a URL input to be added to"));
        }

        // All at once, so that what a page may link to does not depend on the order of the inputs.
        for host in input_urls.iter().filter_map(Url::host_str) {
            builder = builder.allow_host(host);
        }
        let mut pattern_request = None;
        if let Some(request) = request {
            let url = parse_http(&request.url)
                .map_err(|problem| RunError::mistake(format!("the pattern's URL is {problem}")))?;
            let (users_headers, users_form) =
                if Some(url.origin()) == origin { (&headers[..], &form[..]) } else { Default::default() };
            let own_headers = pattern_request::headers(request, users_headers, fetch.user_agent.is_some());
            for (name, value) in &own_headers {
                builder = builder.header(url.as_str(), name, value.trim());
            }
            let all_headers = own_headers.iter().chain(users_headers);
            pattern_request = Some(pattern_request::to_send(request, users_form, all_headers));
        }
        let session = builder.trust(base).build().map_err(RunError::Session)?;

        let base_url = options.base_url.as_deref().map(without_userinfo);
        Ok(Network {
            session,
            base_url,
            pattern_request,
            posts_pattern_data: request.is_some_and(|request| !request.data.is_empty()),
            query,
            form,
            origin,
            turns: Mutex::default(),
            stopped: false.into(),
        })
    }

    /// Gets a URL input, or the pattern's page, which is then the only input. The error is the reason
    /// alone: the final URL may hold `--query` values.
    pub(super) fn open_input(&self, url: &str) -> Result<Download, Failure> {
        let request = match &self.pattern_request {
            Some(request) => request.clone(),
            None if self.is_for_origin(url) => {
                self.form.iter().fold(Request::get(url), |request, (name, value)| request.form(name, value))
            }
            None => Request::get(url),
        };
        let request = self.query.iter().fold(request, |request, (name, value)| request.query(name, value));
        let download =
            self.session.open(request).map_err(|error| Failure::new("not fetched", error.reason))?;
        let status = download.status;
        download.error_for_status().map_err(|error| Failure::new(format!("HTTP {status}"), error.reason))
    }

    /// Whether asking for an input again can do no harm.
    pub(super) fn is_repeatable(&self, url: &str) -> bool {
        !self.posts_pattern_data && (self.form.is_empty() || !self.is_for_origin(url))
    }

    fn is_for_origin(&self, url: &str) -> bool {
        parse_http(url).is_ok_and(|url| Some(url.origin()) == self.origin)
    }

    pub(super) fn save_cookies(&self) -> Result<(), RunError> {
        self.session.save_cookies().map_err(RunError::Cookies)
    }

    /// Fails all further follows, so that the documents in progress end soon.
    pub(super) fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

impl Fetcher for Network {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let host = Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
        let turn = self.turns.lock().unwrap_or_else(PoisonError::into_inner).entry(host).or_default().clone();
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        if self.stopped.load(Ordering::Relaxed) {
            return Err(FetchError::new(without_userinfo(url), "the run has stopped"));
        }
        self.session.fetch(url)
    }

    fn is_well_formed(&self, url: &str) -> bool {
        self.session.is_well_formed(url)
    }
}

// An extractor outside the runtime cannot read its context, so what a pattern is given is tested here.
#[cfg(test)]
#[path = "../../tests/unit/network.rs"]
mod tests;
