//! Numbers, `true`, `false` and `null`.

use crate::Datum;
use crate::json::number::{Decimal, short_decimal};
use crate::simd::ONES;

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
    if let Some(integer) = small_integer(source, start) {
        return Datum::Int(integer.into());
    }
    match short_number(source, start) {
        Some(decimal) => match decimal.integer() {
            Some(integer) => Datum::Int(integer),
            None => Datum::Float(decimal.float()),
        },
        None => other_number(start, source),
    }
}

/// An integer of up to seven digits, from one load and with no branch on their number.
#[inline(always)]
fn small_integer(text: &str, start: usize) -> Option<u32> {
    let word = u64::from_le_bytes(*text.as_bytes()[start..].first_chunk()?) ^ (ONES * u64::from(b'0'));
    let bits = ((word.wrapping_add(ONES * 0x76) | word) & (ONES * 0x80)).trailing_zeros() & !7;
    if bits == 0 || bits == 64 || matches!((word >> bits) as u8 ^ b'0', b'.' | b'e' | b'E') {
        return None;
    }
    let pairs = ((word << (64 - bits)).wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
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
