//! Which cookies a server may set, and which go with a request.

mod date;
pub(super) mod octets;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie_store::{Cookie, CookieDomain, CookieStore, RawCookie};
use reqwest::header::{COOKIE, HeaderMap, HeaderValue, SET_COOKIE};
use url::{Host, Url};

/// The limit that browsers put on a name and value together.
const MAX_COOKIE_BYTES: usize = 4096;

/// A crawl of millions of pages or hosts must not keep a cookie for each.
const MAX_COOKIES_OF_SITE: usize = 500;
const MAX_SITES: usize = 10_000;

/// A store for each registrable domain, so that no cookie can reach past one.
#[derive(Default)]
pub(super) struct CookieJar {
    sites: Mutex<Sites>,
    /// Whether a server has set a cookie since the jar was saved.
    pub(super) is_unsaved: AtomicBool,
}

#[derive(Default)]
struct Sites {
    /// Those of the user's file, which are never dropped.
    loaded: HashMap<String, CookieStore>,
    /// When this is full it replaces `older`, so the sites that go are those unused for longest.
    recent: HashMap<String, CookieStore>,
    older: HashMap<String, CookieStore>,
}

impl Sites {
    fn get(&mut self, site: &str) -> Option<&mut CookieStore> {
        if let Some(store) = self.older.remove(site) {
            self.add(site, store);
        }
        self.loaded.get_mut(site).or(self.recent.get_mut(site))
    }

    fn add(&mut self, site: &str, store: CookieStore) {
        if self.recent.len() == MAX_SITES / 2 {
            self.older = mem::take(&mut self.recent);
        }
        self.recent.insert(site.to_owned(), store);
    }
}

impl CookieJar {
    /// Takes the `Set-Cookie` headers of a response from `url`, and ignores those that break a rule.
    pub(super) fn receive(&self, url: &Url, headers: &HeaderMap) {
        for header in headers.get_all(SET_COOKIE) {
            let text = octets::to_text(header.as_bytes());
            let Ok(mut raw) = RawCookie::parse(&*text) else { continue };
            raw.set_expires(date::expiry(&text));
            if let Ok(cookie) = Cookie::try_from_raw_cookie(&raw, url) {
                self.insert(cookie.into_owned(), url);
                self.is_unsaved.store(true, Ordering::SeqCst);
            }
        }
    }

    pub(super) fn load(&self, cookie: Cookie<'static>, url: &Url) {
        self.sites().loaded.entry(site(url).to_owned()).or_default();
        self.insert(cookie, url);
    }

    fn insert(&self, mut cookie: Cookie<'static>, url: &Url) {
        // A tab or a line break would also damage the jar file.
        let has_control = [cookie.name(), cookie.value(), &cookie.path].iter().any(|text| has_control(text));
        if has_control || cookie.name().chars().chain(cookie.value().chars()).count() > MAX_COOKIE_BYTES {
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
        let mut sites = self.sites();
        if sites.get(site(url)).is_none() {
            sites.add(site(url), CookieStore::default());
        }
        let store = sites.get(site(url)).expect("it was just added");
        make_room(store);
        // What the store turns down, such as an expired cookie, is not an error for the request.
        let _ = store.insert(cookie, url);
    }

    /// Adds the cookies for `url`, after any `Cookie` header of the user's.
    pub(super) fn attach(&self, url: &Url, headers: &mut HeaderMap) {
        let mut sites = self.sites();
        let mut cookies = sites.get(site(url)).map(|store| store.matches(url)).unwrap_or_default();
        cookies.sort_by_key(|cookie| (Reverse(cookie.path.len()), cookie.name()));
        let own = headers.get_all(COOKIE).iter().map(|header| header.as_bytes().to_vec());
        let stored = cookies.iter().map(|cookie| match cookie.name_value() {
            ("", value) => octets::to_bytes(value),
            (name, value) => octets::to_bytes(&format!("{name}={value}")),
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
        let Sites { loaded, recent, older } = &*self.sites();
        [loaded, recent, older]
            .into_iter()
            .flat_map(HashMap::values)
            .flat_map(CookieStore::iter_unexpired)
            .cloned()
            .collect()
    }

    fn sites(&self) -> MutexGuard<'_, Sites> {
        self.sites.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Drops an expired cookie from a full store, or else one of those that are for the fewest pages.
fn make_room(store: &mut CookieStore) {
    if store.iter_any().count() > MAX_COOKIES_OF_SITE
        && let Some(cookie) =
            store.iter_any().max_by_key(|cookie| (cookie.is_expired(), cookie.path.len())).cloned()
    {
        store.remove(&String::from(&cookie.domain), &cookie.path, cookie.name());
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
