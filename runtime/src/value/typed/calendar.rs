//! Dates and instants, from free text or by a format.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use super::zone::{self, Zone};
use super::{clock, dates, scan};
use crate::value::datum::strptime;

/// The first date in `text` as it is written. Unix time gives its date in UTC.
pub fn date(text: &str) -> Result<Date, &'static str> {
    let text = text.trim();
    match unix_time(text) {
        Some(instant) => Ok(Offset::UTC.to_datetime(instant).date()),
        None => dates::first(text).ok_or("a date")?.1.date,
    }
}

/// That [`date`], at the first time before any second date, or else at midnight. The time is in the zone
/// written after it, or else in `zone`. Fractions of a second are dropped.
pub fn datetime(text: &str, zone: &TimeZone) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    if let Some(instant) = unix_time(text) {
        return Ok(instant);
    }
    let (before, written) = dates::first(text).ok_or("a date and time")?;
    let (date, after) = (written.date?, written.rest);
    // An ISO timestamp brings its own clock, so it is read in one pass with no search.
    let clock = written
        .clock
        .or_else(|| Some(clock::first(before)?.or_zone(zone::after(after))))
        .or_else(|| clock::first(dates::first(after).map_or(after, |(between, _)| between)))
        .unwrap_or_default();
    zone::instant(clock.on(date).ok_or("a date and time, since there is no such time")?, clock.zone, zone)
}

/// The date that all of `text` gives in a `strptime` `format`. A format with no year takes `this_year`.
pub fn formatted_date(text: &str, format: &str, this_year: i16) -> Result<Date, &'static str> {
    Ok(by_format(text, format, this_year).ok_or("a date in this format")?.0.date())
}

/// As [`formatted_date`], with its time. That is in `zone` unless the format reads another.
pub fn formatted_datetime(
    text: &str,
    format: &str,
    this_year: i16,
    zone: &TimeZone,
) -> Result<Timestamp, &'static str> {
    let (local, offset) = by_format(text, format, this_year).ok_or("a date and time in this format")?;
    zone::instant(local, offset.map(|offset| Zone::Fixed(offset.seconds())), zone)
}

/// Says what is wrong with a format. An empty one stands for none.
pub fn check_format(format: &str) -> Result<(), String> {
    if format.is_empty() { Ok(()) } else { strptime::check(format) }
}

fn by_format(text: &str, format: &str, this_year: i16) -> Option<(DateTime, Option<Offset>)> {
    strptime::parse(text.trim(), format.trim(), || this_year)
}

/// The whole text as ten digits of seconds or thirteen of milliseconds.
fn unix_time(text: &str) -> Option<Timestamp> {
    let (digits, rest) = scan::digits(text);
    let is_whole = matches!(digits.len(), 10 | 13) && scan::fraction(rest).1.is_empty();
    Timestamp::from_second(is_whole.then(|| digits[..10].parse().ok())??).ok()
}
