//! Turns the value of a typed field into the Rust type that a struct declares.

use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use crate::{Context, Datum, Seconds, Text};

/// A Rust type that can hold a typed field's value `V`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold the `{V}` that this field reads",
    label = "change this type, or the field's `as`",
    note = "`as = \"text\"` converts with `FromStr`, and `with = function` with your own function"
)]
pub trait FromValue<V>: Sized {
    /// It hands back a value that does not fit.
    fn from_value(value: V, context: &mut Context) -> Result<Self, V>;
}

macro_rules! from_values {
    ($($from:ty => $($to:ty),+ = |$value:ident, $context:pat_param| $convert:expr;)*) => {$($(
        #[allow(clippy::extra_unused_lifetimes)]
        impl<'a> FromValue<$from> for $to {
            #[inline]
            fn from_value($value: $from, $context: &mut Context) -> Result<Self, $from> {
                $convert
            }
        }
    )+)*};
}

from_values! {
    Text<'a> => Text<'a> = |text, _| Ok(text);
    Text<'a> => String = |text, _| Ok(text.into_owned());
    bool => bool = |value, _| Ok(value);
    i64 => i64 = |int, _| Ok(int);
    i64 => i128 = |int, _| Ok(int.into());
    i64 => i8, i16, i32, isize, u8, u16, u32, u64, u128, usize = |int, _| int.try_into().or(Err(int));
    f64 => f64 = |number, _| Ok(number);
    f64 => f32 = |number, _| Some(number as f32).filter(|narrow| narrow.is_finite()).ok_or(number);
    Date => Date = |date, _| Ok(date);
    Timestamp => Timestamp = |instant, _| Ok(instant);
    Timestamp => ZonedDateTime = |instant, context| Ok(instant.to_zoned_datetime(context.zone("UTC").clone()));
    Timestamp => DateTime = |instant, context| Ok(context.zone("UTC").to_datetime(instant));
    Seconds => Seconds = |seconds, _| Ok(seconds);
    Seconds => SignedDuration = |seconds, _| Ok(Self::from_secs(seconds.0));
    Seconds => Span = |seconds, _| Span::new().try_seconds(seconds.0).or(Err(seconds));
    Seconds => std::time::Duration = |seconds, _| seconds.0.try_into().map(Self::from_secs).or(Err(seconds));
    Datum<'a> => Datum<'a> = |value, _| Ok(value);
}

/// As [`FromValue::from_value`], for a type that parses text itself.
pub fn parsed<'a, T: FromStr>(text: Text<'a>, _: &mut Context) -> Result<T, Text<'a>> {
    text.parse().or(Err(text))
}

/// The value that the user's `function` gives. As an argument, a closure needs no types written out.
#[inline]
pub fn call<T, V, O: Outcome<T, Way>, Way>(value: V, function: impl FnOnce(V) -> O) -> Option<T> {
    function(value).value()
}

/// What the user's function may return for a field of `T`. `Way` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "this function returns `{Self}`, and its field needs `{T}`",
    label = "it must return the field's type, or an `Option` or `Result` of that"
)]
pub trait Outcome<T, Way> {
    /// The value, unless the function has failed.
    fn value(self) -> Option<T>;
}

impl<T> Outcome<T, ()> for T {
    fn value(self) -> Option<T> {
        Some(self)
    }
}

impl<T> Outcome<T, Option<()>> for Option<T> {
    fn value(self) -> Option<T> {
        self
    }
}

impl<T, E> Outcome<T, Result<(), ()>> for Result<T, E> {
    fn value(self) -> Option<T> {
        self.ok()
    }
}
