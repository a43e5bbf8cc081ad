//! Conversions between text, numbers and booleans. One that fails leaves a warning about its `place`,
//! unless the value is null or blank.

use std::borrow::Cow;

use super::{Datum, Seconds};
use crate::value::filter::{QUOTED_CHARS, is_blank};
use crate::{Context, Text, Warning};

const SECONDS_PER_DAY: i64 = 86_400;

impl Datum<'_> {
    /// The value as text. Null, lists and objects have none.
    pub fn to_text(&self) -> Option<Text<'_>> {
        Some(match self {
            Datum::Null | Datum::List(_) | Datum::Object(_) => return None,
            Datum::Text(text) => Cow::Borrowed(text),
            Datum::Bool(value) => Cow::Borrowed(if *value { "True" } else { "False" }),
            Datum::Int(int) => int.to_string().into(),
            Datum::Float(float) => float_text(*float).into(),
            Datum::Timestamp(instant) => instant.strftime("%Y-%m-%d %H:%M:%S+00:00").to_string().into(),
            Datum::Date(date) => date.to_string().into(),
            Datum::Time(time) => time.to_string().into(),
            Datum::Duration(Seconds(seconds)) => duration_text(*seconds).into(),
        })
    }
}

/// As Python writes it: an exponent has a sign and at least two digits.
fn float_text(float: f64) -> String {
    let text = format!("{float:?}");
    let parts =
        text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)));
    parts.map(|(digits, exponent)| format!("{digits}e{exponent:+03}")).unwrap_or(text)
}

fn duration_text(seconds: i64) -> String {
    let (days, rest) = (seconds.div_euclid(SECONDS_PER_DAY), seconds.rem_euclid(SECONDS_PER_DAY));
    let clock = format!("{}:{:02}:{:02}", rest / 3600, rest / 60 % 60, rest % 60);
    match days {
        0 => clock,
        1 | -1 => format!("{days} day, {clock}"),
        _ => format!("{days} days, {clock}"),
    }
}

/// The value as text. Null, lists and objects stay.
#[inline(always)]
pub fn to_string(value: Datum<'_>) -> Datum<'_> {
    if let Datum::Text(_) = value { value } else { other_to_string(value) }
}

fn other_to_string(value: Datum<'_>) -> Datum<'_> {
    value.to_text().map(Cow::into_owned).map_or(value, Datum::from)
}

/// The value as text, which is empty for null, lists and objects.
#[inline]
pub fn text_of(value: Datum<'_>) -> Text<'_> {
    if let Datum::Text(text) = to_string(value) { text } else { Text::default() }
}

/// The value as an integer, or 0.
#[inline(always)]
pub fn to_int<'a>(value: &Datum<'_>, place: &str, context: &mut Context) -> Datum<'a> {
    Datum::Int(or_warn(value.to_integer(), value, "an integer", place, context).unwrap_or(0))
}

/// The value as a float, or 0.
#[inline(always)]
pub fn to_float<'a>(value: &Datum<'_>, place: &str, context: &mut Context) -> Datum<'a> {
    Datum::Float(or_warn(value.to_float(), value, "a number", place, context).unwrap_or(0.0))
}

/// Whether it is true, a number other than 0, or text other than `0` that is not empty.
#[inline]
pub fn to_boolean(value: &Datum<'_>) -> bool {
    match value {
        Datum::Text(text) => !matches!(&**text, "" | "0"),
        _ => value.to_float().is_some_and(|number| number != 0.0),
    }
}

/// The value as an integer, in seconds. If that fails the value stays.
#[inline]
pub fn to_duration<'a>(value: Datum<'a>, place: &str, context: &mut Context) -> Datum<'a> {
    or_unchanged(value.to_integer().map(Seconds), value, "a number of seconds", place, context)
}

/// Warns that the path at `place` leads to no node to start from. Gives null.
pub fn no_start_node<'a>(place: &str, context: &mut Context) -> Datum<'a> {
    context.warn(Warning::NoStartNode { place: place.to_owned() });
    Datum::Null
}

/// What `value` was `converted` to, or else a warning and the value as it was.
#[inline]
pub(super) fn or_unchanged<'a>(
    converted: Option<impl Into<Datum<'a>>>,
    value: Datum<'a>,
    wanted: &'static str,
    place: &str,
    context: &mut Context,
) -> Datum<'a> {
    converted.map(Into::into).unwrap_or_else(|| {
        warn(&value, wanted, place, context);
        value
    })
}

/// What `value` was `converted` to, with a warning if that is nothing.
#[inline(always)]
pub(super) fn or_warn<T>(
    converted: Option<T>,
    value: &Datum<'_>,
    wanted: &'static str,
    place: &str,
    context: &mut Context,
) -> Option<T> {
    if converted.is_none() {
        warn(value, wanted, place, context);
    }
    converted
}

/// Warns that `value` is not what is `wanted`. Gives null.
#[cold]
pub(super) fn warn<'a>(
    value: &Datum<'_>,
    wanted: &'static str,
    place: &str,
    context: &mut Context,
) -> Datum<'a> {
    let text = match value {
        Datum::List(_) => "[...]".into(),
        Datum::Object(_) => "{...}".into(),
        _ => value.to_text().unwrap_or_default(),
    };
    if !is_blank(&text) {
        let text = text.chars().take(QUOTED_CHARS).collect();
        context.warn(Warning::NotConverted { place: place.to_owned(), wanted, text });
    }
    Datum::Null
}
