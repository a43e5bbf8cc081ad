//! Finds the dates in a text.
//!
//! Each form is tried at each run of digits, and reads only a few runs from there, so the search is linear.

use jiff::civil::{Date, ISOWeekDate, Weekday};

use super::clock::{self, Clock};
use super::month::month;
use super::scan::{after_word, continues, last_word, number, number_after, numbers, word};
use super::zone;
use crate::value::datum::{date_of, days_after, strptime};

const NO_SUCH_DAY: &str = "a date, since there is no such day";

/// What is written as a date, even if it names no day or two.
pub(super) struct Written<'t> {
    pub date: Result<Date, &'static str>,
    /// The time, where it is part of the date's own form.
    pub clock: Option<Clock>,
    pub rest: &'t str,
}

impl<'t> Written<'t> {
    fn new(year: i32, month: i32, day: i32, rest: &'t str) -> Self {
        Written::of(date_of(year.into(), month.into(), day.into()), rest)
    }

    fn of(date: Option<Date>, rest: &'t str) -> Self {
        Written { date: date.ok_or(NO_SUCH_DAY), clock: None, rest }
    }

    /// With the time that follows ISO's `T`.
    fn with_iso_clock(self) -> Self {
        Written { clock: self.rest.strip_prefix(['T', 't']).and_then(clock::iso), ..self }
    }
}

/// The text before the first date's digits, and that date.
pub(super) fn first(text: &str) -> Option<(&str, Written<'_>)> {
    numbers(text).find_map(|(before, from)| {
        let (value, rest) = number(from, 1..=8)?;
        let is_alone = |rest: &str| before.is_empty() && rest.is_empty();
        let written = match from.len() - rest.len() {
            4 => year_first(value, rest)
                .or_else(|| week_date(value, rest))
                .map(Written::with_iso_clock)
                .or_else(|| ordinal_date(value, rest).filter(|written| is_alone(written.rest))),
            8 => Some(Written::new(value / 10_000, value / 100 % 100, value % 100, rest).with_iso_clock())
                .filter(|written| written.clock.is_some() || is_alone(rest)),
            1 | 2 if !continues(before, &[':', '.']) => year_last(before, value, rest)
                .or_else(|| month_after(value, rest))
                .or_else(|| month_before(before, value, rest)),
            _ => None,
        };
        Some((before, written?))
    })
}

/// `2026-03-04` or `2026/3/4`.
fn year_first(year: i32, rest: &str) -> Option<Written<'_>> {
    let mark = rest.chars().next().filter(|mark| matches!(mark, '-' | '/' | '.'))?;
    let (month, rest) = number_after(mark, rest, 1..=2)?;
    let (day, rest) = number_after(mark, rest, 1..=2)?;
    Some(Written::new(year, month, day, rest))
}

/// `2026-W10-3`.
fn week_date(year: i32, rest: &str) -> Option<Written<'_>> {
    let (week, rest) = number(rest.strip_prefix("-W")?, 2..=2)?;
    let (day, rest) = number_after('-', rest, 1..=1)?;
    let date = Weekday::from_monday_one_offset(day as i8)
        .and_then(|day| ISOWeekDate::new(year as i16, week as i8, day));
    Some(Written::of(date.ok().map(ISOWeekDate::date), rest))
}

/// `2026-063`.
fn ordinal_date(year: i32, rest: &str) -> Option<Written<'_>> {
    let (day, rest) = number_after('-', rest, 3..=3)?;
    let date = date_of(year.into(), 1, 1).and_then(|first| days_after(first, (day - 1).into()));
    Some(Written::of(date.filter(|date| i32::from(date.year()) == year), rest))
}

