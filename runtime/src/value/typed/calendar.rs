//! Dates and instants, from free text or by a format.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use super::zone::{self, Zone};
use super::{clock, dates, scan};
use crate::value::datum::strptime;

/// The first date in `text` as it is written, or the date that all of it gives in a `strptime` `format`
/// that is not empty. Unix time gives its date in UTC.
pub fn date(text: &str, format: &str) -> Result<Date, &'static str> {
    let text = text.trim();
    if !format.is_empty() {
        return Ok(by_format(text, format, &TimeZone::UTC).ok_or("a date in this format")?.0.date());
    }
    match unix_time(text) {
        Some(instant) => Ok(Offset::UTC.to_datetime(instant).date()),
        None => dates::first(text).ok_or("a date")?.1.date,
    }
}

/// That [`date`], at the first time before any second date, or else at midnight. The time is in the zone
/// written after it, or else in `zone`. Fractions of a second are dropped.
pub fn datetime(text: &str, format: &str, zone: &TimeZone) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    if !format.is_empty() {
        let (local, offset) = by_format(text, format, zone).ok_or("a date and time in this format")?;
        return zone::instant(local, offset.map(|offset| Zone::Fixed(offset.seconds())), zone);
    }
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

/// Says what is wrong with a format for [`date`] or [`datetime`].
pub fn check_format(format: &str) -> Result<(), String> {
    if format.is_empty() { Ok(()) } else { strptime::check(format) }
}

/// A format with no year takes the current one in `zone`.
fn by_format(text: &str, format: &str, zone: &TimeZone) -> Option<(DateTime, Option<Offset>)> {
    strptime::parse(text, format.trim(), || zone.to_datetime(Timestamp::now()).year())
}

/// The whole text as ten digits of seconds or thirteen of milliseconds.
fn unix_time(text: &str) -> Option<Timestamp> {
    let (digits, rest) = scan::digits(text);
    let is_whole = matches!(digits.len(), 10 | 13) && scan::fraction(rest).1.is_empty();
    Timestamp::from_second(is_whole.then(|| digits[..10].parse().ok())??).ok()
}
