//! Lengths of time, in ISO 8601, as on a clock, or with English units.

use jiff::SpanRelativeTo;
use jiff::fmt::temporal::SpanParser;

use super::scan::{after_word, digits, fraction, number_after};
use crate::Seconds;
use crate::case::without_suffix;
use crate::value::filter::first_literal;

const MINUTE: i128 = 60;
const HOUR: i128 = 60 * MINUTE;
const UNITS: [(&[&str], i128); 4] = [
    (&["d", "day", "days"], 24 * HOUR),
    (&["h", "hr", "hrs", "hour", "hours"], HOUR),
    (&["m", "min", "mins", "minute", "minutes"], MINUTE),
    (&["s", "sec", "secs", "second", "seconds"], 1),
];
/// Amounts are counted in billionths, so that `1.1 h` is exact.
const SCALE: i128 = 1_000_000_000;
const OTHER_NUMBER: &str = "a duration, since a number in it is no part of one";

/// A part of a duration, such as `30 min` or `4:05`.
struct Part<'t> {
    nanoseconds: i128,
    largest_unit: i128,
    smallest_unit: i128,
    rest: &'t str,
}

/// The whole seconds of `P0DT1H30M`, `1:30:00`, `4:05`, `1:30 h` or `1 h 30 min`. Other words are ignored.
/// Another number is an error, as in `15 – 30 min`, and so is a unit that is not smaller than the last.
pub fn duration(text: &str) -> Result<Seconds, &'static str> {
    let before = &text[..text.find(char::is_numeric).ok_or("a duration")?];
    let before_iso = without_suffix(before, "PT").or_else(|| without_suffix(before, "P"));
    let before_iso = before_iso.filter(|before| !before.ends_with(char::is_alphabetic));
    if before_iso
        .unwrap_or(before)
        .strip_suffix(['-', '−'])
        .is_some_and(|word| !word.ends_with(char::is_alphabetic))
    {
        return Err("a duration, since it is negative");
    }
    match before_iso {
        Some(before) => iso(&text[before.len()..]),
        None => sum(text),
    }
}

fn iso(text: &str) -> Result<Seconds, &'static str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | ','));
    if rest.contains(char::is_numeric) {
        return Err(OTHER_NUMBER);
    }
    let written = text[..text.len() - rest.len()].trim_end_matches(['.', ',']);
    // jiff takes at most nine digits of a fraction.
    let whole = written.split_once(['.', ',']).filter(|(_, rest)| matches!(digits(rest).1, "S" | "s"));
    let span = match whole {
        Some((whole, _)) => SpanParser::new().parse_span(format!("{whole}S")),
        None => SpanParser::new().parse_span(written),
    };
    let length = span.map_err(|_| "a duration")?.to_duration(SpanRelativeTo::days_are_24_hours());
    Ok(Seconds(length.map_err(|_| "a duration, since months and years vary in length")?.as_secs()))
}

fn sum(mut text: &str) -> Result<Seconds, &'static str> {
    let (mut nanoseconds, mut last_unit) = (0, i128::MAX);
    while let Some(start) = text.find(char::is_numeric) {
        // `.5 h` is a fraction, and the end of `1 hr.5 min` is not.
        let point = text[..start]
            .strip_suffix('.')
            .filter(|word| last_unit == i128::MAX && !word.ends_with(char::is_alphabetic));
        let from = &text[point.map_or(start, str::len)..];
        let part = clock(from)
            .or_else(|| amount(from))
            .filter(|part| part.largest_unit < last_unit)
            .ok_or(OTHER_NUMBER)?;
        (nanoseconds, last_unit, text) = (nanoseconds + part.nanoseconds, part.smallest_unit, part.rest);
    }
    (nanoseconds / SCALE).try_into().map(Seconds).map_err(|_| "a duration, since it is too long")
}

/// `1:30:00`, `4:05` or `1:30 h`.
fn clock(text: &str) -> Option<Part<'_>> {
    let sixtieths = |text| number_after(':', text, 2..=2).filter(|&(count, _)| count < 60);
    let (first, rest) = digits(text);
    let ((second, rest), first) = (sixtieths(rest)?, i128::from(first.parse::<u64>().ok()?));
    let third = sixtieths(rest);
    let rest = fraction(third.map_or(rest, |(_, rest)| rest)).1;
    let count = first * 60 + i128::from(second);
    let (count, largest_unit, smallest_unit) = match (third, unit(rest)) {
        (_, Some((unit, _))) if unit > HOUR => return None,
        (Some((third, _)), _) => (count * 60 + i128::from(third), HOUR, 1),
        (None, Some((HOUR, _))) => (count, HOUR, MINUTE),
        (None, _) => (count, MINUTE, 1),
    };
    Some(Part { nanoseconds: count * smallest_unit * SCALE, largest_unit, smallest_unit, rest })
}

/// `30 min`, `1.5 hours`, `1,5 h` or `1,440 minutes`.
fn amount(text: &str) -> Option<Part<'_>> {
    let (written, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ','))?);
    let (unit, rest) = unit(rest)?;
    let (_, literal) = first_literal(written, ".")?;
    // The reader of numbers would stop short in `1.2.3`.
    let count_digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    if count_digits(&literal) != count_digits(written) {
        return None;
    }
    let (whole, fraction) = literal.split_once('.').unwrap_or((&literal, ""));
    let billionths: i128 = format!("{whole}{fraction:0<9.9}")
        .parse()
        .ok()
        .filter(|&count| count < i128::from(u64::MAX) * SCALE)?;
    Some(Part { nanoseconds: billionths * unit, largest_unit: unit, smallest_unit: unit, rest })
}

/// The seconds in the unit that starts `text`, as in `5 min` and `5-minute`.
fn unit(text: &str) -> Option<(i128, &str)> {
    let text = text.strip_prefix('-').unwrap_or(text);
    UNITS.iter().find_map(|&(names, seconds)| Some((seconds, after_word(text, names)?)))
}
