//! Reads a date and time by a `strptime` format, in English.
//!
//! jiff's own reader never gives back a digit (`%H%M` must read `930`), refuses a weekday that
//! contradicts the date, and lets a space match nothing.

use std::ops::RangeInclusive;

use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

use super::calendar::{date_of, days_after};
use crate::case::without_prefix;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The zone names of RFC 2822, with their hours ahead of UTC.
pub(crate) const ZONES: [(&str, i32); 12] = [
    ("utc", 0),
    ("gmt", 0),
    ("ut", 0),
    ("z", 0),
    ("est", -5),
    ("edt", -4),
    ("cst", -6),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];
/// The letters that may follow a `%`.
const DIRECTIVES: &str = "YymdjHIpMSfaAbBzZ";

/// The value that each directive has read, by its letter.
struct Fields {
    values: [i32; 64],
    /// A bit for each that has been read.
    read: u64,
}

/// The local time that all of `text` gives, and its offset if the format has one. A missing year is `this_year`.
pub(crate) fn parse(
    text: &str,
    format: &str,
    this_year: impl FnOnce() -> i16,
) -> Option<(DateTime, Option<Offset>)> {
    let mut fields = Fields { values: [0; 64], read: 0 };
    fields.read(text, format)?;
    let get = |letter: char| {
        Fields::index(letter).filter(|&index| fields.has(index)).map(|index| fields.values[index])
    };
    let year = get('Y').or(get('y').map(full_year)).unwrap_or_else(|| this_year().into()).into();
    let date = match get('j') {
        Some(day) => days_after(date_of(year, 1, 1)?, (day - 1).into())?,
        None => {
            let month = get('m').or(get('B')).or(get('b')).unwrap_or(1);
            date_of(year, month.into(), get('d').unwrap_or(1).into())?
        }
    };
    let hour = get('H').or(get('I').map(|hour| hour % 12 + if get('p') == Some(2) { 12 } else { 0 }));
    let [hour, minute, second] = [hour, get('M'), get('S')].map(|part| part.unwrap_or(0) as i8);
    let offset = get('z').or(get('Z')).map(Offset::from_seconds).transpose().ok()?;
    Some((date.to_datetime(Time::new(hour, minute, second, 0).ok()?), offset))
}

/// Says what is wrong with a format that can read no date.
pub(crate) fn check(format: &str) -> Result<(), String> {
    let (mut rest, mut seen) = (format.chars(), String::new());
    while rest.any(|c| c == '%') {
        match rest.next() {
            Some('%') => {}
            Some(letter) if seen.contains(letter) => return Err(format!("the format has `%{letter}` twice")),
            Some(letter) if DIRECTIVES.contains(letter) => seen.push(letter),
            Some(letter) => {
                let known = Vec::from_iter(DIRECTIVES.chars().map(|known| format!("%{known}"))).join(" ");
                return Err(format!("a format has no `%{letter}`; it may use {known} and %%"));
            }
            None => return Err("the format ends in a lone `%`; write `%%` for a percent sign".to_owned()),
        }
    }
    if seen.is_empty() { Err("the format has no directive, such as `%Y`".to_owned()) } else { Ok(()) }
}

/// The year from 1969 to 2068 that ends in these two digits.
pub(crate) fn full_year(short: i32) -> i32 {
    short + if short < 69 { 2000 } else { 1900 }
}

/// The number of the month whose whole or short name is `word`.
pub(crate) fn month(word: &str) -> Option<i32> {
    name(word, MONTHS, word.len() == 3).filter(|(_, rest)| rest.is_empty()).map(|(month, _)| month)
}

impl Fields {
    fn index(letter: char) -> Option<usize> {
        letter.is_ascii_alphabetic().then_some(letter as usize % 64)
    }

    fn has(&self, index: usize) -> bool {
        self.read >> index & 1 != 0
    }

    fn read(&mut self, mut text: &str, mut format: &str) -> Option<()> {
        while let Some(c) = format.chars().next() {
            let (literal, rest) = format.split_at(c.len_utf8());
            (text, format) = match (c, rest.strip_prefix('%')) {
                ('%', None) => return self.read_directive(text, rest),
                ('%', Some(rest)) => (text.strip_prefix('%')?, rest),
                _ if c.is_whitespace() => {
                    (text.strip_prefix(char::is_whitespace)?.trim_start(), rest.trim_start())
                }
                _ => (text.strip_prefix(c).or_else(|| without_prefix(text, literal))?, rest),
            };
        }
        text.is_empty().then_some(())
    }

    /// Reads the directive whose letter starts `format`, and all that follows it.
    fn read_directive(&mut self, text: &str, format: &str) -> Option<()> {
        let letter = format.chars().next()?;
        // A directive may stand only once, which bounds the recursion and the backtracking.
        let index = Self::index(letter).filter(|&index| !self.has(index))?;
        let before = self.read;
        let mut go_on = |(value, rest): (i32, &str)| {
            (self.values[index], self.read) = (value, before | 1 << index);
            self.read(rest, &format[1..])
        };
        let (widths, values) = match letter {
            'Y' => (4..=4, 0..=9999),
            'y' => (2..=2, 0..=99),
            'm' | 'I' => (1..=2, 1..=12),
            'd' => (1..=2, 1..=31),
            'j' => (1..=3, 1..=366),
            'H' => (1..=2, 0..=23),
            'M' | 'S' => (1..=2, 0..=59),
            'f' => (1..=6, 0..=999_999),
            'B' | 'b' => return go_on(name(text, MONTHS, letter == 'b')?),
            'A' | 'a' => return go_on(name(text, WEEKDAYS, letter == 'a')?),
            'p' => return go_on(name(text, "am pm", false)?),
            'z' => return go_on(offset(text)?),
            'Z' => {
                let mut zones = ZONES
                    .iter()
                    .filter_map(|&(zone, hours)| Some((hours * 3600, without_prefix(text, zone)?)));
                return zones.find_map(go_on);
            }
            _ => return None,
        };
        // A day may be padded with a space.
        let text = text.strip_prefix(' ').filter(|_| letter == 'd').unwrap_or(text);
        for width in (*widths.start()..*widths.end() + 1).rev() {
            if number(text, width, &values).is_some_and(|found| go_on(found).is_some()) {
                return Some(());
            }
        }
        None
    }
}

#[inline]
fn number<'t>(text: &'t str, width: usize, values: &RangeInclusive<i32>) -> Option<(i32, &'t str)> {
    let (digits, rest) = text.split_at_checked(width)?;
    let value = digits
        .bytes()
        .try_fold(0, |value, digit| Some(value * 10 + char::from(digit).to_digit(10)? as i32))?;
    values.contains(&value).then_some((value, rest))
}

/// The place, from 1, of the one of `names` that starts `text`.
fn name<'t>(text: &'t str, names: &str, is_short: bool) -> Option<(i32, &'t str)> {
    (1..).zip(names.split(' ')).find_map(|(place, name)| {
        Some((place, without_prefix(text, if is_short { &name[..3] } else { name })?))
    })
}

/// `Z`, `+0200` or `+02:00`, in seconds.
fn offset(text: &str) -> Option<(i32, &str)> {
    if let Some(rest) = text.strip_prefix(['Z', 'z']) {
        return Some((0, rest));
    }
    let (hours, rest) = number(text.strip_prefix(['+', '-'])?, 2, &(0..=23))?;
    let (minutes, rest) = number(rest.strip_prefix(':').unwrap_or(rest), 2, &(0..=59))?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some((sign * (hours * 3600 + minutes * 60), rest))
}
