//! Gives a typed field its value. What does not convert is nothing, and leaves a warning that names the
//! `field`, unless that name is empty.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::json::{self, Json};
use crate::read::{SUPERSCRIPT_MARK, json_line};
use crate::value::filter::{QUOTED_CHARS, is_blank};
use crate::value::typed;
use crate::{Context, Datum, Seconds, Text, Warning};

#[inline]
fn or_warn<T>(
    converted: Result<T, &'static str>,
    text: &str,
    field: &str,
    context: &mut Context,
) -> Option<T> {
    converted.map_err(|wanted| warn(text, wanted, field, context)).ok()
}

/// Warns that `text` is not what is `wanted`, such as `a date`.
#[cold]
pub fn warn(text: &str, wanted: &'static str, field: &str, context: &mut Context) {
    if !field.is_empty() && !is_blank(text) {
        let text = text.split(SUPERSCRIPT_MARK).flat_map(str::chars).take(QUOTED_CHARS).collect();
        context.warn(Warning::NotConverted { place: field.to_owned(), wanted, text });
    }
}

/// As [`typed::number`].
#[inline]
pub fn number(text: &str, mark: &str, field: &str, context: &mut Context) -> Option<f64> {
    or_warn(typed::number(text, mark), text, field, context)
}

/// As [`typed::int`].
#[inline]
pub fn int(text: &str, mark: &str, field: &str, context: &mut Context) -> Option<i64> {
    or_warn(typed::int(text, mark), text, field, context)
}

/// As [`typed::bool`].
pub fn bool(text: &str, field: &str, context: &mut Context) -> Option<bool> {
    or_warn(typed::bool(text), text, field, context)
}

/// As [`typed::formatted_date`], or as [`typed::date`] if `format` is empty.
pub fn date(text: &str, format: &str, field: &str, context: &mut Context) -> Option<Date> {
    let date = match format {
        "" => typed::date(text),
        _ => typed::formatted_date(text, format, context.today("UTC").year()),
    };
    or_warn(date, text, field, context)
}

/// As [`date`], with its time. One that names no zone is in the context's, or else in UTC.
pub fn datetime(text: &str, format: &str, field: &str, context: &mut Context) -> Option<Timestamp> {
    let instant = match format {
        "" => typed::datetime(text, context.zone("UTC")),
        _ => typed::formatted_datetime(text, format, context.today("UTC").year(), context.zone("UTC")),
    };
    or_warn(instant, text, field, context)
}

/// As [`typed::duration`].
pub fn duration(text: &str, field: &str, context: &mut Context) -> Option<Seconds> {
    or_warn(typed::duration(text), text, field, context)
}

/// As [`typed::json`], but `null` is no value.
pub fn json<'a>(text: Text<'a>, field: &str, context: &mut Context) -> Option<Datum<'a>> {
    let start = text[..text.floor_char_boundary(4 * QUOTED_CHARS)].to_owned();
    or_warn(typed::json(text), &start, field, context).filter(|value| !matches!(value, Datum::Null))
}

/// A JSON number itself, or the [`number`] in a string.
#[inline]
pub fn json_number(value: &Json<'_>, mark: &str, field: &str, context: &mut Context) -> Option<f64> {
    if json::is_number(value) {
        return json::as_number(value)
            .or_else(|| refuse(value, "a number, since it is too large", field, context));
    }
    number(&json_line(&scalar(value, field, context)?, context), mark, field, context)
}

/// A JSON number if it is whole, or the [`int`] in a string.
#[inline]
pub fn json_int(value: &Json<'_>, mark: &str, field: &str, context: &mut Context) -> Option<i64> {
    if json::is_number(value) {
        return json::exact_int(value).or_else(|| refuse(value, "an integer", field, context));
    }
    int(&json_line(&scalar(value, field, context)?, context), mark, field, context)
}

/// The value, unless it is an object or an array.
#[inline]
pub fn scalar<'a>(value: &Json<'a>, field: &str, context: &mut Context) -> Option<Json<'a>> {
    match json::is_container(value) {
        true => refuse(value, "one value; pick a part of it with `json()`", field, context),
        false => Some(value.clone()),
    }
}

#[cold]
fn refuse<T>(value: &Json<'_>, wanted: &'static str, field: &str, context: &mut Context) -> Option<T> {
    let (text, range) = value.written();
    warn(&text[range], wanted, field, context);
    None
}

/// Something if a required field has a value, and else a warning.
#[inline]
pub fn required(has_value: bool, field: &str, context: &mut Context) -> Option<bool> {
    if !has_value {
        context.warn(Warning::Missing { field: field.to_owned() });
    }
    has_value.then_some(true)
}

/// A value as JSON has it, without the quotes around a string. Null gives nothing.
pub fn printed<'a>(value: impl Into<Datum<'a>>) -> Option<Text<'a>> {
    Some(match value.into() {
        Datum::Null => return None,
        Datum::Text(text) => text,
        Datum::Date(date) => date.to_string().into(),
        Datum::Timestamp(instant) => instant.to_string().into(),
        other => {
            let mut spelling = String::new();
            push_json(&other, &mut spelling);
            spelling.into()
        }
    })
}

/// JSON's depth has a limit, which bounds the recursion.
fn push_json(value: &Datum<'_>, spelling: &mut String) {
    match value {
        Datum::Bool(value) => spelling.push_str(&value.to_string()),
        Datum::Int(int) | Datum::Duration(Seconds(int)) => spelling.push_str(&int.to_string()),
        Datum::Text(text) => json::push_quoted(spelling, text),
        Datum::List(items) => {
            spelling.push('[');
            for (index, item) in items.iter().enumerate() {
                spelling.extend((index > 0).then_some(','));
                push_json(item, spelling);
            }
            spelling.push(']');
        }
        Datum::Object(members) => {
            spelling.push('{');
            for (index, (key, value)) in members.iter().enumerate() {
                spelling.extend((index > 0).then_some(','));
                json::push_quoted(spelling, key);
                spelling.push(':');
                push_json(value, spelling);
            }
            spelling.push('}');
        }
        other => spelling.push_str(&other.to_text().unwrap_or("null".into())),
    }
}
