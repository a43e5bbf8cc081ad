//! The last steps of every text, and the repair of a document before it is read.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2};

use super::Datum;
use crate::decode::decode_first;
use crate::filter::trim;
use crate::{Backtracking, Error, Text, TextKind};

/// [`finish_text`] for text. Any other value stays, and so does the text in a list.
#[inline(always)]
pub fn finish(value: Datum<'_>) -> Datum<'_> {
    value.map_text(finish_text)
}

/// Decodes the character references that end in `;`, and [tidies](tidy).
#[inline(always)]
pub fn finish_text(text: Text<'_>) -> Text<'_> {
    match text {
        Cow::Borrowed(text) if is_plain(text) => Cow::Borrowed(trimmed(text)),
        text => tidy(decode_references(text)),
    }
}

/// False for text with a control character, a `&`, or a character from U+0080 to U+00BF.
pub(crate) fn is_plain(text: &str) -> bool {
    all_bytes(text, |byte| (byte >= b' ') & (byte != b'&') & (byte != 0xC2))
}

/// A test without branches becomes one vector test for a few bytes, where memchr's setup would be most of the time.
#[inline(always)]
pub(crate) fn all_bytes(text: &str, test: impl Fn(u8) -> bool + Copy) -> bool {
    #[inline(always)]
    fn in_chunks<const N: usize>(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<bool> {
        let passes = |chunk: &[u8; N]| chunk.iter().fold(true, |all, &byte| all & test(byte));
        Some(passes(bytes.last_chunk()?) && bytes.as_chunks().0.iter().all(passes))
    }
    let bytes = text.as_bytes();
    in_chunks::<16>(bytes, test)
        .or_else(|| in_chunks::<8>(bytes, test))
        .unwrap_or_else(|| text.bytes().all(test))
}

/// [`str::trim`], without a call for text that has visible ASCII at both ends.
#[inline(always)]
pub(crate) fn trimmed(text: &str) -> &str {
    let is_visible = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) { text } else { text.trim() }
}

#[inline(always)]
pub(crate) fn trim_text(text: Text<'_>) -> Text<'_> {
    if let Cow::Borrowed(text) = text { Cow::Borrowed(trimmed(text)) } else { trim(text) }
}

/// Unlike [`crate::decode`], this leaves NULs alone, as they may come from JSON.
fn decode_references(text: Text<'_>) -> Text<'_> {
    let (mut decoded, mut copied) = (String::new(), 0);
    for at in memchr_iter(b'&', text.as_bytes()) {
        let reference = decode_first(&text[at..], TextKind::RawWithReferences);
        if reference.length > 1 {
            decoded.reserve(text.len() - copied);
            decoded.push_str(&text[copied..at]);
            decoded.extend(reference.chars());
            copied = at + reference.length;
        }
    }
    if copied == 0 { text } else { Cow::Owned(decoded + &text[copied..]) }
}

/// Trims, and removes line breaks. A run of them with no white space beside it becomes one space.
pub fn tidy(text: Text<'_>) -> Text<'_> {
    let text = trim(text);
    if memchr2(b'\r', b'\n', text.as_bytes()).is_none() { text } else { Cow::Owned(join_lines(&text)) }
}

fn join_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.split(['\r', '\n']).filter(|line| !line.is_empty()) {
        let is_visible = |c: char| !c.is_whitespace();
        if joined.ends_with(is_visible) && line.starts_with(is_visible) {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

/// `document` with `"`, `<` and `>` made character references wherever a group of `regex` holds them.
pub fn escape_groups<'a>(document: Text<'a>, regex: &Backtracking) -> Result<Text<'a>, Error> {
    let mut places = Vec::new();
    regex.each_match(&document, |groups| {
        for group in &groups[1..] {
            let found = memchr::memchr3_iter(b'"', b'<', b'>', &document.as_bytes()[group.clone()]);
            places.extend(found.map(|at| group.start + at));
        }
    })?;
    if places.is_empty() {
        return Ok(document);
    }
    // Groups can nest, and those in a look-around can lie outside their match.
    places.sort_unstable();
    places.dedup();
    let (mut escaped, mut copied) = (String::with_capacity(document.len() + 5 * places.len()), 0);
    for at in places {
        let reference = match document.as_bytes()[at] {
            b'"' => "&quot;",
            b'<' => "&lt;",
            _ => "&gt;",
        };
        escaped.extend([&document[copied..at], reference]);
        copied = at + 1;
    }
    Ok(Cow::Owned(escaped + &document[copied..]))
}
