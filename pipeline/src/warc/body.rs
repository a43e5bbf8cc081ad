//! Joins the chunks of a stored response, which is all that an archive adds to the intake.

use std::borrow::Cow;

use memchr::memchr;

use super::headers::Headers;
use crate::intake::{self, Codings, Refusal};

/// Gives the page, and whether it ends too soon.
pub(super) fn decode<'a>(
    http: Headers<'_>,
    payload: &'a [u8],
    content_type: Option<&str>,
    max_body: usize,
) -> Result<(Cow<'a, [u8]>, bool), Refusal> {
    let lists = || http.all("Content-Encoding").chain(http.all("Transfer-Encoding"));
    let (codings, is_chunked) =
        (Codings::parse(lists()), lists().flat_map(Codings::names).any(|name| name == "chunked"));
    // Some crawlers store the decoded body under the original headers.
    let (body, is_whole) = match is_chunked.then(|| join_chunks(payload)) {
        Some(Some((body, is_whole))) => (Cow::Owned(body), is_whole),
        Some(None) => (Cow::Borrowed(payload), true),
        None => {
            let is_short = http.content_length().is_some_and(|length| length > payload.len() as u64);
            (Cow::Borrowed(payload), !is_short || !codings.is_empty())
        }
    };
    let page = intake::page(body, &codings, content_type, max_body)?;
    Ok((page.bytes, !is_whole || page.cut_off.is_some()))
}

/// Gives the data and whether its last chunk came, or `None` if it is not chunked.
fn join_chunks(mut rest: &[u8]) -> Option<(Vec<u8>, bool)> {
    chunk_size(rest)?;
    let mut body = Vec::with_capacity(rest.len());
    while let Some((size, data)) = chunk_size(rest) {
        if size == 0 {
            return Some((body, true));
        }
        let (chunk, after) = data.split_at(size.min(data.len()));
        body.extend_from_slice(chunk);
        rest = after.trim_ascii_start();
    }
    Some((body, false))
}

fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, data) = bytes.split_at(memchr(b'\n', bytes)? + 1);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, data))
}
