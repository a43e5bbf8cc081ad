//! The values of numbers.

use std::num::NonZeroU64;
use std::ops::Range;

use super::token::radix;

/// The value of the text at `range`, if that is a number.
pub(super) fn float(text: &str, range: Range<usize>) -> Option<f64> {
    let short = short_decimal(&text.as_bytes()[range.start..], |rest| rest.len() == text.len() - range.end);
    short.map(Decimal::float).or_else(|| long_float(&text[range]))
}

#[inline(never)]
fn long_float(spelling: &str) -> Option<f64> {
    spelling.parse().ok().or_else(|| {
        let (is_negative, unsigned) = split_sign(spelling);
        let size = prefixed(unsigned)? as f64;
        Some(if is_negative { -size } else { size })
    })
}

/// The exact value of a number, if it is whole and fits.
pub(super) fn integer(spelling: &str) -> Option<i64> {
    spelling.parse().ok().or_else(|| {
        let (is_negative, unsigned) = split_sign(spelling);
        match prefixed(unsigned) {
            Some(size) => signed(is_negative, size.try_into().ok()?),
            None => whole_decimal(is_negative, unsigned),
        }
    })
}

/// The exact value of a `size` such as `2.50e3`, with its sign, if that is whole and fits.
pub(crate) fn whole_decimal(is_negative: bool, size: &str) -> Option<i64> {
    let (mantissa, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.chars().chain(fraction.chars());
    let zeros = digits.clone().rev().take_while(|&digit| digit == '0').count();
    let significand = digits
        .take(whole.len() + fraction.len() - zeros)
        .try_fold(0_u64, |value, digit| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))?;
    if significand == 0 {
        return Some(0);
    }
    let power = exponent.parse::<i64>().ok()?.checked_add(zeros as i64 - fraction.len() as i64)?;
    signed(is_negative, significand.checked_mul(10_u64.checked_pow(power.try_into().ok()?)?)?)
}

fn signed(is_negative: bool, size: u64) -> Option<i64> {
    if is_negative { 0_i64.checked_sub_unsigned(size) } else { size.try_into().ok() }
}

fn split_sign(spelling: &str) -> (bool, &str) {
    (spelling.starts_with('-'), spelling.trim_start_matches(['+', '-']))
}

/// The value of `0x1F`, `0o17` or `0b11`.
fn prefixed(unsigned: &str) -> Option<u128> {
    let (prefix, digits) = unsigned.split_at_checked(2)?;
    u128::from_str_radix(digits, radix(prefix.as_bytes()[1])?).ok()
}

/// A number as its digits, and the power of ten that divides them.
#[derive(Clone, Copy)]
pub(super) struct Decimal(i64, NonZeroU64);

impl Decimal {
    /// Its value, if it has no digits after a point.
    #[inline(always)]
    pub fn integer(self) -> Option<i64> {
        (self.1.get() == 1).then_some(self.0)
    }

    /// Both the digits and the power are exact in an `f64`, so their quotient is rounded rightly.
    #[inline(always)]
    pub fn float(self) -> f64 {
        self.0 as f64 / self.1.get() as i64 as f64
    }
}

/// The number that starts `bytes`, if it is up to 15 digits with at most one point, and not a negative zero.
/// `is_end` tells by the bytes after those whether the number ends there.
#[inline(always)]
pub(super) fn short_decimal(bytes: &[u8], is_end: impl Fn(&[u8]) -> bool) -> Option<Decimal> {
    let (is_negative, unsigned) = bytes.strip_prefix(b"-").map_or((false, bytes), |rest| (true, rest));
    let (digits, power, rest) = match append_digits(0, unsigned) {
        (digits, _, [b'.', fraction @ ..]) => append_digits(digits, fraction),
        (digits, _, rest) => (digits, 1, rest),
    };
    let (digits, length) = (digits as i64, unsigned.len());
    let is_whole = unsigned.first()?.is_ascii_digit() && is_end(rest);
    let is_short = (1..=f64::DIGITS as usize).contains(&(length - rest.len()));
    (is_whole && is_short && !(is_negative && digits == 0))
        .then_some(Decimal(if is_negative { digits.wrapping_neg() } else { digits }, NonZeroU64::new(power)?))
}

/// `value` followed by the digits that start `bytes`, ten to the power of their number, and what comes after
/// them. Both numbers may overflow. Converting eight bytes at once was slower, as most numbers are short.
#[inline(always)]
fn append_digits(mut value: u64, mut bytes: &[u8]) -> (u64, u64, &[u8]) {
    let mut power = 1_u64;
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        (power, bytes) = (power.wrapping_mul(10), rest);
    }
    (value, power, bytes)
}
