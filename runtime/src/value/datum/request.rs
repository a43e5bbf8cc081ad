//! The request that gets a pattern's page, and the pieces that it is built from.
//!
//! A day is given by the `name` of a variable that holds its distance from today, which is 0 if that
//! is not set or not an integer.

use jiff::ZonedDateTime;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::calendar::days_after;
use super::{Datum, text_of};
use crate::value::filter::join;
use crate::{Context, Error, Text};

/// What to ask a server for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PageRequest {
    /// The address. Only the values of its variables are percent-encoded.
    pub url: String,
    /// The names and values of the headers. A value is text or a number: see [`Datum::to_text`].
    pub headers: Vec<(String, Datum<'static>)>,
    /// The names and values of the form data to post, likewise.
    pub data: Vec<(String, Datum<'static>)>,
}

impl PageRequest {
    /// The request for `url`, with the members of the objects `headers` and `data`. The URL is text, or
    /// a list of parts in which each variable's value is a list.
    pub fn new(url: Datum<'_>, headers: &Datum<'_>, data: &Datum<'_>) -> Self {
        let pairs = |object: &Datum<'_>| {
            let pair = |(name, value): &(Text<'_>, Datum<'_>)| match value.clone().into_owned() {
                list @ Datum::List(_) => (name.to_string(), comma_separated(list).into()),
                single => (name.to_string(), single),
            };
            object.members().iter().map(pair).collect()
        };
        PageRequest { url: joined_url(url), headers: pairs(headers), data: pairs(data) }
    }
}

/// A variable that comes first is a URL itself. Any other must stay inside its part of the URL.
fn joined_url(url: Datum<'_>) -> String {
    let Datum::List(parts) = url else { return text_of(url).into_owned() };
    let mut url = String::new();
    for (index, part) in parts.into_iter().enumerate() {
        url += &match part {
            Datum::List(_) if url.contains('?') => joined(part, for_query),
            Datum::List(_) if index > 0 => {
                joined(part, |text| text.replace('?', "%3F").replace('#', "%23").into())
            }
            _ => comma_separated(part),
        };
    }
    url
}

/// Percent-encodes all but the unreserved characters of RFC 3986.
fn for_query(text: Text<'_>) -> Text<'_> {
    let encoded = text.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect::<String>().into()
}

impl Serialize for PageRequest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |pairs: &[(String, Datum<'static>)]| {
            Datum::Object(pairs.iter().map(|(name, value)| (name.clone().into(), value.clone())).collect())
        };
        let mut request = serializer.serialize_struct("PageRequest", 3)?;
        request.serialize_field("url", &self.url)?;
        request.serialize_field("headers", &object(&self.headers))?;
        request.serialize_field("data", &object(&self.data))?;
        request.end()
    }
}

/// The variable `name`, as a number, text or a list. An object gives the list of its values.
pub fn variable<'a>(name: &str, context: &Context) -> Result<Datum<'a>, Error> {
    match supplied(name, context) {
        None | Some(Datum::Null) => Err(Error::MissingVariable(name.to_owned())),
        Some(number @ (Datum::Int(_) | Datum::Float(_))) => Ok(number.clone()),
        Some(list @ Datum::List(_)) => Ok(list.clone()),
        Some(Datum::Object(members)) => {
            Ok(Datum::List(members.iter().map(|(_, value)| value.clone()).collect()))
        }
        Some(other) => Ok(text_of(other.clone()).into()),
    }
}

pub(super) fn comma_separated(value: Datum<'_>) -> Text<'_> {
    joined(value, |text| text)
}

/// The texts of a value, or of all that it holds, each as `encode` writes it, with commas between them.
fn joined<'a>(value: Datum<'a>, encode: fn(Text<'a>) -> Text<'a>) -> Text<'a> {
    match value {
        Datum::List(items) => join(items.into_iter().map(|item| joined(item, encode)), ","),
        Datum::Object(members) => join(members.into_iter().map(|(_, value)| joined(value, encode)), ","),
        _ => encode(text_of(value)),
    }
}

fn supplied<'c>(name: &str, context: &'c Context) -> Option<&'c Datum<'static>> {
    context.settings.as_ref()?.variables.get(name)
}

fn integer(name: &str, default: i64, context: &Context) -> i64 {
    supplied(name, context).and_then(Datum::as_i64).unwrap_or(default)
}

/// The numbers, from 1, of the first and last item on a page, with `separator` between them. The
/// variables `size_name` and `page_name` hold the items on a page and the pages before this one.
pub fn item_range<'a>(
    size_name: &str,
    page_name: &str,
    default_size: i64,
    separator: &str,
    context: &Context,
) -> Text<'a> {
    let size = i128::from(integer(size_name, default_size, context));
    let before = i128::from(integer(page_name, 0, context)) * size;
    format!("{}{separator}{}", before + 1, before + size).into()
}

/// The day's distance from today.
pub fn day_offset<'a>(name: &str, context: &Context) -> Text<'a> {
    integer(name, 0, context).to_string().into()
}

/// The day in a `strftime` format, in English. An unknown directive stays as it is written.
pub fn formatted_day<'a>(
    name: &str,
    format: &str,
    zone: &str,
    context: &mut Context,
) -> Result<Text<'a>, Error> {
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let text = BrokenDownTime::from(&midnight(name, zone, context)?).to_string_with_config(&config, format);
    Ok(text.unwrap_or_else(|_| format.to_owned()).into())
}

/// The seconds from the start of 1970 to that of the day, times `factor`.
pub fn day_start<'a>(name: &str, factor: i64, zone: &str, context: &mut Context) -> Result<Datum<'a>, Error> {
    let second = midnight(name, zone, context)?.timestamp().as_second();
    second.checked_mul(factor).map(Datum::Int).ok_or_else(|| Error::VariableOutOfRange(name.to_owned()))
}

/// The name that the object `relative_days` has for the day's distance from today; or else its item in
/// `weekdays`, if that is a list of seven; or else its number. Monday comes first, and is 0.
pub fn weekday<'a>(
    name: &str,
    relative_days: &Datum<'a>,
    weekdays: &Datum<'a>,
    zone: &str,
    context: &mut Context,
) -> Result<Text<'a>, Error> {
    let days = Some(integer(name, 0, context));
    if let Some((word, _)) = relative_days.members().iter().find(|(_, known)| known.as_i64() == days) {
        return Ok(word.clone());
    }
    let number = midnight(name, zone, context)?.weekday().to_monday_zero_offset();
    Ok(match weekdays.items() {
        words if words.len() == 7 => text_of(words[number as usize].clone()),
        _ => number.to_string().into(),
    })
}

fn midnight(name: &str, zone: &str, context: &mut Context) -> Result<ZonedDateTime, Error> {
    days_after(context.today(zone), integer(name, 0, context))
        .and_then(|date| date.to_zoned_datetime(context.zone(zone).clone()).ok())
        .ok_or_else(|| Error::VariableOutOfRange(name.to_owned()))
}
