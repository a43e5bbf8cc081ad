//! Reading values as numbers, and integer arithmetic on them.

use super::Datum;
use super::convert::or_unchanged;
use crate::Context;
use crate::value::filter::{int_of_float, trimmed};

impl Datum<'_> {
    /// Text must be a whole number, a float is cut towards zero, and a boolean is 1 or 0.
    #[inline]
    pub(super) fn to_integer(&self) -> Option<i64> {
        match self {
            Datum::Int(int) => Some(*int),
            Datum::Text(text) => trimmed(text).parse().ok(),
            Datum::Float(float) => int_of_float(Some(*float)),
            _ => self.as_bool().map(i64::from),
        }
    }

    /// Text must be a finite number, and a boolean is 1 or 0.
    #[inline]
    pub(super) fn to_float(&self) -> Option<f64> {
        match self {
            Datum::Text(text) => trimmed(text).parse().ok().filter(|float: &f64| float.is_finite()),
            Datum::Bool(value) => Some(f64::from(*value)),
            _ => self.as_f64(),
        }
    }
}

/// The value as an integer, times `factor`. If that fails the value stays, with a warning.
#[inline]
pub fn multiply<'a>(value: Datum<'a>, factor: i64, place: &str, context: &mut Context) -> Datum<'a> {
    let product = value.to_integer().and_then(|int| int.checked_mul(factor));
    or_unchanged(product, value, "an integer", place, context)
}

/// The value as an integer, over `divisor` and rounded down. If that fails the value stays, with a warning.
#[inline]
pub fn divide<'a>(value: Datum<'a>, divisor: i64, place: &str, context: &mut Context) -> Datum<'a> {
    let quotient = value.to_integer().and_then(|int| floor_divide(int, divisor));
    or_unchanged(quotient, value, "an integer", place, context)
}

#[inline]
pub(super) fn floor_divide(dividend: i64, divisor: i64) -> Option<i64> {
    let quotient = dividend.checked_div(divisor)?;
    Some(quotient - i64::from(dividend % divisor != 0 && (dividend < 0) != (divisor < 0)))
}

/// A number plus `amount`, or null if that overflows. Any other value stays.
#[inline]
pub fn add(value: Datum<'_>, amount: i64) -> Datum<'_> {
    match value {
        Datum::Int(int) => int.checked_add(amount).into(),
        Datum::Float(float) => Datum::Float(float + amount as f64),
        _ => value,
    }
}

/// The whole number that a number or text is, or else null.
#[inline]
pub fn to_index<'a>(value: &Datum<'_>) -> Datum<'a> {
    match value {
        Datum::Bool(_) => Datum::Null,
        Datum::Float(float) if float.fract() != 0.0 => Datum::Null,
        _ => value.to_integer().into(),
    }
}
