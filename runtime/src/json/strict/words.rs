//! Numbers, `true`, `false` and `null`.

use crate::Datum;
use crate::json::number::{Decimal, short_decimal};

pub(super) const INVALID: &str = "this is not a number, a string, `true`, `false` or `null`";

#[inline(always)]
pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"')
}

/// Where the word that has a digit just before `at` starts. A BOM is no part of it.
pub(super) fn start(bytes: &[u8], at: usize) -> usize {
    bytes[..at].iter().rposition(|&byte| ends_word(byte) || !byte.is_ascii()).map_or(0, |before| before + 1)
}

/// Whether the whole word that starts `bytes` is one that JSON has.
#[inline(always)]
pub(super) fn is_valid(bytes: &[u8]) -> bool {
    let rest = match bytes.first_chunk() {
        Some(b"null" | b"true") => Some(&bytes[4..]),
        Some(b"fals") => bytes[4..].strip_prefix(b"e"),
        _ => after_number(bytes),
    };
    rest.is_some_and(|rest| rest.first().is_none_or(|&byte| ends_word(byte)))
}

#[inline]
fn after_number(bytes: &[u8]) -> Option<&[u8]> {
    let unsigned = bytes.strip_prefix(b"-").unwrap_or(bytes);
    let mut rest = unsigned.strip_prefix(b"0").or_else(|| after_digits(unsigned))?;
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => after_digits(exponent),
        _ => Some(rest),
    }
}

#[inline]
fn after_digits(bytes: &[u8]) -> Option<&[u8]> {
    let count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then(|| &bytes[count..])
}

/// The valid number at `start`.
#[inline(always)]
pub(crate) fn number<'a>(start: usize, source: &str) -> Datum<'a> {
    match short_number(source, start) {
        Some(decimal) => match decimal.integer() {
            Some(integer) => Datum::Int(integer),
            None => Datum::Float(decimal.float()),
        },
        None => other_number(start, source),
    }
}

/// Out of line, as each field of a pattern has a copy of its caller.
#[inline(never)]
fn short_number(text: &str, start: usize) -> Option<Decimal> {
    short_decimal(&text.as_bytes()[start..], |rest| !matches!(rest, [b'e' | b'E', ..]))
}

/// An integer that no `i64` holds is text, because a float would lose its digits.
fn other_number<'a>(start: usize, source: &str) -> Datum<'a> {
    let written = &source.as_bytes()[start..];
    let end = start + written.len() - after_number(written).map_or(0, <[u8]>::len);
    let spelling = &source[start..end];
    match spelling.parse() {
        Ok(integer) => Datum::Int(integer),
        _ if spelling.contains(['.', 'e', 'E']) => spelling.parse().map_or(Datum::Null, Datum::Float),
        _ => Datum::Text(spelling.to_owned().into()),
    }
}
