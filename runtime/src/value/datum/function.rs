//! Functions that make one value of several. Arguments that do not suit them give null.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::calendar::standard_instant;
use super::field::has_no_content;
use super::lookup::members_called;
use super::split::join_parts;
use super::{Datum, same, text_of};
use crate::case::same_ignoring_case;
use crate::value::backtracking::Spans;
use crate::value::filter::{self, lower_case};
use crate::{Context, Text};

/// Text without `suffix`, if that is text, as by [`filter::strip_suffix`].
pub fn strip_suffix<'a>(text: Datum<'a>, suffix: &Datum<'_>) -> Datum<'a> {
    filter::strip_suffix(Datum::from(only_text(text)), suffix.as_str().unwrap_or_default())
}

/// Text without `prefix`, if that is text, as by [`filter::strip_prefix`].
pub fn strip_prefix<'a>(text: Datum<'a>, prefix: &Datum<'_>) -> Datum<'a> {
    filter::strip_prefix(Datum::from(only_text(text)), prefix.as_str().unwrap_or_default())
}

fn only_text(value: Datum<'_>) -> Option<Text<'_>> {
    if let Datum::Text(text) = value { Some(text) } else { None }
}

/// All `parts` as text, one after the other. A list gives its items, and null and objects nothing.
pub fn concatenate<'a>(parts: impl IntoIterator<Item = Datum<'a>>) -> Text<'a> {
    filter::join(parts.into_iter().map(flattened), "")
}

fn flattened(value: Datum<'_>) -> Text<'_> {
    if let Datum::List(items) = value { concatenate(items) } else { text_of(value) }
}

/// The parts between the slashes of `path` that are at `indexes`, which is one or a list.
pub fn path_parts<'a>(path: Datum<'a>, indexes: &Datum<'_>) -> Datum<'a> {
    let Datum::Text(path) = path else { return Datum::Null };
    let ends = memchr::memchr_iter(b'/', path.as_bytes()).chain([path.len()]);
    let parts: Spans = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
    join_parts(path, &parts, indexes, |_| "/")
}

/// The instant of the local `time` on `date`, or else on `other_date`, or else today. It is a day later
/// if `time` is before the time `start`. All that is asked of `integer` is that it is one.
pub fn date_at_time<'a>(
    date: &Datum<'_>,
    time: &Datum<'_>,
    integer: &Datum<'_>,
    start: &Datum<'_>,
    other_date: &Datum<'_>,
    zone: &str,
    context: &mut Context,
) -> Datum<'a> {
    let (Some(time), Datum::Int(_)) = (time.as_time(), integer) else { return Datum::Null };
    let date = date.as_date().or(other_date.as_date()).unwrap_or_else(|| context.today(zone));
    let date =
        if start.as_time().is_some_and(|start| time < start) { date.tomorrow().ok() } else { Some(date) };
    date.and_then(|date| standard_instant(date.to_datetime(time), context.zone(zone))).into()
}

/// `yes` if `text` contains the text `part`, ignoring case, and else `no`.
pub fn if_contains<'a>(text: &Datum<'_>, part: &Datum<'_>, yes: Datum<'a>, no: Datum<'a>) -> Datum<'a> {
    match (text.as_str(), part.as_str()) {
        (Some(text), Some(part)) if lower_case(Text::from(text)).contains(&*lower_case(Text::from(part))) => {
            yes
        }
        _ => no,
    }
}

/// `unknown` if either is null, `yes` if they are the [`same`], and else `no`.
pub fn if_same<'a>(
    a: &Datum<'_>,
    b: &Datum<'_>,
    yes: Datum<'a>,
    no: Datum<'a>,
    unknown: Datum<'a>,
) -> Datum<'a> {
    match (a, b) {
        (Datum::Null, _) | (_, Datum::Null) => unknown,
        _ if same(a, b) => yes,
        _ => no,
    }
}

/// `yes` or `no`, by the boolean `condition`.
pub fn if_true<'a>(condition: &Datum<'_>, yes: Datum<'a>, no: Datum<'a>) -> Datum<'a> {
    condition.as_bool().map(|is_true| if is_true { yes } else { no }).into()
}

/// The first of the texts that are longest when trimmed, unless they are all blank.
pub fn longest<'a>(values: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
    let texts = values.into_iter().filter_map(only_text).map(filter::trim).filter(|text| !text.is_empty());
    texts.min_by_key(|text| Reverse(text.chars().count())).into()
}

/// The first that is not null or an empty text, list or object.
pub fn first_with_content<'a>(values: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
    values.into_iter().find(|value| !has_no_content(value)).into()
}

/// The item of `values` at the place that `key` has in `keys`, or else `otherwise`. Text is compared
/// trimmed and ignoring case, and what is not a list is a list of one.
pub fn look_up<'a>(keys: &Datum<'_>, values: &Datum<'a>, key: &Datum<'_>, otherwise: Datum<'a>) -> Datum<'a> {
    let place = keys.items().iter().position(|known| match (known, key) {
        (Datum::Text(known), Datum::Text(key)) => same_ignoring_case(known.trim(), key.trim()),
        _ => !key.is_null() && same(known, key),
    });
    place.and_then(|place| values.items().get(place)).cloned().unwrap_or(otherwise)
}

/// For each of `names` and then each of `objects`, the first member of that name, ignoring case, that
/// is not an empty list. A list of one gives its item.
pub fn member<'a>(objects: &Datum<'a>, names: &Datum<'_>) -> Datum<'a> {
    let names = names.items().iter().filter_map(Datum::as_str);
    let mut members =
        names.flat_map(|name| objects.items().iter().flat_map(|object| members_called(object, name)));
    let found = members.find_map(|member| match member.items() {
        [] => None,
        [only] => Some(only),
        _ => Some(member),
    });
    found.cloned().into()
}

/// Text without each `part`, trimmed. If there was one, each pair of spaces becomes one space.
pub fn remove<'a>(text: Datum<'a>, part: &Datum<'_>) -> Datum<'a> {
    let (Datum::Text(mut text), Some(part)) = (text, part.as_str()) else { return Datum::Null };
    if !part.is_empty() && text.contains(part) {
        text = Cow::Owned(text.replace(part, "").replace("  ", " "));
    }
    filter::trim(text).into()
}
