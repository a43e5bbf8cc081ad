//! The tokens of JSON and of JavaScript literals, read byte by byte.

use super::skip::Quoted;

#[derive(Clone, Copy, Debug, PartialEq)]
// With a narrow tag, a move copies from odd offsets, which stalls the processor.
#[repr(u32)]
pub(super) enum Kind {
    /// Nothing, or what the end of the text cuts.
    Missing,
    /// `null`, `undefined` or `NaN`.
    Null,
    /// JavaScript that is no literal.
    Code,
    True,
    False,
    Number,
    String,
    /// A string with a backslash in it.
    Escaped,
    Array,
    Object,
}

/// Where a value is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    /// 0 for an array or object whose end has not been found.
    pub end: usize,
}

impl Token {
    pub const MISSING: Token = Token { kind: Kind::Missing, start: 0, end: 0 };

    #[inline(always)]
    pub fn container(bracket: u8, start: usize) -> Token {
        Token { kind: if bracket == b'[' { Kind::Array } else { Kind::Object }, start, end: 0 }
    }

    #[inline(always)]
    pub fn string(content: Quoted) -> Token {
        let kind = if content.has_escapes { Kind::Escaped } else { Kind::String };
        Token { kind, start: content.start - 1, end: content.end + 1 }
    }

    #[inline(always)]
    pub fn is_container(self) -> bool {
        matches!(self.kind, Kind::Array | Kind::Object)
    }
}

/// The offset after any white space and comments.
pub(super) fn after_trivia(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let rest = &bytes[at..];
        at += match rest {
            [..=b' ', ..] => 1,
            [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', body @ ..] => memchr::memmem::find(body, b"*/").map_or(rest.len(), |end| end + 4),
            _ => match wide_space(rest) {
                Some(length) => length,
                None => return at,
            },
        };
    }
}

/// The length of the BOM or the white space outside ASCII that `bytes` start with.
fn wide_space(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [0xC2, 0xA0, ..] => Some(2),
        [0xE2, 0x80, 0x80..=0x8A | 0xA8 | 0xA9 | 0xAF, ..]
        | [0xE2, 0x81, 0x9F, ..]
        | [0xE3, 0x80, 0x80, ..]
        | [0xEF, 0xBB, 0xBF, ..] => Some(3),
        _ => None,
    }
}

#[inline(always)]
fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The end of an identifier, in which the bytes of `also` may stand too.
pub(super) fn name_end(bytes: &[u8], start: usize, also: &[u8]) -> usize {
    let is_inside = |at: usize| {
        (is_in_name(bytes[at]) || also.contains(&bytes[at])) && wide_space(&bytes[at..]).is_none()
    };
    (start..bytes.len()).find(|&at| !is_inside(at)).unwrap_or(bytes.len())
}

/// The key at `start`, with or without quotes, and the offset after its colon. With no colon, its end.
pub(super) fn key(bytes: &[u8], start: usize) -> Result<(Quoted, usize), usize> {
    let (key, end) = if matches!(bytes[start], b'"' | b'\'') {
        let key = string(bytes, start, ends_string);
        (key, bytes.len().min(key.end + 1))
    } else {
        let end = name_end(bytes, start, b"-.@");
        (Quoted { start, end, has_escapes: false }, end)
    };
    let colon = after_trivia(bytes, end);
    if end > start && bytes.get(colon) == Some(&b':') { Ok((key, colon + 1)) } else { Err(end) }
}

/// The string at `quote`, up to the first such quote that is not escaped and `ends` it.
pub(super) fn string(bytes: &[u8], quote: usize, ends: impl Fn(&[u8]) -> bool) -> Quoted {
    let (start, mut at, mut has_escapes) = (quote + 1, quote + 1, false);
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(bytes[quote], b'\\', rest)) {
        at += found + 1;
        if bytes[at - 1] == b'\\' {
            (at, has_escapes) = (at + 1, true);
        } else if ends(&bytes[at..]) {
            return Quoted { start, end: at - 1, has_escapes };
        }
    }
    Quoted { start, end: bytes.len(), has_escapes }
}

/// Whether a quote in an array or object ends its string, by what comes `after` it. Templates often
/// leave the quotes of `"a 12" pan"` unescaped.
pub(super) fn ends_string(after: &[u8]) -> bool {
    let is_space = |&&byte: &&u8| byte <= b' ' && byte != b'\n' && byte != b'\r';
    let spaces = after.iter().take_while(is_space).count();
    match &after[spaces..] {
        [] | [b',' | b':' | b'}' | b']' | b'+' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..] => true,
        [b'"' | b'\'', ..] => spaces > 0,
        [b'.', call @ ..] => {
            let end = name_end(call, 0, b"");
            end > 0 && call.get(end) == Some(&b'(')
        }
        _ => false,
    }
}

/// The number, `true`, `false` or `null` that starts at `start`, as far as JSON's grammar takes it.
#[inline(always)]
pub(super) fn plain_word(bytes: &[u8], start: usize) -> Option<Token> {
    let (kind, end) = match &bytes[start..] {
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => (Kind::Number, decimal_end(bytes, start + 1)),
        [b't', b'r', b'u', b'e', ..] => (Kind::True, start + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => (Kind::False, start + 5),
        [b'n', b'u', b'l', b'l', ..] => (Kind::Null, start + 4),
        _ => return None,
    };
    Some(Token { kind, start, end })
}

#[inline(always)]
fn decimal_end(bytes: &[u8], from: usize) -> usize {
    let digits_end = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_end(from);
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    match &bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(end + 2),
        _ => end,
    }
}

/// The literal without quotes or brackets that starts at `start`.
pub(super) fn word(bytes: &[u8], start: usize) -> Option<Token> {
    let unsigned = start + usize::from(matches!(bytes.get(start)?, b'-' | b'+'));
    let (kind, end) = match &bytes[unsigned..] {
        [b'0', letter, digits @ ..] if radix(*letter).is_some_and(|radix| digit_count(digits, radix) > 0) => {
            (Kind::Number, unsigned + 2 + digit_count(digits, radix(*letter)?))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, decimal_end(bytes, unsigned)),
        _ => {
            let end = name_end(bytes, start + usize::from(bytes[start] == b'!'), b"");
            match &bytes[start..end] {
                b"true" | b"!0" => (Kind::True, end),
                b"false" | b"!1" => (Kind::False, end),
                b"null" | b"undefined" | b"NaN" => (Kind::Null, end),
                _ => return None,
            }
        }
    };
    Some(Token { kind, start, end })
}

pub(super) fn radix(letter: u8) -> Option<u32> {
    match letter.to_ascii_lowercase() {
        b'x' => Some(16),
        b'o' => Some(8),
        b'b' => Some(2),
        _ => None,
    }
}

fn digit_count(bytes: &[u8], radix: u32) -> usize {
    bytes.iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count()
}
