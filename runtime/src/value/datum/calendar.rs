//! Conversions to dates and times. A value that cannot be converted stays, and leaves a warning about
//! its `place`. `zone` names the pattern's time zone, which the context can override.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::convert::{or_unchanged, warn};
use super::lookup::{members_called, position_of_name};
use super::{Datum, strptime};
use crate::case::without_suffix;
use crate::value::filter::int_of_float;
use crate::{Backtracking, Context, Error};

/// The start of the year 1.
const EARLIEST_SECOND: i64 = -62_135_596_800;

/// The instant that is a number of seconds after the start of 1970.
#[inline]
pub fn to_timestamp<'a>(value: Datum<'a>, place: &str, context: &mut Context) -> Datum<'a> {
    or_unchanged(instant_of(&value), value, "a timestamp", place, context)
}

/// The local date of the instant that [`to_timestamp`] gives.
pub fn to_date_of_timestamp<'a>(
    value: Datum<'a>,
    zone: &str,
    place: &str,
    context: &mut Context,
) -> Datum<'a> {
    let date = instant_of(&value).map(|instant| context.zone(zone).to_datetime(instant).date());
    or_unchanged(date, value, "a timestamp", place, context)
}

#[inline]
fn instant_of(value: &Datum<'_>) -> Option<Timestamp> {
    let second = match value {
        Datum::Bool(_) => None,
        _ => value.to_integer().or_else(|| int_of_float(value.to_float())),
    };
    Timestamp::from_second(second.filter(|&second| second >= EARLIEST_SECOND)?).ok()
}

/// The instant that text gives in a `strptime` format.
pub fn to_datetime<'a>(
    value: Datum<'a>,
    format: &str,
    zone: &str,
    place: &str,
    context: &mut Context,
) -> Datum<'a> {
    let read = value.as_str().and_then(|text| strptime::parse(text, format, || context.today(zone).year()));
    let instant = read.and_then(|(local, offset)| match offset {
        Some(offset) => offset.to_timestamp(local).ok(),
        None => standard_instant(local, context.zone(zone)),
    });
    or_unchanged(instant, value, "a date and time", place, context)
}

/// A time that is skipped or repeated is read as standard time, whose offset is the smaller.
pub(crate) fn standard_instant(local: DateTime, zone: &TimeZone) -> Option<Timestamp> {
    zone.to_ambiguous_timestamp(local).later().ok()
}

/// The time whose hour, minute and second `separator` divides. The suffixes `am` and `pm` are empty
/// for a clock of 24 hours.
pub fn to_time<'a>(
    value: Datum<'a>,
    separator: &Backtracking,
    am: &str,
    pm: &str,
    place: &str,
    context: &mut Context,
) -> Result<Datum<'a>, Error> {
    let text = value.as_str().unwrap_or_default().trim();
    let half_day = [(am, 0), (pm, 12)]
        .into_iter()
        .filter(|(suffix, _)| !suffix.is_empty())
        .filter_map(|(suffix, start)| Some((without_suffix(text, suffix)?.trim_end(), start)))
        // One suffix may end with the other.
        .min_by_key(|(clock, _)| clock.len());
    let clock = half_day.map_or(text, |(clock, _)| clock);
    let parts = separator.split(clock)?.0;
    let number =
        |index: usize| parts.get(index).map_or(Some(0), |part| clock[part.clone()].trim().parse().ok());
    let time = number(0).and_then(|hour: i8| {
        let hour = half_day.filter(|_| (0..=12).contains(&hour)).map_or(hour, |(_, start)| hour % 12 + start);
        Time::new(hour, number(1)?, number(2)?, 0).ok()
    });
    Ok(or_unchanged(time, value, "a time", place, context))
}

/// The date whose parts `separator` divides. `sequence` has a letter for each part: `y`, `m`, `d`, or
/// any other to skip it. A month can be named by its item in the list `month_names`, where January is
/// at 1. What is missing is today's. So is what cannot be read, with a warning, as long as something can.
/// An ISO timestamp gives its date as it is written.
pub fn to_date<'a>(
    value: Datum<'a>,
    separator: &Backtracking,
    sequence: &str,
    month_names: &Datum<'_>,
    zone: &str,
    place: &str,
    context: &mut Context,
) -> Result<Datum<'a>, Error> {
    let text = value.as_str().unwrap_or_default().trim();
    if let Some([year, month, day]) = iso_timestamp_date(text) {
        return Ok(or_unchanged(date_of(year, month, day), value, "a date", place, context));
    }
    let (mut year, mut month, mut day, mut is_unreadable) = (None, None, None, false);
    for (letter, part) in sequence.chars().zip(separator.split(text)?.0) {
        let part = text[part].trim();
        let number = part.parse::<i64>().ok();
        let named =
            || position_of_name(month_names, part).filter(|&month| month > 0).map(|month| month as i64);
        let (field, read) = match letter {
            'y' => (&mut year, number),
            'm' => (&mut month, number.or_else(named)),
            'd' => (&mut day, number),
            _ => continue,
        };
        (*field, is_unreadable) = (read, is_unreadable || (read.is_none() && !part.is_empty()));
    }
    let date = match (year, month, day) {
        (None, None, None) => None,
        (Some(year), Some(month), Some(day)) => date_of(year, month, day),
        _ => {
            let today = context.today(zone);
            let year = year.unwrap_or(today.year().into());
            date_of(year, month.unwrap_or(today.month().into()), day.unwrap_or(today.day().into()))
        }
    };
    if is_unreadable && date.is_some() {
        warn(&value, "a whole date, so a part is today's", place, context);
    }
    Ok(or_unchanged(date, value, "a date", place, context))
}

/// The year, month and day of text that starts like `2025-06-10T04:00`, or has a space for that `T`.
fn iso_timestamp_date(text: &str) -> Option<[i64; 3]> {
    const SHAPE: &[u8] = b"0000-00-00T00:00";
    let fits = |(&byte, &shape): (&u8, &u8)| match shape {
        b'0' => byte.is_ascii_digit(),
        b'T' => matches!(byte, b'T' | b't' | b' '),
        _ => byte == shape,
    };
    text.as_bytes().get(..SHAPE.len())?.iter().zip(SHAPE).all(fits).then_some(())?;
    Some([text[..4].parse().ok()?, text[5..7].parse().ok()?, text[8..10].parse().ok()?])
}

pub(crate) fn date_of(year: i64, month: i64, day: i64) -> Option<Date> {
    let year = year.try_into().ok().filter(|&year| year > 0)?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The day that text names: one of the seven from today on, by the list `weekdays` that starts on
/// Monday; or else by the object `relative_days`, which has the days from today for each name.
pub fn to_named_day<'a>(
    value: Datum<'a>,
    weekdays: &Datum<'_>,
    relative_days: &Datum<'_>,
    zone: &str,
    place: &str,
    context: &mut Context,
) -> Datum<'a> {
    let date = value.as_str().and_then(|name| {
        let today = context.today(zone);
        let days = match position_of_name(weekdays, name) {
            Some(weekday) => {
                (weekday as i64 - i64::from(today.weekday().to_monday_zero_offset())).rem_euclid(7)
            }
            None => members_called(relative_days, name.trim()).next()?.as_i64()?,
        };
        days_after(today, days)
    });
    or_unchanged(date, value, "a day", place, context)
}

pub(crate) fn days_after(date: Date, days: i64) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}
