//! The HTTP response in a record.

use std::borrow::Cow;

use super::body;
use super::filter::{Filter, StatusRange};
use super::format::looks_like_page;
use super::headers::Headers;
use super::record::{Batch, Content, Entry};

/// What `crawl --save-warc` calls a record: a `page`, whatever its type, or a link that was `followed`.
const ROLE: &str = "Scrapec-Role";

/// A response that the filter takes.
#[derive(Debug)]
pub struct Page<'a> {
    /// The URL that was asked for.
    pub url: Cow<'a, str>,
    /// When it was fetched, as the record has it.
    pub date: Option<&'a str>,
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<Cow<'a, str>>,
    /// The body, less its chunking and compression.
    pub body: Cow<'a, [u8]>,
    /// Whether the record says that the body was cut short, or the body shows it.
    pub is_truncated: bool,
}

/// Why an entry gives no page.
#[derive(Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It is not wanted, for this reason.
    Skipped(&'static str),
    /// It may be wanted, and cannot be had.
    Failed {
        /// The record's URL, or nothing if that is not known.
        url: String,
        /// A few words, to count it under.
        kind: &'static str,
        /// The message.
        reason: String,
    },
}

impl Batch {
    /// The page in one of its entries. `max_body` limits the decoded body.
    pub fn page<'a>(
        &'a self,
        entry: &'a Entry,
        filter: &Filter,
        max_body: usize,
    ) -> Result<Page<'a>, Rejection> {
        let (warc, _) = self.record(entry)?;
        match warc.get(ROLE) {
            Some(b"followed") => Err(Rejection::Skipped("followed link")),
            role => self.response(entry, filter, role == Some(b"page") && filter.mime.is_empty(), max_body),
        }
    }

    /// If the entry is a link that the next page's pattern followed, the URL that was asked for and the answer.
    pub fn followed<'a>(&'a self, entry: &'a Entry, max_body: usize) -> Option<(Cow<'a, str>, Page<'a>)> {
        let requested = String::from_utf8_lossy(self.record(entry).ok()?.0.get("Scrapec-Requested-URI")?);
        let any_status = Filter { status: vec![StatusRange(0..=u16::MAX)], ..Filter::default() };
        Some((requested, self.response(entry, &any_status, true, max_body).ok()?))
    }

    pub(super) fn is_followed(&self, entry: &Entry) -> bool {
        self.record(entry).is_ok_and(|(warc, _)| warc.get(ROLE) == Some(b"followed"))
    }

    fn record<'a>(&'a self, entry: &'a Entry) -> Result<(Headers<'a>, &'a [u8]), Rejection> {
        let record = match &entry.content {
            Content::Whole(range) => &self.bytes[range.clone()],
            Content::Held(bytes) | Content::Oversized(bytes) => bytes,
            Content::Damaged(reason) => return Err(damaged("", reason)),
        };
        Ok(Headers::split(record).expect("the cutter found the headers"))
    }

    fn response<'a>(
        &'a self,
        entry: &'a Entry,
        filter: &Filter,
        any_type: bool,
        max_body: usize,
    ) -> Result<Page<'a>, Rejection> {
        let (warc, block) = self.record(entry)?;
        let takes_type = |content_type: &str| any_type || filter.takes_type(content_type);
        require_response(warc.get("WARC-Type").ok_or_else(|| damaged("", "it has no WARC-Type"))?)?;
        let url = warc.get("WARC-Target-URI").ok_or_else(|| damaged("", "it has no WARC-Target-URI"))?;
        // WARC 1.0 has angle brackets in its grammar, and wget writes them.
        let url = String::from_utf8_lossy(
            url.strip_prefix(b"<").and_then(|url| url.strip_suffix(b">")).unwrap_or(url),
        );
        require(filter.takes_url(&url), "other URL")?;
        require(
            url.get(..4).is_some_and(|scheme| scheme.eq_ignore_ascii_case("http")) && !block.is_empty(),
            "not HTTP",
        )?;

        let (http, status, payload) =
            final_response(block).ok_or_else(|| damaged(&url, "it holds no HTTP response"))?;
        require(filter.takes_status(status), "other status")?;
        let content_type =
            http.all("Content-Type").filter(|value| !value.is_empty()).last().map(String::from_utf8_lossy);
        let declared = content_type
            .clone()
            .or_else(|| warc.get("WARC-Identified-Payload-Type").map(String::from_utf8_lossy));
        require(declared.as_ref().is_none_or(|declared| takes_type(declared)), "other type")?;

        let decoded = match entry.content {
            Content::Oversized(_) => Err(body::too_large(max_body)),
            _ => body::decode(http, payload, max_body),
        };
        let (body, is_cut) =
            decoded.map_err(|(kind, reason)| Rejection::Failed { url: url.to_string(), kind, reason })?;
        require(declared.is_some() || takes_type(guess_type(&body)), "other type")?;
        let is_marked = warc.get("WARC-Truncated").or_else(|| warc.get("WARC-Segment-Number")).is_some();
        let date = warc.get("WARC-Date").and_then(|date| str::from_utf8(date).ok());
        Ok(Page { url, date, status, content_type, body, is_truncated: is_cut || is_marked })
    }
}

fn damaged(url: &str, reason: &str) -> Rejection {
    Rejection::Failed {
        url: url.to_owned(),
        kind: "damaged record",
        reason: format!("damaged record: {reason}"),
    }
}

fn require(is_wanted: bool, otherwise: &'static str) -> Result<(), Rejection> {
    if is_wanted { Ok(()) } else { Err(Rejection::Skipped(otherwise)) }
}

fn require_response(record_type: &[u8]) -> Result<(), Rejection> {
    let types =
        ["response", "request", "metadata", "warcinfo", "revisit", "resource", "conversion", "continuation"];
    let name = types.into_iter().find(|name| record_type.eq_ignore_ascii_case(name.as_bytes()));
    require(name == Some("response"), name.unwrap_or("other record"))
}

/// Passes over interim responses, such as `100 Continue`.
fn final_response(mut block: &[u8]) -> Option<(Headers<'_>, u16, &[u8])> {
    loop {
        let (http, payload) = Headers::split(block).unwrap_or((Headers(block), &[]));
        match http.status()? {
            100..200 if payload.starts_with(b"HTTP/") => block = payload,
            status => return Some((http, status, payload)),
        }
    }
}

/// For a response that declares none.
fn guess_type(body: &[u8]) -> &'static str {
    match body.trim_ascii_start() {
        [b'{' | b'[', ..] => "application/json",
        _ if looks_like_page(body) => "text/html",
        _ => "application/octet-stream",
    }
}
