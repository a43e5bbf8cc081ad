//! Floats that are always there: what cannot be worked out is NaN.

use std::borrow::Cow;

use crate::Text;

macro_rules! operators {
    ($($name:ident $operator:tt $result:ty;)*) => {$(
        #[doc = concat!("`a ", stringify!($operator), " b`")]
        #[inline]
        pub fn $name(a: f64, b: f64) -> $result {
            a $operator b
        }
    )*};
}

operators! {
    add + f64;
    subtract - f64;
    multiply * f64;
    divide / f64;
    remainder % f64;
    same_number == bool;
    less < bool;
    at_most <= bool;
}

/// The nearest whole number that is not greater.
#[inline]
pub fn floor(number: f64) -> f64 {
    number.floor()
}

/// The nearest whole number that is not less.
#[inline]
pub fn ceiling(number: f64) -> f64 {
    number.ceil()
}

/// The nearest whole number, or the greater of two that are as near.
#[inline]
pub fn round(number: f64) -> f64 {
    if number - number.floor() == 0.5 { number.ceil() } else { number.round() }
}

/// The sum of the [`decimal`]s in `texts`.
pub fn sum<'t>(texts: impl IntoIterator<Item = Text<'t>>) -> f64 {
    texts.into_iter().fold(0.0, |sum, text| sum + decimal(&text))
}

/// False for zero and NaN.
#[inline]
pub fn is_nonzero(number: f64) -> bool {
    number != 0.0 && !number.is_nan()
}

/// An optional minus and ASCII digits with an optional point, between spaces. Anything else is NaN.
pub fn decimal(text: &str) -> f64 {
    let text = text.trim_matches([' ', '\t', '\r', '\n']);
    let is_plain =
        text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.parse().ok().filter(|_| is_plain).unwrap_or(f64::NAN)
}

/// The shortest decimal that reads back as `number`, with no exponent; or `NaN`, `Infinity`, `-Infinity`.
pub fn decimal_text<'a>(number: f64) -> Text<'a> {
    match number {
        f64::INFINITY => Cow::Borrowed("Infinity"),
        f64::NEG_INFINITY => Cow::Borrowed("-Infinity"),
        // Adding zero drops the sign of a negative one.
        _ => Cow::Owned((number + 0.0).to_string()),
    }
}
