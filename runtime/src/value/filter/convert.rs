//! Conversions between text, integers, floats and booleans. A number that cannot be had is `None`.

use std::str::FromStr;

use super::digits::ascii_digit;
use crate::{Context, Warning};

/// A warning quotes this many characters of its text.
pub(crate) const QUOTED_CHARS: usize = 40;

/// An optional sign and decimal digits. Any other text that is not blank is a warning about `field`.
pub fn int(text: &str, field: &str, context: &mut Context) -> Option<i64> {
    warn_unless(parse(text), text, field, context)
}

/// A finite decimal number, with an optional exponent. Any other text that is not blank is a
/// warning about `field`.
pub fn float(text: &str, field: &str, context: &mut Context) -> Option<f64> {
    warn_unless(parse(text).filter(|float: &f64| float.is_finite()), text, field, context)
}

/// An optional sign and ASCII digits, exactly.
pub fn index(text: &str) -> Option<i64> {
    text.parse().ok()
}

fn parse<N: FromStr>(text: &str) -> Option<N> {
    let text = text.trim();
    if text.is_ascii() {
        return text.parse().ok();
    }
    text.chars().map(|c| ascii_digit(c).unwrap_or(c)).collect::<String>().parse().ok()
}

fn warn_unless<N>(number: Option<N>, text: &str, field: &str, context: &mut Context) -> Option<N> {
    if number.is_none() && !text.trim().is_empty() {
        context.warn(Warning::NotANumber {
            field: field.to_owned(),
            text: text.chars().take(QUOTED_CHARS).collect(),
        });
    }
    number
}

/// True unless empty.
#[inline]
pub fn bool_of_text(text: &str) -> bool {
    !text.is_empty()
}

/// True unless zero or missing.
#[inline]
pub fn bool_of_float(float: Option<f64>) -> bool {
    float.is_some_and(|float| float != 0.0)
}

/// Truncated toward zero, if that fits.
#[inline]
pub fn int_of_float(float: Option<f64>) -> Option<i64> {
    const LIMIT: f64 = -(i64::MIN as f64);
    float.filter(|float| (-LIMIT..LIMIT).contains(float)).map(|float| float as i64)
}

/// One or zero.
#[inline]
pub fn int_of_bool(value: bool) -> Option<i64> {
    Some(value.into())
}

/// The nearest float.
#[inline]
pub fn float_of_int(int: Option<i64>) -> Option<f64> {
    int.map(|int| int as f64)
}
