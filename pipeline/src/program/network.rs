//! Turns the fetch options into a session, and paces its use.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use scrapec_runtime::{FetchError, Fetcher, PageRequest, Response};
use url::{Origin, Url};

use super::inputs::Source;
use super::options::{FetchOptions, Pairs, RunOptions, split_pairs};
use super::pattern_request;
use crate::fetch::urls::{parse_http, without_userinfo};
use crate::{Request, Session, SessionBuilder};

pub(super) struct Network {
    pub(super) session: Session,
    /// `--base-url`, less any userinfo.
    pub(super) base_url: Option<String>,
    /// What `--fetch` sends.
    pattern_request: Option<Request>,
    query: Pairs,
    form: Pairs,
    /// The origin that `--header` and `--form` are for, if either is given.
    origin: Option<Origin>,
    /// A lock for each host, so that many threads do not mean many requests at once to one server.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    stopped: AtomicBool,
}

impl Network {
    /// An error is a mistake on the command line.
    pub(super) fn new(
        options: &RunOptions,
        inputs: &[Source],
        request: Option<&PageRequest>,
    ) -> Result<Self, String> {
        let fetch = &options.fetch;
        let headers = split_pairs(&fetch.header, ':', "--header takes 'NAME: VALUE'")?;
        let form = split_pairs(&fetch.form, '=', "--form takes NAME=VALUE")?;
        let query = split_pairs(&fetch.query, '=', "--query takes NAME=VALUE")?;

        let input_urls: Vec<_> = inputs.iter().filter_map(|input| parse_http(input.url()?).ok()).collect();
        let base = options.base_url.as_deref().map(parse_base).transpose()?.flatten();
        let named = fetch.origin.as_deref().map(parse_http).transpose();
        let named = named.map_err(|problem| format!("--origin is {problem}"))?;
        let origin = match &named {
            _ if headers.is_empty() && form.is_empty() => None,
            Some(url) => Some(url.origin()),
            None => Some(only_origin(input_urls.iter().chain(&base))?),
        };
        if !form.is_empty() && !input_urls.iter().any(|url| Some(url.origin()) == origin) {
            return Err("--form needs a URL input on its origin to be sent to".to_owned());
        }
        if !query.is_empty() && input_urls.is_empty() {
            return Err("--query needs a URL input to be added to".to_owned());
        }

        let mut builder = configure(fetch);
        // All at once, so that what a page may link to does not depend on the order of the inputs.
        for host in input_urls.iter().filter_map(Url::host_str) {
            builder = builder.allow_host(host);
        }
        if let Some(origin) = origin.as_ref().map(Origin::ascii_serialization) {
            for (name, value) in &headers {
                builder = builder.header(&origin, name, value.trim());
            }
        }
        let mut pattern_request = None;
        if let Some(request) = request {
            let url =
                parse_http(&request.url).map_err(|problem| format!("the pattern's URL is {problem}"))?;
            let (users_headers, users_form) =
                if Some(url.origin()) == origin { (&headers[..], &form[..]) } else { Default::default() };
            let own_headers = pattern_request::headers(request, users_headers, fetch.user_agent.is_some());
            for (name, value) in &own_headers {
                builder = builder.header(url.as_str(), name, value.trim());
            }
            let all_headers = own_headers.iter().chain(users_headers);
            pattern_request = Some(pattern_request::to_send(request, users_form, all_headers));
        }
        let session = builder.build().map_err(|error| error.to_string())?;
        base.iter().chain(&named).for_each(|url| session.trust(url));

        let base_url = options.base_url.as_deref().map(without_userinfo);
        Ok(Network {
            session,
            base_url,
            pattern_request,
            query,
            form,
            origin,
            turns: Mutex::default(),
            stopped: false.into(),
        })
    }

    /// Gets a URL input, or the pattern's page, which is then the only input. The error is the reason
    /// alone: the final URL may hold `--query` values.
    pub(super) fn get_input(&self, url: &str) -> Result<Response, String> {
        let request = match &self.pattern_request {
            Some(request) => request.clone(),
            None if Some(parse_http(url)?.origin()) == self.origin => {
                self.form.iter().fold(Request::get(url), |request, (name, value)| request.form(name, value))
            }
            None => Request::get(url),
        };
        let request = self.query.iter().fold(request, |request, (name, value)| request.query(name, value));
        self.session.send(request).and_then(Response::error_for_status).map_err(|error| error.reason)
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

fn configure(options: &FetchOptions) -> SessionBuilder {
    let mut builder = Session::builder()
        .timeout(Duration::from_secs_f64(options.timeout))
        .retries(options.retries)
        .max_body(options.max_body);
    builder = options.user_agent.iter().fold(builder, SessionBuilder::user_agent);
    builder = options.allow_host.iter().fold(builder, SessionBuilder::allow_host);
    if let Some(path) = &options.cookie_jar {
        builder = builder.cookie_jar(path);
    }
    match options.proxy.as_deref() {
        None => builder,
        Some("") => builder.no_proxy(),
        Some(url) => builder.proxy(url),
    }
}

/// Any scheme makes a base, but only http(s) names a host to fetch from.
fn parse_base(text: &str) -> Result<Option<Url>, &'static str> {
    match Url::parse(text) {
        Ok(url) if !url.cannot_be_a_base() => Ok(parse_http(text).ok()),
        _ => Err("--base-url must be an absolute URL, such as https://shop.example/list"),
    }
}

fn only_origin<'a>(urls: impl Iterator<Item = &'a Url>) -> Result<Origin, String> {
    let origins: Vec<_> = urls.map(Url::origin).collect::<HashSet<_>>().into_iter().collect();
    match &origins[..] {
        [only] => Ok(only.clone()),
        _ => Err(format!(
            "--header and --form go to one origin, but the inputs and base URL have {}; name it with --origin URL",
            origins.len()
        )),
    }
}

// An extractor outside the runtime cannot read its context, so what a pattern is given is tested here.
#[cfg(test)]
#[path = "../../tests/unit/network.rs"]
mod tests;
