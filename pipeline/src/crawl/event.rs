//! What requests and readers report to the thread that owns the queue.

use std::sync::mpsc::Sender;

use url::Url;

use super::entry::Entry;
use super::pending::{Answer, Visit};
use crate::extract::Report;
use crate::fetch::{RequestError, RequestResult};

pub(super) enum Event {
    /// The outcome of the request with this number.
    Answered(u64, Box<RequestResult>),
    /// A pattern follows a link.
    Link(Url, Sender<Result<Answer, RequestError>>),
    Read(Box<Finished>),
    Panicked,
}

/// All that came of an entry.
pub(super) struct Finished {
    pub(super) visit: Visit,
    pub(super) report: Report,
    /// The page's links, or the sitemap's entries.
    pub(super) found: Vec<Entry>,
    /// Where redirects led, if there were any and a page was there.
    pub(super) moved_to: Option<Url>,
}

impl Finished {
    pub(super) fn new(visit: Visit) -> Finished {
        Finished { visit, report: Report::default(), found: Vec::new(), moved_to: None }
    }
}
