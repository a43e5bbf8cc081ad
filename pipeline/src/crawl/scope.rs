//! Which of the URLs that pages and sitemaps give are queued.

use std::collections::{BTreeMap, BTreeSet};

use url::Url;

use super::entry::{Entry, Key, Role, host_of, site_of};
use super::frontier::Frontier;
use super::options::CrawlOptions;
use super::other_shards;
use crate::error::RunError;
use crate::fetch::urls::parse_one_host;
use crate::options::Shard;
use crate::state::Error;

/// The protocol lets an index name only sitemaps, but some name other indexes.
const MAX_INDEX_DEPTH: u32 = 5;

pub(super) struct Scope {
    /// The hosts of `--scope`. `None` is every host.
    domains: Option<Vec<String>>,
    max_depth: Option<u32>,
    shard: Option<Shard>,
    /// The starts and sitemaps in the queue, each of which may yet widen the scope.
    starts_left: i64,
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
    pub(super) fn new(options: &CrawlOptions) -> Result<Scope, RunError> {
        let parse = |text: &String| {
            parse_one_host(text).map(|host| host.to_string()).ok_or_else(|| {
                RunError::mistake("--scope takes `*`, or one name or address with no scheme or port")
            })
        };
        let is_open = options.scope.iter().any(|text| text == "*");
        let domains = (!is_open).then(|| options.scope.iter().map(parse).collect()).transpose()?;
        Ok(Scope { domains, max_depth: options.depth, shard: options.common.shard, starts_left: 0 })
    }

    /// For a crawl that follows links, once the lists are in the queue.
    pub(super) fn count_starts(&mut self, frontier: &Frontier) -> Result<(), Error> {
        let count =
            frontier.first("SELECT count(*) FROM queue WHERE parent IS NULL", [], |row| row.get(0))?;
        self.starts_left = count.unwrap_or(0);
        Ok(())
    }

    /// The host that a start has `moved_to` is the site that was meant. It is not named for the host rule.
    pub(super) fn finish_start(
        &mut self,
        moved_to: Option<&Url>,
        admitted: &mut Admitted,
        frontier: &mut Frontier,
    ) -> Result<(), Error> {
        self.starts_left -= 1;
        moved_to.map_or(Ok(()), |url| self.widen(host_of(url), admitted, frontier))
    }

    /// A sitemap's pages are starts, but their hosts are not named for the host rule.
    pub(super) fn admit_listed(
        &mut self,
        sitemap: &Entry,
        entries: Vec<Entry>,
        admitted: &mut Admitted,
        frontier: &mut Frontier,
    ) -> Result<(), Error> {
        for mut entry in entries {
            if entry.role == Role::Sitemap {
                entry.depth = sitemap.depth + 1;
            }
            if entry.depth > MAX_INDEX_DEPTH {
                admitted.skipped.push("sitemap nested too deep");
            } else if entry.role == Role::Sitemap || self.is_in_shard(&entry) {
                self.starts_left += i64::from(admitted.add(&entry, frontier)?);
            }
            if entry.role == Role::Page {
                self.widen(&entry.host, admitted, frontier)?;
            }
        }
        Ok(())
    }

    /// Also admits the links to it that were found before, so that the scope does not depend on timing.
    fn widen(&self, host: &str, admitted: &mut Admitted, frontier: &mut Frontier) -> Result<(), Error> {
        let site = site_of(host);
        if frontier.execute("INSERT OR IGNORE INTO start_sites VALUES (?)", [site])? > 0 {
            let take =
                "DELETE FROM out_of_scope WHERE rowid = (SELECT rowid FROM out_of_scope WHERE site = ?)
                RETURNING key, source, links, (SELECT depth FROM seen WHERE seen.key = out_of_scope.key)";
            while let Some((key, source, links, depth)) =
                frontier.first(take, [site], |row| <(Key, String, String, u32)>::try_from(row))?
            {
                self.queue_links(key, source, depth, unpack(&links), admitted, frontier)?;
            }
        }
        Ok(())
    }

    pub(super) fn admit_links(
        &self,
        page: &Entry,
        found: Vec<Entry>,
        admitted: &mut Admitted,
        frontier: &mut Frontier,
    ) -> Result<(), Error> {
        let (mut links, mut outside) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for link in found {
            if self.is_in_scope(&link, frontier)? {
                links.push(link);
                continue;
            }
            admitted.skipped.push("link out of scope");
            if self.starts_left > 0 {
                outside.entry(site_of(&link.host).to_owned()).or_default().push(link);
            }
        }
        for (site, links) in outside {
            let row = (site, page.key, &page.source, pack(&links));
            frontier.execute("INSERT INTO out_of_scope VALUES (?, ?, ?, ?)", row)?;
        }
        self.queue_links(page.key, page.source.clone(), page.depth, links, admitted, frontier)
    }

    /// Under `--depth`, a page may be met by a short path after it was read by a longer one. So its links
    /// are kept, and then admitted again: which pages a crawl reads does not depend on timing.
    fn queue_links(
        &self,
        key: Key,
        source: String,
        mut depth: u32,
        links: Vec<Entry>,
        admitted: &mut Admitted,
        frontier: &mut Frontier,
    ) -> Result<(), Error> {
        if self.max_depth.is_some() && depth > 0 && !links.is_empty() {
            depth = frontier
                .first("SELECT depth FROM seen WHERE key = ?", [key], |row| row.get(0))?
                .unwrap_or(depth);
            let keep = "INSERT INTO links VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET links = links || excluded.links";
            frontier.execute(keep, (key, &source, pack(&links)))?;
        }
        let mut pages = vec![(source, depth, links)];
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
        Ok(())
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
            || frontier.exists("SELECT * FROM start_sites WHERE site = ?", [site_of(&link.host)])?)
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
