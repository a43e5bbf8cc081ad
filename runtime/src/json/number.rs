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
        let (sign, unsigned) =
            spelling.strip_prefix('-').map_or((1.0, spelling), |unsigned| (-1.0, unsigned));
        let (prefix, digits) = unsigned.trim_start_matches('+').split_at_checked(2)?;
        Some(sign * u128::from_str_radix(digits, radix(prefix.as_bytes()[1])?).ok()? as f64)
    })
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
