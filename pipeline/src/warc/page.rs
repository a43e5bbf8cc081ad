//! The page in a record.

use std::borrow::Cow;

use super::body;
use super::filter::{Filter, StatusRange};
use super::headers::Headers;
use super::record::{Batch, Content, Entry};
use crate::intake::{self, NO_PAGE, Refusal, content_type, sniff};

/// What `crawl --save-warc` calls a record: a `page`, whatever its type, a link that was `followed`, or a page
/// whose prompt `refresh` led to the next.
const ROLE: &str = "Scrapec-Role";

/// A response that the filter takes.
#[derive(Debug)]
pub struct Page<'a> {
    /// The URL that was asked for.
    pub url: Cow<'a, str>,
    /// When it was fetched, as the record has it.
    pub date: Option<&'a str>,
    /// The HTTP status. A `resource` record has none.
    pub status: Option<u16>,
    /// The `Content-Type` header, or what the URL's ending says if that is vague.
    pub content_type: Option<String>,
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
            Some(b"refresh") => Err(Rejection::Skipped("refresh")),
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
        Ok(Headers::split(record).expect("the splitter found the headers"))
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
        let record_type = type_name(warc.get("WARC-Type").ok_or_else(|| damaged("", "it has no WARC-Type"))?);
        require(matches!(record_type, "response" | "resource"), record_type)?;
        let url = warc.get("WARC-Target-URI").ok_or_else(|| damaged("", "it has no WARC-Target-URI"))?;
        // WARC 1.0 has angle brackets in its grammar, and wget writes them.
        let url = String::from_utf8_lossy(
            url.strip_prefix(b"<").and_then(|url| url.strip_suffix(b">")).unwrap_or(url),
        );
        require(filter.takes_url(&url), "other URL")?;
        let has_scheme =
            |scheme: &str| url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
        let (http, status, payload) = if record_type == "resource" {
            // Recorders keep their logs and notes as resources too.
            require(!has_scheme("urn:") && !has_scheme("metadata:"), record_type)?;
            (Headers(b""), None, block)
        } else {
            require(has_scheme("http") && !block.is_empty(), "not HTTP")?;
            let (http, status, payload) =
                final_response(block).ok_or_else(|| damaged(&url, "it holds no HTTP response"))?;
            (http, Some(status), payload)
        };
        require(filter.takes_status(status.unwrap_or(200)), "other status")?;
        let header =
            content_type::from_headers(if status.is_some() { http } else { warc }.all("Content-Type"));
        let content_type = content_type::of_download(header.clone(), &url);
        let identified = warc.get("WARC-Identified-Payload-Type").filter(|_| header.is_none());
        let identified = identified.map(String::from_utf8_lossy);
        let declared = [header.as_deref(), content_type.as_deref(), identified.as_deref()];
        let is_declared = declared.iter().any(Option::is_some);
        require(!is_declared || declared.into_iter().flatten().any(takes_type), "other type")?;

        let decoded = match entry.content {
            Content::Oversized(_) => Err(Refusal::too_large(max_body)),
            _ => body::decode(http, payload, content_type.as_deref(), max_body),
        };
        let whole_range = || intake::require_whole_range(http.get("Content-Range"));
        let decoded = decoded
            .and_then(|body| if status == Some(206) { whole_range().map(|()| body) } else { Ok(body) });
        let (body, is_cut) = decoded.map_err(|Refusal { kind, reason, .. }| match kind {
            NO_PAGE => Rejection::Skipped(kind),
            _ => Rejection::Failed { url: url.to_string(), kind, reason },
        })?;
        require(is_declared || takes_type(guess_type(&body)), "other type")?;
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

fn type_name(record_type: &[u8]) -> &'static str {
    let types =
        ["response", "request", "metadata", "warcinfo", "revisit", "resource", "conversion", "continuation"];
    let name = types.into_iter().find(|name| record_type.eq_ignore_ascii_case(name.as_bytes()));
    name.unwrap_or("other record")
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
    match sniff::first_byte(body) {
        Some(b'{' | b'[') => "application/json",
        Some(b'<') => "text/html",
        _ => "application/octet-stream",
    }
}
