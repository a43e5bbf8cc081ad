//! A server's answer to one request: what its headers mean, and its body.

use std::time::Duration;

use percent_encoding::{AsciiSet, percent_encode};
use reqwest::header::{
    CONTENT_ENCODING, CONTENT_RANGE, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION, REFRESH,
    TRANSFER_ENCODING,
};
use scrapec_runtime::Response;
use url::Url;

use super::download::Body;
use super::incoming::Incoming;
use super::refresh::{self, Search};
use super::request_error::RequestError;
use crate::intake::{self, Codings, content_type};

/// How long a body that is wanted as it arrives is held back to look for a refresh, once its text has begun.
const REFRESH_WAIT: Duration = Duration::from_millis(200);
/// A zstd frame gives nothing before its first block is in, and a block has up to 128 KiB.
const MAX_PROBED_BYTES: usize = 256 << 10;

const NOT_ASCII: &AsciiSet = &AsciiSet::EMPTY;

/// How much of a body an exchange waits for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// All of it, and it is a failure if that is over the session's limit.
    Whole,
    /// The same, as the [intake] gives it. What is no page is a failure, and is not downloaded.
    Page,
    /// No more than this many bytes.
    Start(usize),
    /// None: it is left in [`Reply::unread`].
    Head,
}

/// What a reply is read for.
pub(super) struct ReadOptions {
    pub(super) url: Url,
    pub(super) wanted: Wanted,
    /// Whether the user's headers ask for a part of the body.
    pub(super) has_range: bool,
    pub(super) max_body: usize,
    pub(super) timeout: Duration,
}

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
    pub(super) unread: Option<Body>,
    pub(crate) content_type: Option<String>,
    /// Where a `Location` or a prompt refresh leads.
    pub(crate) redirect_target: Option<String>,
}

pub(crate) type RequestResult = Result<Reply, RequestError>;

impl Reply {
    pub(super) async fn receive(mut response: reqwest::Response, options: ReadOptions) -> RequestResult {
        let (status, headers) = (response.status().as_u16(), std::mem::take(response.headers_mut()));
        let content_type = content_type::from_headers(values(&headers, CONTENT_TYPE));
        let mut reply =
            Reply { status, headers, body: Vec::new(), unread: None, content_type, redirect_target: None };
        let is_success = matches!(status, 200..300);
        // An error page that refreshes to the home page must not turn a dead link into a result.
        let may_refresh = is_success && !matches!(options.wanted, Wanted::Start(_));
        reply.redirect_target = match status {
            301 | 302 | 303 | 307 | 308 => reply.link_header(LOCATION),
            _ if may_refresh => {
                reply.link_header(REFRESH).and_then(|text| refresh::in_header(&text, &options.url))
            }
            _ => None,
        };
        if reply.redirect_target.is_some() {
            return Ok(reply);
        }
        if status == 206 && !options.has_range {
            intake::require_whole_range(values(&reply.headers, CONTENT_RANGE).next())?;
        }

        let codings = [CONTENT_ENCODING, TRANSFER_ENCODING].map(|name| values(&reply.headers, name));
        let (codings, mut incoming) =
            (Codings::parse(codings.into_iter().flatten()), Incoming::new(response));
        let may_refresh = may_refresh && refresh::may_be_in(reply.content_type.as_deref());
        let body = match options.wanted {
            Wanted::Head => {
                if may_refresh {
                    reply.redirect_target =
                        await_refresh(&mut incoming, &codings, reply.content_type.as_deref(), &options.url)
                            .await;
                }
                reply.unread =
                    reply.redirect_target.is_none().then(|| Body::start(incoming, codings, options.timeout));
                return Ok(reply);
            }
            Wanted::Start(length) => read_start(incoming, &codings, length).await,
            Wanted::Page if is_success => {
                reply.content_type = content_type::of_download(reply.content_type, options.url.as_str());
                read_page(incoming, &codings, reply.content_type.as_deref(), options.max_body).await
            }
            Wanted::Page | Wanted::Whole => read_whole(incoming, &codings, options.max_body).await,
        };
        reply.body = match body {
            // The status says that the page is gone, whatever is wrong with the explanation.
            Err(_) if matches!(status, 404 | 410) => Vec::new(),
            body => body?,
        };
        if may_refresh {
            reply.redirect_target =
                Search::new(&reply.body, reply.content_type.as_deref()).target(&options.url);
        }
        Ok(reply)
    }

    pub(crate) fn header(&self, name: HeaderName) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    /// Its bytes are in no known charset, so they go back percent-encoded as they came.
    fn link_header(&self, name: HeaderName) -> Option<String> {
        let value = self.headers.get(name)?.as_bytes();
        Some(percent_encode(value, NOT_ASCII).to_string())
    }

    pub(crate) fn into_response(self, url: Url) -> Response {
        Response { url: url.into(), status: self.status, content_type: self.content_type, body: self.body }
    }
}

fn values(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &[u8]> {
    headers.get_all(name).into_iter().map(HeaderValue::as_bytes)
}

/// Looks at the start of the body, without holding up a long page that arrives slowly.
async fn await_refresh(
    incoming: &mut Incoming,
    codings: &Codings,
    content_type: Option<&str>,
    url: &Url,
) -> Option<String> {
    let is_short = incoming.length.is_some_and(|length| length <= refresh::SEARCHED_BYTES as u64);
    loop {
        let filled = tokio::time::timeout(REFRESH_WAIT, incoming.fill_to(refresh::SEARCHED_BYTES)).await;
        let start = codings.undo(Box::new(&incoming.bytes[..]));
        let start = start.and_then(|start| intake::read_start(start, refresh::SEARCHED_BYTES)).ok()?.bytes;
        let search = Search::new(&start, content_type);
        let target = search.target(url);
        if target.is_some() || filled.is_ok() || (!is_short && search.has_text()) {
            return target;
        }
    }
}

async fn read_start(
    mut incoming: Incoming,
    codings: &Codings,
    length: usize,
) -> Result<Vec<u8>, RequestError> {
    incoming.fill_to(length).await;
    incoming.check()?;
    let start = intake::read_start(codings.undo(Box::new(&incoming.bytes[..]))?, length)?;
    Ok(if incoming.is_complete() { start.complete()? } else { start.bytes }.into_owned())
}

async fn read_whole(incoming: Incoming, codings: &Codings, max_body: usize) -> Result<Vec<u8>, RequestError> {
    let body = incoming.read_all(max_body).await?;
    if codings.is_empty() {
        return Ok(body);
    }
    Ok(intake::read_whole(codings.undo(Box::new(&body[..]))?, max_body)?.complete()?.into_owned())
}

async fn read_page(
    mut incoming: Incoming,
    codings: &Codings,
    content_type: Option<&str>,
    max_body: usize,
) -> Result<Vec<u8>, RequestError> {
    // The amount doubles, so that a body which drips is not unpacked again for each byte.
    let mut wanted = 1;
    while wanted <= MAX_PROBED_BYTES && incoming.fill_to(wanted).await && !incoming.is_complete() {
        if intake::probe(&incoming.bytes, codings, content_type)? {
            break;
        }
        wanted = (incoming.bytes.len() + 1).next_power_of_two();
    }
    let body = incoming.read_all(max_body).await?;
    Ok(intake::page(body.into(), codings, content_type, max_body)?.complete()?.into_owned())
}
