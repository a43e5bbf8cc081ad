//! Reads a charset's name from a header, or from a document that is not yet decoded.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use memchr::{memchr, memmem};

use crate::html::tokenizer::{Attributes, State, Syntax, TokenKind, Tokenizer};
use crate::html::xml;
use crate::{Format, Instructions, Name};

/// What becomes of a `<meta>` in a script or other raw text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoted {
    IsSkipped,
    Counts,
}

/// The standard's prescan of a byte stream.
pub(super) fn in_document(bytes: &[u8], named: Option<Format>, quoted: Quoted) -> Option<&'static Encoding> {
    if bytes.starts_with(b"<\0?\0x\0") {
        return Some(UTF_16LE);
    }
    if bytes.starts_with(b"\0<\0?\0x") {
        return Some(UTF_16BE);
    }
    let meta = if may_have_meta(bytes, named) { in_any_meta(bytes, quoted) } else { None };
    // What could be read as ASCII is not UTF-16, whatever it says.
    Some(match meta.or_else(|| in_xml_declaration(bytes))? {
        encoding if encoding == UTF_16LE || encoding == UTF_16BE => UTF_8,
        encoding if encoding == X_USER_DEFINED => WINDOWS_1252,
        encoding => encoding,
    })
}

/// A `<meta>` in a feed or in JSON belongs to some quoted page. One in XHTML is its own, whatever the header says.
fn may_have_meta(bytes: &[u8], named: Option<Format>) -> bool {
    !matches!(bytes.trim_ascii_start(), [b'{' | b'[', ..])
        && !xml::is_xml(bytes, named.filter(|&named| named == Format::Html))
}

/// Whether a document that starts so would have declared its charset by now, if it is well-formed.
pub(super) fn is_past_head(start: &[u8], named: Option<Format>) -> bool {
    const IN_HEAD: [Name; 9] = {
        use Name as N;
        [N::HTML, N::HEAD, N::TITLE, N::META, N::LINK, N::BASE, N::STYLE, N::SCRIPT, N::NOSCRIPT]
    };
    if !may_have_meta(start, named) {
        return true;
    }
    let mut tokenizer = Tokenizer::new(Instructions::PORTABLE, Syntax::default());
    while let Some(token) = tokenizer.next_so_far(start) {
        match token.kind {
            TokenKind::StartTag if token.name.is_among(&IN_HEAD) => {
                tokenizer.state = State::inside(token.name)
            }
            TokenKind::StartTag => return true,
            TokenKind::EndTag if token.name == Name::HEAD => return true,
            _ => {}
        }
    }
    false
}

/// The charset in a value such as `text/html; charset=utf-8`.
pub(super) fn in_content_type(value: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label(parameter(value, b"charset")?)
}

fn in_xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    let rest = bytes[xml::start(bytes)..].trim_ascii_start().strip_prefix(b"<?xml")?;
    Encoding::for_label(parameter(&rest[..memchr(b'>', rest)?], b"encoding")?)
}

/// The value after the first `name=` in `text`.
fn parameter<'a>(text: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let value = text.windows(name.len()).enumerate().find_map(|(at, word)| {
        word.eq_ignore_ascii_case(name)
            .then(|| text[at + name.len()..].trim_ascii_start().strip_prefix(b"="))?
    })?;
    match value.trim_ascii_start() {
        [quote @ (b'"' | b'\''), rest @ ..] => Some(&rest[..memchr(*quote, rest)?]),
        bare => bare.split(|&byte| byte == b';' || byte.is_ascii_whitespace()).next(),
    }
}

fn in_any_meta(bytes: &[u8], quoted: Quoted) -> Option<&'static Encoding> {
    let (mut at, instructions) = (0, Instructions::default());
    loop {
        at += memchr(b'<', &bytes[at..])?;
        let rest = &bytes[at..];
        let is_meta = rest.get(..6).is_some_and(|head| {
            head[..5].eq_ignore_ascii_case(b"<meta") && (head[5] == b'/' || head[5].is_ascii_whitespace())
        });
        at += match rest[1..] {
            [b'!', b'-', b'-', ..] => memmem::find(rest, b"-->")? + 3,
            _ if is_meta => {
                let length = Attributes::new(rest, 5).finish()?.end;
                if let Some(encoding) = in_meta(rest) {
                    return Some(encoding);
                }
                length
            }
            [b'/', first, ..] | [first, ..] if first.is_ascii_alphabetic() => {
                let name_end = rest.iter().position(|&byte| byte == b'>' || byte.is_ascii_whitespace())?;
                let tag = Attributes::new(rest, name_end).finish()?;
                // `<script/>` is empty in XHTML, and to the source rule.
                let state = if tag.self_closing || quoted == Quoted::Counts {
                    State::Data
                } else {
                    State::inside(Name::of(&rest[1..name_end]))
                };
                state.text_end(instructions, rest, tag.end)?
            }
            [b'!' | b'/' | b'?', ..] => memchr(b'>', rest)? + 1,
            _ => 1,
        };
    }
}

fn in_meta(tag: &[u8]) -> Option<&'static Encoding> {
    let value_of = |name: &[u8]| {
        let found =
            Attributes::new(tag, 5).find(|attribute| tag[attribute.name.clone()].eq_ignore_ascii_case(name));
        found.map(|attribute| &tag[attribute.value])
    };
    match value_of(b"charset") {
        Some(label) => Encoding::for_label(label),
        None if value_of(b"http-equiv")?.eq_ignore_ascii_case(b"content-type") => {
            in_content_type(value_of(b"content")?)
        }
        None => None,
    }
}
