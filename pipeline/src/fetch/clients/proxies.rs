//! Which proxy a request goes through.

use std::env;

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::Proxy;

use crate::fetch::request_error::RequestError;
use crate::fetch::setup_error::{Cause, PROXY_FORM};

/// It takes the place of a proxy that cannot be used, so that `NO_PROXY` still decides which requests need one.
/// The name is reserved, and nothing connects to it.
const STAND_IN: &str = "http://unusable.invalid";

/// For http and then https URLs, the variable that names their proxy, if it cannot be used.
#[derive(Default)]
pub(in crate::fetch) struct Unusable([Option<&'static str>; 2]);

impl Unusable {
    /// The value is not shown, as a password in a malformed URL cannot be told from the rest.
    pub(super) fn check(&self, https: bool) -> Result<(), RequestError> {
        let Some(name) = self.0[usize::from(https)] else { return Ok(()) };
        Err(RequestError::conclusive(
            "proxy",
            format!(
                "the proxy variable {name} is not {PROXY_FORM}, such as http://host:3128; correct it, or connect directly with --proxy ''"
            ),
        ))
    }
}

pub(in crate::fetch) fn from_url(url: &str) -> Result<Matcher, Cause> {
    let matcher = is_usable(url).then(|| Matcher::builder().all(url).build_lossy());
    matcher.ok_or(Cause::Proxy)
}

/// The library's own reading passes over a bad value, and would connect directly.
pub(in crate::fetch) fn from_environment() -> (Matcher, Unusable) {
    // Under CGI a visitor sets HTTP_PROXY, with a `Proxy` header. Windows cannot tell it from http_proxy.
    let for_http = match env::var_os("REQUEST_METHOD") {
        None => &["HTTP_PROXY", "http_proxy"][..],
        Some(_) if cfg!(windows) => &[],
        Some(_) => &["http_proxy"],
    };
    let [(http, bad_http), (https, bad_https)] = [for_http, &["HTTPS_PROXY", "https_proxy"]].map(|names| {
        match first_set(names).or_else(|| first_set(&["ALL_PROXY", "all_proxy"])) {
            Some((name, url)) if !is_usable(&url) => (STAND_IN.to_owned(), Some(name)),
            found => (found.map(|(_, url)| url).unwrap_or_default(), None),
        }
    });
    let exempt = first_set(&["NO_PROXY", "no_proxy"]).map(|(_, hosts)| hosts).unwrap_or_default();
    (Matcher::builder().http(http).https(https).no(exempt).build_lossy(), Unusable([bad_http, bad_https]))
}

/// The first of these variables that is not empty, and its value.
fn first_set(names: &[&'static str]) -> Option<(&'static str, String)> {
    let mut values =
        names.iter().filter_map(|&name| Some((name, env::var_os(name)?.to_string_lossy().into_owned())));
    values.find(|(_, value)| !value.is_empty())
}

fn is_usable(url: &str) -> bool {
    // With one of these unescaped in it, a part of the password would be taken for the host.
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let is_misread =
        after_scheme.rsplit_once('@').is_some_and(|(login, _)| login.contains(['/', '?', '#', '@']));
    let any_site = "http://site.invalid/".parse().expect("it is a URI");
    let proxy = Matcher::builder().all(url).build_lossy().intercept(&any_site);
    !is_misread && proxy.is_some_and(|proxy| to_reqwest(&proxy).is_ok())
}

pub(super) fn to_reqwest(intercept: &Intercept) -> reqwest::Result<Proxy> {
    let proxy = Proxy::all(intercept.uri().to_string())?;
    Ok(match (intercept.basic_auth(), intercept.raw_auth()) {
        (Some(header), _) => proxy.custom_http_auth(header.clone()),
        (None, Some((user, password))) => proxy.basic_auth(user, password),
        (None, None) => proxy,
    })
}
