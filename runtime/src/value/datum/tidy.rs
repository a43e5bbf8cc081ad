//! The last steps of every text, and the repair of a document before it is read.

use std::borrow::Cow;

use memchr::{memchr_iter, memchr2};

use super::Datum;
use crate::html::decode::decode_first;
use crate::value::filter::Textual;
use crate::value::filter::{all_bytes, trim, trimmed};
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
