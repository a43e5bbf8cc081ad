//! From a batch of an archive's entries to their reports.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use scrapec_runtime::{FetchError, Fetcher, Response};

use super::network::Network;
use super::shared::Run;
use super::task_reports::TaskReports;
use super::tasks::PendingInput;
use crate::extract::{PageInfo, Provenance, Worker};
use crate::warc::{Batch, Page, Rejection};

pub(super) fn process(
    run: &Run<'_>,
    worker: &mut Worker<'_>,
    pending: &PendingInput,
    batch: &Batch,
    reports: &mut TaskReports,
) {
    let (archive, max_body) = (pending.source.label(), run.options.common.fetch.body_limit());
    let mut links = HashMap::new();
    for entry in &batch.entries {
        // These complete nothing, so that a resumed run reads them again with their page.
        if let Some((requested, page)) = batch.followed(entry, max_body) {
            links.insert(requested.into_owned(), into_response(page));
            continue;
        }
        let links = mem::take(&mut links);
        let Some(completion) = pending.remainder.completion(&pending.id, Some(entry.position)) else {
            continue;
        };
        let report = reports.add(Some(completion));
        let place =
            Provenance { archive: Some(&archive), offset: Some(entry.offset), ..Provenance::default() };
        match batch.page(entry, &run.options.filter, max_body) {
            Err(Rejection::Skipped(kind)) => report.skip(kind),
            Err(Rejection::Failed { url, kind, reason }) => {
                report.fail(Provenance { source: &url, ..place }.label(), kind, reason)
            }
            Ok(Page { url, date, status, content_type, body, is_truncated }) => {
                let from = Provenance { source: &url, date, status, truncated: Some(is_truncated), ..place };
                let page = PageInfo { url: Some(&url), from: &from, inspect: None };
                if links.is_empty() {
                    worker.extract_body(&body, content_type.as_deref(), page, report);
                } else {
                    let saved = Arc::new(SavedLinks { links, network: run.network.clone() });
                    worker.with_fetcher(saved).extract_body(&body, content_type.as_deref(), page, report);
                }
            }
        }
    }
}

fn into_response(Page { url, status, content_type, body, .. }: Page<'_>) -> Response {
    Response { url: url.into_owned(), status: status.unwrap_or(200), content_type, body: body.into_owned() }
}

/// Answers a pattern's follows from the archive, if the crawl that wrote it followed the same link.
struct SavedLinks {
    links: HashMap<String, Response>,
    network: Arc<Network>,
}

impl Fetcher for SavedLinks {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        self.links.get(url).cloned().map_or_else(|| self.network.fetch(url), Ok)
    }

    fn is_well_formed(&self, url: &str) -> bool {
        self.network.is_well_formed(url)
    }
}
