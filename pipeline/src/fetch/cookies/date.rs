//! A cookie's `Expires`, read by the algorithm of RFC 6265, 5.1.1. The `cookie` crate knows only four fixed forms.

use std::ops::RangeInclusive;

use time::{Date, Month, OffsetDateTime};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The last `Expires` of a `Set-Cookie` header that is a date.
pub(super) fn expiry(header: &str) -> Option<OffsetDateTime> {
    let attributes = header.split(';').skip(1).filter_map(|attribute| attribute.split_once('='));
    let dates = attributes.filter(|(name, _)| name.trim().eq_ignore_ascii_case("expires"));
    dates.filter_map(|(_, text)| parse(text)).last()
}

/// Each part is the first word that can be one. A time zone is ignored.
fn parse(text: &str) -> Option<OffsetDateTime> {
    let is_delimiter = |c: char| c == '\t' || c == ' ' || (c.is_ascii_punctuation() && c != ':');
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for word in text.split(is_delimiter) {
        if let (None, found @ Some(_)) = (time, time_of_day(word)) {
            time = found;
        } else if let (None, Some((number, _))) = (day, number(word, 1..=2)) {
            day = Some(number as u8);
        } else if let (None, found @ Some(_)) = (month, month_of(word)) {
            month = found;
        } else if let (None, Some((number, _))) = (year, number(word, 2..=4)) {
            year = Some(i32::from(number));
        }
    }
    let year = match year? {
        short @ 0..70 => short + 2000,
        short @ 70..100 => short + 1900,
        100..=1600 => return None,
        year => year,
    };
    let [hour, minute, second] = time?;
    let date = Date::from_calendar_date(year, month?, day?).ok()?;
    Some(date.with_hms(hour, minute, second).ok()?.assume_utc())
}

/// The number that `word` starts with, if it has so many digits, and what follows it.
fn number(word: &str, digits: RangeInclusive<usize>) -> Option<(u16, &str)> {
    let (number, rest) = word.split_at(word.bytes().take_while(u8::is_ascii_digit).count());
    Some((number.parse().ok().filter(|_| digits.contains(&number.len()))?, rest))
}

fn time_of_day(word: &str) -> Option<[u8; 3]> {
    let (hour, rest) = number(word, 1..=2)?;
    let (minute, rest) = number(rest.strip_prefix(':')?, 1..=2)?;
    let (second, _) = number(rest.strip_prefix(':')?, 1..=2)?;
    Some([hour, minute, second].map(|part| part as u8))
}

fn month_of(word: &str) -> Option<Month> {
    let start = word.get(..3)?;
    let index = MONTHS.iter().position(|name| name.eq_ignore_ascii_case(start))?;
    Some(Month::January.nth_next(index as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_date_may_come_in_any_order_and_form() {
        let seconds = |text: &str| expiry(&format!("a=1; expires={text}")).map(|time| time.unix_timestamp());
        for text in [
            "Sat, 05 Jan 2013 21:07:08 GMT",
            "Mon, 5 Jan 2013 21:07:08 +0530",
            "Saturday, 05-JAN-13 21:07:08 UTC",
            "Sat Jan  5 21:07:08 2013",
            "Sat Jan 05 2013 21:07:08 GMT-0800 (PST)",
            "\"2013 January 5th 21:7:8.5\"",
            "Thu, 01 Jan 1970 00:00:00 GMT; Expires = 5 Jan 2013 21:07:08; Expires=never",
        ] {
            assert_eq!(seconds(text), Some(1_357_420_028), "{text}");
        }
        assert_eq!(seconds("1 Jan 70 0:0:0"), Some(0));
        assert_eq!(seconds("1 Jan 69 0:0:0"), Some(3_124_224_000));
        for text in [
            "0",
            "5 Jan 2013",
            "30 Feb 2013 0:0:0",
            "5 Jan 1600 0:0:0",
            "5 Jan 2013 24:0:0",
            "5 Jan 20130 0:0:0",
        ] {
            assert_eq!(seconds(text), None, "{text}");
        }
    }
}
