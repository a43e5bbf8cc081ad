//! Fits a crawl's connections into the limit on open files.

use std::fs;

use super::options::CrawlOptions;
use crate::fetch::SessionBuilder;

/// For the state, the cookie jar, the output and the I/O threads.
const RESERVE: usize = 32;

/// A request may hold two sockets while it resolves a name, or tries IPv6 and IPv4. An origin's idle connections
/// linger for a while after another has taken its place.
const FILES_PER_CONNECTION: usize = 2;

/// How many connections a crawl may have.
#[derive(Clone, Copy)]
pub(super) struct Connections {
    /// The requests at once.
    pub(super) active: usize,
    /// The origins whose idle connections are kept.
    pub(super) kept_origins: usize,
}

impl Connections {
    /// What the options ask for, or as many as the process can open.
    pub(super) fn allowed(options: &CrawlOptions) -> Connections {
        let open = fs::read_dir("/dev/fd").map_or(0, Iterator::count);
        let room = soft_limit().saturating_sub(open + RESERVE) / FILES_PER_CONNECTION;
        let active = options.connections.get().min(room - room / 3).max(1);
        let kept_origins = room.saturating_sub(active) / options.per_host.get().min(active);
        Connections { active, kept_origins: kept_origins.min(SessionBuilder::DEFAULT_KEPT_ORIGINS) }
    }
}

#[cfg(unix)]
fn soft_limit() -> usize {
    rlimit::Resource::NOFILE.get().ok().and_then(|(soft, _)| soft.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn soft_limit() -> usize {
    usize::MAX
}
