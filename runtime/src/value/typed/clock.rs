//! Finds a time of day, and its zone.

use jiff::civil::{Date, DateTime, Time};

use super::scan::{after_word, continues, digits, fraction, last_word, number, number_after, numbers};
use super::zone::{self, Zone};
use crate::case::without_prefix;

/// A time as it is written, which may be impossible.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    hour: i32,
    minute: Option<i32>,
    pub second: Option<i32>,
    /// The hour at which its half of the day starts, if it has `am` or `pm`.
    half: Option<i32>,
    /// False for `9` and `9.05`, which could be any number.
    is_certain: bool,
    pub zone: Option<Zone>,
}

impl Clock {
    /// This time on `date`. `24:00` is the end of that day, and a leap second is the one before it.
    pub fn on(self, date: Date) -> Option<DateTime> {
        let hour = self.half.filter(|_| self.hour <= 12).map_or(self.hour, |start| start + self.hour % 12);
        match [hour, self.minute.unwrap_or(0), self.second.unwrap_or(0)].map(|part| part as i8) {
            [24, 0, 0] => Some(date.tomorrow().ok()?.into()),
            [hour, minute, second] => {
                Some(date.to_datetime(Time::new(hour, minute, second - i8::from(second == 60), 0).ok()?))
            }
        }
    }

    /// With `zone`, unless it has its own.
    pub fn or_zone(self, zone: Option<(Zone, &str)>) -> Clock {
        Clock { zone: self.zone.or(zone.map(|(zone, _)| zone)), ..self }
    }
}

/// The first time in `text`.
pub(super) fn first(text: &str) -> Option<Clock> {
    numbers(text).find_map(|(before, from)| {
        let is_offset =
            before.ends_with('+') || before.strip_suffix('-').map(last_word).is_some_and(zone::is_universal);
        if is_offset || continues(before, &[':', '.']) {
            return None;
        }
        // The `am` of `user12 am 4. März` is German.
        at(from)
            .map(|(clock, _)| clock)
            .filter(|clock| clock.minute.is_some() || !before.ends_with(char::is_alphabetic))
    })
}

/// The time that starts `text`. Of a range it is the start, which shares the zone and `pm` at the end.
pub(super) fn at(text: &str) -> Option<(Clock, &str)> {
    let (mut clock, mut rest) = single(text)?;
    if let Some((end, after)) = range_end(clock, rest) {
        clock.half = clock.half.or(end.half.filter(|_| clock.hour % 12 <= end.hour % 12));
        (clock.is_certain, rest) = (clock.is_certain || end.is_certain, after);
    }
    let zone = if clock.half.is_some() { zone::after_in_any_case(rest) } else { zone::after(rest) };
    let is_time = clock.is_certain || (clock.minute.is_some() && zone.is_some());
    is_time.then(|| (clock.or_zone(zone), zone.map_or(rest, |(_, rest)| rest)))
}

/// The time after ISO's `T`, with or without colons. A `-` after it starts an offset.
pub(super) fn iso(text: &str) -> Option<Clock> {
    let (run, after) = digits(text);
    let (clock, rest) = if matches!(run.len(), 4 | 6) {
        let part = |at: usize| run.get(at..at + 2)?.parse().ok();
        (Clock { hour: part(0)?, minute: part(2), second: part(4), ..Clock::default() }, fraction(after).1)
    } else {
        single(text)?
    };
    Some(clock.or_zone(zone::offset(rest).or_else(|| zone::after_in_any_case(rest))))
}

/// `9`, `9.05`, `9h05`, `9:05` or `9:05:11.5`, and a word such as `pm` after it.
fn single(text: &str) -> Option<(Clock, &str)> {
    let (hour, mut rest) = number(text, 1..=2)?;
    let mut clock = Clock { hour, ..Clock::default() };
    let marked = number_after(':', rest, 2..=2).or_else(|| french_minutes(rest));
    if let Some((minute, after)) = marked.or_else(|| number_after('.', rest, 2..=2)) {
        (clock.minute, clock.is_certain, rest) = (Some(minute), marked.is_some(), after);
        if let Some((second, after)) = number_after(':', rest, 2..=2) {
            (clock.second, rest) = (Some(second), fraction(after).1);
        }
    }
    if let Some((half, after)) = half_day(rest) {
        (clock.half, clock.is_certain, rest) = (Some(half), clock.is_certain || hour <= 12, after);
    } else if let Some(after) = after_word(rest, &["uhr"]) {
        (clock.is_certain, rest) = (true, after);
    }
    Some((
        clock,
        after_word(rest, &["h", "hs", "hrs", "horas", "uur"]).filter(|_| clock.is_certain).unwrap_or(rest),
    ))
}

/// The minutes of `9h05` or `9 h 05`, but not of the duration `9 h 05 min`.
fn french_minutes(text: &str) -> Option<(i32, &str)> {
    let rest = text.trim_start().strip_prefix(['h', 'H'])?;
    if !text.starts_with(char::is_whitespace) {
        return number(rest, 2..=2);
    }
    number(rest.trim_start(), 2..=2).filter(|(_, rest)| after_word(rest, &["m", "min"]).is_none())
}

/// `am`, `p.m.` or `p. m.`, as the hour at which that half of the day starts.
fn half_day(text: &str) -> Option<(i32, &str)> {
    [("am", "a.", 0), ("pm", "p.", 12)].into_iter().find_map(|(plain, dotted, start)| {
        let rest = after_word(text, &[plain])
            .or_else(|| after_word(without_prefix(text.trim_start(), dotted)?, &["m"]))?;
        Some((start, rest.strip_prefix('.').unwrap_or(rest)))
    })
}

/// The end of a range from `start`, if `text` starts with one and not with an offset.
fn range_end(start: Clock, text: &str) -> Option<(Clock, &str)> {
    let is_spaced = text.starts_with(char::is_whitespace);
    // `Hall 5 - 7 pm` is no range, but `5-7 pm` is.
    if is_spaced && start.minute.is_none() && !start.is_certain {
        return None;
    }
    let joined = text.trim_start().strip_prefix(['-', '–', '—']);
    let to = joined.or_else(|| after_word(text, &["to", "until", "bis", "à", "a", "tot"]))?;
    let (end, rest) = single(to.trim_start())?;
    let is_signed = text.trim_start().starts_with('-') && !to.starts_with(char::is_whitespace);
    // The ends of a range are written alike, unlike those of `9:05:11-05:00` and `9:05 -05:00`.
    let is_offset = is_signed
        && end.second.or(end.half).is_none()
        && (start.second.is_some() || (is_spaced && (start.half.is_some() || end.hour <= start.hour)));
    (!is_offset).then_some((end, rest))
}
