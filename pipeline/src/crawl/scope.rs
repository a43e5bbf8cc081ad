//! Which of the URLs that pages and sitemaps give are queued.

use std::collections::BTreeSet;

use url::Url;

use super::CrawlOptions;
use super::entry::{Entry, Role, site_of};
use super::frontier::Frontier;
use super::other_shards;
use crate::fetch::urls::parse_one_host;
use crate::program::Shard;
use crate::state::Error;

/// The protocol lets an index name only sitemaps, but some name other indexes.
const MAX_INDEX_DEPTH: u32 = 5;

pub(super) struct Scope {
    /// The hosts of `--scope`. `None` is every host.
    domains: Option<Vec<String>>,
    max_depth: Option<u32>,
    shard: Option<Shard>,
}

/// What came of a page's or a sitemap's URLs.
#[derive(Default)]
pub(super) struct Admitted {
    /// The hosts that have new entries.
    pub(super) hosts: BTreeSet<String>,
    /// A reason for each URL that was left out.
    pub(super) skipped: Vec<&'static str>,
}

impl Admitted {
    fn add(&mut self, entry: &Entry, frontier: &mut Frontier) -> Result<bool, Error> {
        let is_new = frontier.add(entry)?;
        if is_new && !self.hosts.contains(&entry.host) {
            self.hosts.insert(entry.host.clone());
        }
        Ok(is_new)
    }
}

impl Scope {
    /// An error is a mistake on the command line.
    pub(super) fn new(options: &CrawlOptions) -> Result<Scope, String> {
        let parse = |text: &String| {
            parse_one_host(text)
                .map(|host| host.to_string())
                .ok_or("--scope takes `*`, or one name or address with no scheme or port")
        };
        let is_open = options.scope.iter().any(|text| text == "*");
        let domains = (!is_open).then(|| options.scope.iter().map(parse).collect()).transpose()?;
        Ok(Scope { domains, max_depth: options.depth, shard: options.common.shard })
    }

    /// A sitemap's pages are starts, but their hosts are not named for the host rule.
    pub(super) fn admit_listed(
        &self,
        sitemap: &Entry,
        entries: Vec<Entry>,
        frontier: &mut Frontier,
    ) -> Result<Admitted, Error> {
        let mut admitted = Admitted::default();
        for mut entry in entries {
            if entry.role == Role::Page {
                frontier.execute("INSERT OR IGNORE INTO start_sites VALUES (?)", [site_of(&entry.host)])?;
            } else {
                entry.depth = sitemap.depth + 1;
            }
            if entry.depth > MAX_INDEX_DEPTH {
                admitted.skipped.push("sitemap nested too deep");
            } else if entry.role == Role::Sitemap || self.is_in_shard(&entry) {
                admitted.add(&entry, frontier)?;
            }
        }
        Ok(admitted)
    }

    /// Under `--depth`, a page may be met by a short path after it was read by a longer one. So its links
    /// are kept, and then admitted again: which pages a crawl reads does not depend on timing.
    pub(super) fn admit_links(
        &self,
        page: &Entry,
        found: Vec<Entry>,
        frontier: &mut Frontier,
    ) -> Result<Admitted, Error> {
        let (mut admitted, mut links, mut depth) = (Admitted::default(), Vec::new(), page.depth);
        for link in found {
            if self.is_in_scope(&link, frontier)? {
                links.push(link);
            } else {
                admitted.skipped.push("link out of scope");
            }
        }
        if self.max_depth.is_some() && depth > 0 && !links.is_empty() {
            depth = frontier
                .first("SELECT depth FROM seen WHERE key = ?", [page.key], |row| row.get(0))?
                .unwrap_or(depth);
            frontier
                .execute("REPLACE INTO links VALUES (?, ?, ?)", (page.key, &page.source, pack(&links)))?;
        }
        let mut pages = vec![(page.source.clone(), depth, links)];
        while let Some((source, depth, links)) = pages.pop() {
            if self.max_depth.is_some_and(|most| depth >= most) {
                continue;
            }
            for link in links {
                if !self.is_in_shard(&link) {
                    if other_shards::note(&link.source, frontier)? {
                        admitted.skipped.push("link to another shard");
                    }
                    continue;
                }
                let link = Entry { parent: Some(source.clone()), depth: depth + 1, ..link };
                let lower = "UPDATE seen SET depth = ?1 WHERE key = ?2 AND depth > ?1";
                if !admitted.add(&link, frontier)?
                    && self.max_depth.is_some()
                    && frontier.execute(lower, (link.depth, link.key))? > 0
                {
                    let select = "SELECT source, links FROM links WHERE key = ?";
                    let kept = frontier.first(select, [link.key], |row| <(String, String)>::try_from(row))?;
                    pages.extend(kept.map(|(source, links)| (source, link.depth, unpack(&links))));
                }
            }
        }
        Ok(admitted)
    }

    fn is_in_scope(&self, link: &Entry, frontier: &Frontier) -> Result<bool, Error> {
        let name = link
            .host
            .rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'))
            .map_or(&*link.host, |(name, _)| name);
        let is_under = |domain: &String| {
            name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        Ok(self.domains.as_ref().is_none_or(|domains| domains.iter().any(is_under))
            || frontier
                .first("SELECT * FROM start_sites WHERE site = ?", [site_of(&link.host)], |_| Ok(()))?
                .is_some())
    }

    fn is_in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(site_of(&entry.host)))
    }
}

fn pack(links: &[Entry]) -> String {
    links.iter().map(|link| format!("{} {}\n", link.pattern, link.source)).collect()
}

fn unpack(lines: &str) -> Vec<Entry> {
    let parse = |line: &str| {
        let (pattern, url) = line.split_once(' ')?;
        Some(Entry::link(Url::parse(url).ok()?, pattern.parse().ok()?))
    };
    lines.lines().filter_map(parse).collect()
}
