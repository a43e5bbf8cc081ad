//! Sets of patterns, and patterns that are loaded at run time.

mod agreement;
mod declared;
mod index;
mod loaded;

use std::sync::Arc;

use fastrand::Rng;
use scrapec::{Context, FetchError, Fetcher, Response};
use scrapec_backend_tests::generate::page;

/// Has a page for most URLs. The others are missing, or cannot be reached.
struct Site;

impl Fetcher for Site {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let seed = url.bytes().map(u64::from).sum();
        let status = match seed % 8 {
            _ if url.ends_with("down") => return Err(FetchError::new(url, "no answer")),
            _ if url.ends_with("gone") => 404,
            0 | 1 => 404,
            _ => 200,
        };
        let body = page(&mut Rng::with_seed(seed)).into();
        Ok(Response { url: url.to_owned(), status, content_type: None, body })
    }
}

fn context() -> Context {
    let now = "2024-03-13T10:00:00Z".parse().unwrap();
    Context::new().base_url("http://site.test/a/b").fetcher(Arc::new(Site)).now(now)
}