/// `4.3.26`, `4. 3. 2026`, `25/04/2026` or `04-25-2026`.
fn year_last<'t>(before: &str, first: i32, text: &'t str) -> Option<Written<'t>> {
    let mark =
        text.chars().next().filter(|&mark| matches!(mark, '-' | '/' | '.') && !continues(before, &[mark]))?;
    let is_spaced = mark == '.' && text[1..].starts_with(char::is_whitespace);
    let after_mark =
        |text: &'t str| text.strip_prefix(mark).map(|rest| if is_spaced { rest.trim_start() } else { rest });
    let (second, rest) = number(after_mark(text)?, 1..=2)?;
    let last = after_mark(rest)?;
    if let Some((year, rest)) = number(last, 4..=4) {
        let [day_first, month_first] =
            [(second, first), (first, second)].map(|(month, day)| Written::new(year, month, day, rest));
        return Some(match (day_first.date, month_first.date) {
            _ if mark == '.' => day_first,
            (Ok(one), Ok(other)) if one != other => {
                Written { date: Err("a date, since either number could be the month"), ..day_first }
            }
            (Ok(_), _) => day_first,
            _ => month_first,
        });
    }
    let (year, rest) = number(last, 2..=2)?;
    // As in `v1.2.26` and `10.1.10.5`.
    let is_longer = before.ends_with(['v', 'V']) || number_after(mark, rest, 1..=9).is_some();
    match mark {
        '.' if !is_longer && !is_spaced => Some(Written::new(strptime::full_year(year), second, first, rest)),
        '/' if !is_longer => {
            Some(Written { date: Err("a date, since its year is not written in full"), clock: None, rest })
        }
        _ => None,
    }
}

/// `4th of March 2026`, `4 de marzo de 2026`, or with the short years of RFC 2822 and HTTP.
fn month_after(day: i32, rest: &str) -> Option<Written<'_>> {
    let rest = after_ordinal(rest);
    let joined = rest.strip_prefix(['-', '/']);
    let (name, rest) = word(joined.or_else(|| after_word(rest, &["of", "de"])).unwrap_or(rest).trim_start());
    let month = month(name)?;
    let (year, rest) = year(rest).or_else(|| match joined {
        Some(_) => short_year(rest.strip_prefix(['-', '/'])?),
        // Without a time and zone after it, this could be any number.
        None => short_year(rest.trim_start())
            .filter(|(_, rest)| clock::at(rest.trim_start()).is_some_and(|(clock, _)| clock.zone.is_some())),
    })?;
    Some(Written::new(year, month, day, rest))
}

/// `March 4th, 2026`, or `Mar 4 09:05:11 2026` as C and HTTP have it.
fn month_before<'t>(before: &str, day: i32, rest: &'t str) -> Option<Written<'t>> {
    let before = before.strip_suffix(['-', '/']).unwrap_or(before.trim_end());
    let before = before.strip_suffix(" the").or(before.strip_suffix('.')).unwrap_or(before);
    let month = month(last_word(before))?;
    if let Some((year, rest)) = year(after_ordinal(rest)) {
        return Some(Written::new(year, month, day, rest));
    }
    let (clock, rest) = clock::at(rest.trim_start()).filter(|(clock, _)| clock.second.is_some())?;
    let (year, rest) = year(rest)?;
    Some(Written { clock: Some(clock.or_zone(zone::after(rest))), ..Written::new(year, month, day, rest) })
}

fn after_ordinal(text: &str) -> &str {
    let text = text.strip_prefix('.').unwrap_or(text);
    let suffix = || after_word(text, &["st", "nd", "rd", "th", "er", "e", "o", "ste"]);
    text.strip_prefix(['º', '°']).or_else(suffix).unwrap_or(text)
}

/// A year of four digits, after what may part it from a day or a month's name.
fn year(text: &str) -> Option<(i32, &str)> {
    let text = text.strip_prefix(['.', '-', '/']).unwrap_or(text).trim_start();
    let text = text.strip_prefix(',').or_else(|| after_word(text, &["de", "del", "of"])).unwrap_or(text);
    number(text.trim_start(), 4..=4)
}

fn short_year(text: &str) -> Option<(i32, &str)> {
    let (year, rest) = number(text, 2..=2).filter(|(_, rest)| !rest.starts_with(':'))?;
    Some((strptime::full_year(year), rest))
}
