//! A request that waits for its turn at a host, and whom its answer is for.

use std::sync::mpsc::Sender;

use scrapec_runtime::jiff::Timestamp;
use url::Url;

use super::entry::Entry;
use super::redaction::remove_parameters;
use crate::fetch::{Hop, Reply, RequestError};

/// A request makes one attempt at one hop for each turn that it gets, so retries and redirects are polite too.
pub(super) struct PendingRequest {
    pub(super) hop: Hop,
    /// The attempts at this hop so far, less the first.
    pub(super) retries: usize,
    pub(super) purpose: Purpose,
}

pub(super) enum Purpose {
    Entry(Visit),
    /// A link that a pattern follows. Its thread is waiting.
    Link(Sender<Result<Answer, RequestError>>),
    /// The robots.txt at this URL, wherever redirects lead from there.
    Robots(Url),
}

impl PendingRequest {
    pub(super) fn new(hop: Hop, purpose: Purpose) -> Box<PendingRequest> {
        Box::new(PendingRequest { hop, retries: 0, purpose })
    }

    pub(super) fn is_for_robots(&self) -> bool {
        matches!(self.purpose, Purpose::Robots(_))
    }
}

/// An entry on its way through the crawl.
pub(super) struct Visit {
    pub(super) entry: Entry,
    /// What `--save-warc` keeps of it.
    pub(super) records: Vec<u8>,
}

pub(super) struct Answer {
    /// The URL that answered, less the parameters of `--query`.
    pub(super) url: Url,
    pub(super) reply: Reply,
    pub(super) date: String,
}

impl Answer {
    pub(super) fn new(mut url: Url, reply: Reply, query: &[(String, String)]) -> Answer {
        remove_parameters(&mut url, query);
        Answer { url, reply, date: format!("{:.0}", Timestamp::now()) }
    }
}
