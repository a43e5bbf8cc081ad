//! A URL in the queue.

use rusqlite::Row;
use url::{Position, Url};

use crate::state::digest;
use crate::url_list::Listed;

/// The columns of every table of entries, in order.
pub(super) const COLUMNS: &str = "host, id, key, source, parent, depth, role, pattern, is_given, has_secret";

/// The same for two entries that would give the same result.
pub(super) type Key = [u8; 16];

/// What is done with the answer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Page = 0,
    Sitemap = 1,
}

pub(super) struct Entry {
    pub(super) host: String,
    /// Its place in the order of the queue, which assigns it.
    pub(super) id: i64,
    pub(super) key: Key,
    /// The URL, without userinfo.
    pub(super) source: String,
    pub(super) parent: Option<String>,
    /// How many links lead to it from a start, or how many indexes to a sitemap.
    pub(super) depth: u32,
    pub(super) role: Role,
    /// The index of the pattern that reads it.
    pub(super) pattern: u32,
    /// Whether the user gave it, as opposed to a server.
    pub(super) is_given: bool,
    /// Whether it has a form or userinfo, which the state does not keep.
    pub(super) has_secret: bool,
}

impl Entry {
    /// `url` has no userinfo.
    pub(super) fn link(url: Url, pattern: u32) -> Entry {
        let (host, key) = (host_of(&url).to_owned(), key_of(&url, pattern));
        let (id, depth, role, source) = (0, 0, Role::Page, url.into());
        Entry {
            host,
            id,
            key,
            source,
            parent: None,
            depth,
            role,
            pattern,
            is_given: false,
            has_secret: false,
        }
    }

    /// Only the user's own entries keep their form and userinfo.
    pub(super) fn listed(listed: &Listed, is_given: bool) -> Entry {
        let Listed { url, source, form, is_sitemap } = listed;
        let mut entry = Entry { source: source.clone(), is_given, ..Entry::link(url.clone(), 0) };
        entry.has_secret =
            is_given && (form.is_some() || !url[Position::BeforeUsername..Position::BeforeHost].is_empty());
        if entry.has_secret || *is_sitemap {
            let method = if *is_sitemap { "sitemap" } else { form.as_ref().map_or("GET", |_| "POST") };
            let (user, form) = (url.username(), form.as_deref().unwrap_or_default());
            entry.key =
                digest(&[url.scheme(), &url[Position::BeforeHost..], method, user, form]).to_be_bytes();
        }
        Entry { role: if *is_sitemap { Role::Sitemap } else { Role::Page }, ..entry }
    }

    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Entry> {
        let (host, id, key, source, parent, depth, is_sitemap, pattern, is_given, has_secret) =
            row.try_into()?;
        let role = if is_sitemap { Role::Sitemap } else { Role::Page };
        Ok(Entry { host, id, key, source, parent, depth, role, pattern, is_given, has_secret })
    }

    pub(super) fn to_row(&self, id: i64) -> impl rusqlite::Params {
        let Entry { host, key, source, parent, depth, role, pattern, is_given, has_secret, .. } = self;
        (host, id, key, source, parent, depth, *role as u8, pattern, is_given, has_secret)
    }
}

pub(super) fn key_of(url: &Url, pattern: u32) -> Key {
    digest(&[url.scheme(), &url[Position::BeforeHost..], &pattern.to_string()]).to_be_bytes()
}

/// What politeness goes by: the name, and the port unless it is the scheme's own.
pub(super) fn host_of(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// What the scope and shards go by. Most sites redirect one of these two names to the other.
pub(super) fn site_of(host: &str) -> &str {
    host.strip_prefix("www.").unwrap_or(host)
}
