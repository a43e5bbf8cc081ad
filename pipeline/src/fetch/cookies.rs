//! Which cookies a server may set, and which go with a request.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::{Cookie, CookieDomain, CookieStore};
use reqwest::header::{COOKIE, HeaderMap, HeaderValue, SET_COOKIE};
use url::{Host, Url};

/// The limit that browsers put on a name and value together.
const MAX_COOKIE_BYTES: usize = 4096;

/// A store for each registrable domain, so that no cookie can reach past one.
#[derive(Default)]
pub(super) struct CookieJar(Mutex<HashMap<String, CookieStore>>);

impl CookieJar {
    /// Takes the `Set-Cookie` headers of a response from `url`, and ignores those that break a rule.
    pub(super) fn receive(&self, url: &Url, headers: &HeaderMap) {
        for header in headers.get_all(SET_COOKIE) {
            if let Ok(text) = str::from_utf8(header.as_bytes())
                && let Ok(cookie) = Cookie::parse(text, url)
            {
                self.insert(cookie.into_owned(), url);
            }
        }
    }

    pub(super) fn insert(&self, mut cookie: Cookie<'static>, url: &Url) {
        // A tab or a line break would also damage the jar file.
        let has_control = [cookie.name(), cookie.value(), &cookie.path].iter().any(|text| has_control(text));
        if has_control || cookie.name().len() + cookie.value().len() > MAX_COOKIE_BYTES {
            return;
        }
        if let CookieDomain::Suffix(domain) = &cookie.domain {
            match registrable_domain(url) {
                // The domain is known to be a suffix of the host, so a shorter one is a public suffix.
                Some(registrable) if domain.len() >= registrable.len() => {}
                None if url.host_str() == Some(domain) => {
                    cookie.domain = CookieDomain::HostOnly(domain.clone());
                }
                _ => return,
            }
        }
        // What the store turns down, such as an expired cookie, is not an error for the request.
        let _ = self.sites().entry(site(url).to_owned()).or_default().insert(cookie, url);
    }

    /// Adds the cookies for `url`, after any `Cookie` header of the user's.
    pub(super) fn attach(&self, url: &Url, headers: &mut HeaderMap) {
        let sites = self.sites();
        let mut cookies = sites.get(site(url)).map(|store| store.matches(url)).unwrap_or_default();
        cookies.sort_by_key(|cookie| (Reverse(cookie.path.len()), cookie.name()));
        let own = headers.get_all(COOKIE).iter().map(|header| header.as_bytes().to_vec());
        let stored = cookies.iter().map(|cookie| match cookie.name_value() {
            ("", value) => value.into(),
            (name, value) => format!("{name}={value}").into_bytes(),
        });
        let joined = own.chain(stored).collect::<Vec<_>>().join(&b"; "[..]);
        if !joined.is_empty()
            && let Ok(mut header) = HeaderValue::from_bytes(&joined)
        {
            header.set_sensitive(true);
            headers.insert(COOKIE, header);
        }
    }

    pub(super) fn unexpired(&self) -> Vec<Cookie<'static>> {
        self.sites().values().flat_map(CookieStore::iter_unexpired).cloned().collect()
    }

    fn sites(&self) -> MutexGuard<'_, HashMap<String, CookieStore>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn has_control(text: &str) -> bool {
    text.contains(char::is_control)
}

/// `None` for an address, and for a name that is itself a public suffix.
fn registrable_domain(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(name) => psl::domain_str(name),
        Host::Ipv4(_) | Host::Ipv6(_) => None,
    }
}

fn site(url: &Url) -> &str {
    registrable_domain(url).or(url.host_str()).unwrap_or_default()
}
