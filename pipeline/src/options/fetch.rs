//! The options for URLs and followed links.
//!
//! Clap repeats a value that it rejects, so options that may hold a secret are plain strings here.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use scrapec_runtime::Error;
use url::{Origin, Url};

use super::defaults::defaults;
use crate::error::RunError;
use crate::fetch::urls::parse_http;
use crate::fetch::{Session, SessionBuilder};

pub(crate) type Pairs = Vec<(String, String)>;

/// The options for URLs and followed links.
#[derive(clap::Args, Clone)]
#[command(about = None, long_about = None, next_help_heading = "Fetching")]
pub struct FetchOptions {
    /// Let links and redirects lead to this host although it is not public; repeatable
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<String>,

    /// Send this header to one origin; repeatable
    #[arg(long, value_name = "NAME: VALUE")]
    pub header: Vec<String>,

    /// POST this field to the URL inputs on one origin; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub form: Vec<String>,

    /// The origin that --header and --form are for, unless the inputs and base URL have just one
    #[arg(long, value_name = "URL")]
    pub origin: Option<String>,

    /// Add this parameter to every URL input; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub query: Vec<String>,

    /// Load cookies from this Netscape cookie file, and save them to it
    #[arg(long, value_name = "FILE")]
    pub cookie_jar: Option<PathBuf>,

    /// Also trust this authority's or self-signed certificate, in PEM or DER; repeatable
    #[arg(long, value_name = "FILE")]
    pub cacert: Vec<PathBuf>,

    /// The User-Agent header, for all origins [default: the pattern's, or scrapec/VERSION]
    #[arg(long, value_name = "TEXT")]
    pub user_agent: Option<String>,

    /// Use this HTTP or SOCKS proxy, or none if empty [default: from the environment]
    #[arg(long, value_name = "URL")]
    pub proxy: Option<String>,

    /// The limit for each attempt at a request, body included
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    #[arg(default_value_t = SessionBuilder::DEFAULT_TIMEOUT.as_secs_f64())]
    pub timeout: f64,

    /// How many more attempts may follow one that failed
    #[arg(long, value_name = "N", default_value_t = SessionBuilder::DEFAULT_RETRIES)]
    pub retries: usize,

    /// The limit for a decompressed body, in bytes or with K, M or G [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_body: Option<usize>,
}

impl Default for FetchOptions {
    fn default() -> Self {
        defaults()
    }
}

/// What the options add to requests.
pub(crate) struct RequestSettings {
    /// It trusts `--origin`, and has `headers` set for `origin`.
    pub(crate) builder: SessionBuilder,
    /// The origin that `--header` and `--form` are for, if either is given.
    pub(crate) origin: Option<Origin>,
    pub(crate) headers: Pairs,
    pub(crate) form: Pairs,
    pub(crate) query: Pairs,
}

impl FetchOptions {
    /// `origins` are those of the inputs and the base URL.
    pub(crate) fn request_settings(&self, origins: &[Origin]) -> Result<RequestSettings, RunError> {
        let headers = split_pairs(&self.header, ':', "--header takes 'NAME: VALUE'")?;
        let form = split_pairs(&self.form, '=', "--form takes NAME=VALUE")?;
        let query = split_pairs(&self.query, '=', "--query takes NAME=VALUE")?;
        let named = self.origin.as_deref().map(parse_http).transpose();
        let named = named.map_err(|problem| RunError::mistake(format!("--origin is {problem}")))?;
        let origin = match &named {
            _ if headers.is_empty() && form.is_empty() => None,
            Some(url) => Some(url.origin()),
            None => Some(only_origin(origins)?),
        };
        let mut builder = self.session_builder().trust(named);
        if let Some(origin) = origin.as_ref().map(Origin::ascii_serialization) {
            for (name, value) in &headers {
                builder = builder.header(&origin, name, value.trim());
            }
        }
        Ok(RequestSettings { builder, origin, headers, form, query })
    }

    /// What `--max-body` comes to.
    pub(crate) fn body_limit(&self) -> usize {
        self.max_body.unwrap_or(SessionBuilder::DEFAULT_MAX_BODY)
    }

    /// All but what is for one origin or one request.
    fn session_builder(&self) -> SessionBuilder {
        let mut builder = Session::builder()
            .timeout(Duration::from_secs_f64(self.timeout))
            .retries(self.retries)
            .max_body(self.body_limit());
        builder = self.user_agent.iter().fold(builder, SessionBuilder::user_agent);
        builder = self.allow_host.iter().fold(builder, SessionBuilder::allow_host);
        builder = self.cacert.iter().fold(builder, SessionBuilder::cacert);
        if let Some(path) = &self.cookie_jar {
            builder = builder.cookie_jar(path);
        }
        match self.proxy.as_deref() {
            None => builder,
            Some("") => builder.no_proxy(),
            Some(url) => builder.proxy(url),
        }
    }
}

/// Reads `--base-url`. Any scheme makes a base, but only http(s) names a host to fetch from.
pub(crate) fn parse_base(text: &str) -> Result<Option<Url>, RunError> {
    match Url::parse(text) {
        Ok(url) if !url.cannot_be_a_base() => Ok(parse_http(text).ok()),
        _ => Err(RunError::mistake("--base-url must be an absolute URL, such as https://shop.example/list")),
    }
}

fn only_origin(origins: &[Origin]) -> Result<Origin, RunError> {
    let origins: Vec<_> = origins.iter().collect::<HashSet<_>>().into_iter().collect();
    match &origins[..] {
        [only] => Ok((*only).clone()),
        _ => Err(RunError::mistake(format!(
            "--header and --form go to one origin, but the inputs and base URL have {}; name it with --origin URL",
            origins.len()
        ))),
    }
}

/// The error is `usage` alone, as the text may be a secret.
pub fn split_pairs(texts: &[String], separator: char, usage: &str) -> Result<Pairs, RunError> {
    let split = |text: &String| text.split_once(separator).map(|(name, value)| (name.into(), value.into()));
    texts.iter().map(split).collect::<Option<_>>().ok_or_else(|| RunError::mistake(usage))
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    let is_duration = |&seconds: &f64| Duration::try_from_secs_f64(seconds).is_ok_and(|time| !time.is_zero());
    text.parse().ok().filter(is_duration).ok_or("expected a number of seconds above 0")
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let bytes =
        scrapec_runtime::limits::parse_size(text).ok_or("expected a size such as 500000, 800K or 64M")?;
    (1..=Error::MAX_DOCUMENT_BYTES)
        .contains(&bytes)
        .then_some(bytes)
        .ok_or("expected a size above 0 and under 2G")
}
