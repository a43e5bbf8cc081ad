//! Reads the markup that starts at one `<`, exactly and without shortcuts.

use memchr::{memchr, memchr_iter, memmem};

use super::attributes::Attributes;
use super::token::{Token, TokenKind, name_range};
use crate::Name;

/// Departures from HTML's syntax.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Syntax {
    /// XML's names, processing instructions and internal DTD subset.
    pub xml: bool,
    /// `<![CDATA[` opens a section and not a comment.
    pub cdata: bool,
    /// `< name >` is a start tag and not text.
    pub spaced_tags: bool,
}

/// What a `<` turns out to be. Where the input may go on, the answer holds only if more than the
/// bytes that decided it have arrived.
pub(crate) enum Markup {
    Token(Token),
    /// Plain text, as the byte at this offset shows.
    Text {
        decided_at: usize,
    },
}

/// Reads what starts at `start`. `tag_end` is where a tag there is already known to end.
pub(crate) fn read(input: &[u8], start: usize, tag_end: Option<usize>, syntax: Syntax) -> Markup {
    let starts_name =
        |byte: u8| byte.is_ascii_alphabetic() || (syntax.xml && (byte == b'_' || !byte.is_ascii()));
    let up_to = |kind: TokenKind, end: Option<usize>| {
        Markup::Token(Token::nameless(kind, start, end.map_or(input.len(), |end| start + end)))
    };
    let source = &input[start..];
    let first_bracket = || memchr(b'>', source).map(|at| at + 1);
    match &source[1..] {
        [first, ..] if starts_name(*first) => tag(TokenKind::StartTag, input, start, tag_end),
        [b'/', first, ..] if starts_name(*first) => tag(TokenKind::EndTag, input, start, tag_end),
        [b'/', b'>', ..] => up_to(TokenKind::Ignored, Some(3)),
        [b'/'] => Markup::Text { decided_at: input.len() },
        [b'!', b'-', b'-', ..] => up_to(TokenKind::Comment, comment_length(source)),
        [b'!', rest @ ..] if rest.get(..7).is_some_and(|word| word.eq_ignore_ascii_case(b"doctype")) => {
            up_to(TokenKind::Doctype, if syntax.xml { xml_doctype_length(source) } else { first_bracket() })
        }
        [b'!', rest @ ..] if syntax.cdata && rest.starts_with(b"[CDATA[") => {
            up_to(TokenKind::CdataStart, Some(9))
        }
        // Feeds that leave the `?` out of the declaration's end are still readable.
        [b'?', rest @ ..] if syntax.xml && rest.starts_with(b"xml") => {
            up_to(TokenKind::Ignored, first_bracket())
        }
        [b'?', ..] if syntax.xml => up_to(TokenKind::Ignored, memmem::find(source, b"?>").map(|at| at + 2)),
        [b'!' | b'/' | b'?', ..] => up_to(TokenKind::Comment, first_bracket()),
        [first, ..] if syntax.spaced_tags && first.is_ascii_whitespace() => spaced_tag(input, start),
        _ => Markup::Text { decided_at: start + 1 },
    }
}

fn tag(kind: TokenKind, input: &[u8], start: usize, known_end: Option<usize>) -> Markup {
    let name = name_range(input, start);
    Markup::Token(match known_end.or_else(|| Some(Attributes::new(input, name.end).finish()?.end)) {
        Some(end) => Token { kind, name: Name::of(&input[name]), start, end },
        None => Token::nameless(TokenKind::Ignored, start, input.len()),
    })
}

fn spaced_tag(input: &[u8], start: usize) -> Markup {
    let skip =
        |from: usize, test: fn(&u8) -> bool| from + input[from..].iter().take_while(|b| test(b)).count();
    let name_start = skip(start + 1, u8::is_ascii_whitespace);
    let name_end = skip(name_start, u8::is_ascii_alphanumeric);
    let last = skip(name_end, u8::is_ascii_whitespace);
    if input.get(last) != Some(&b'>') || !input[name_start].is_ascii_alphabetic() {
        return Markup::Text { decided_at: last };
    }
    let name = Name::of(&input[name_start..name_end]);
    Markup::Token(Token { kind: TokenKind::StartTag, name, start, end: last + 1 })
}

/// `-->` may share its dashes with `<!--`, and `--!>` may not.
fn comment_length(source: &[u8]) -> Option<usize> {
    let closes = |&at: &usize| source[..at].ends_with(b"--") || source[4..at].ends_with(b"--!");
    memchr_iter(b'>', source).find(closes).map(|at| at + 1)
}

/// The declarations of an internal subset, between `[` and `]`, hold `>` too.
fn xml_doctype_length(source: &[u8]) -> Option<usize> {
    let first = memchr::memchr2(b'[', b'>', source)?;
    if source[first] == b'>' {
        return Some(first + 1);
    }
    memchr_iter(b'>', source).find(|&at| source[..at].trim_ascii_end().ends_with(b"]")).map(|at| at + 1)
}
