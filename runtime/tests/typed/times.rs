//! Times and their zones.

use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use scrapec_runtime::time_zone;
use scrapec_runtime::value::typed;

/// `@` stands for a date, and an outcome is the day of the month and the time in UTC.
fn check(cases: &str) {
    let read = |text: &str| typed::datetime(&text.replace('@', "4 March 2026"), &TimeZone::UTC);
    crate::check(|text| read(text).map(|instant| instant.strftime("%-d %T%.f").to_string()), cases);
}

#[test]
fn timestamps_of_machines() {
    check(
        "2026-03-04T09:05:11.727Z => 4 09:05:11
        2026-03-04T09:05:11.270+01 => 4 08:05:11
        2026-03-04t09:05z => 4 09:05:00
        2026-03-04T09 => 4 09:00:00
        20260304T090511-0130 => 4 10:35:11
        2026-03-04T24:00 => 5 00:00:00
        2026-03-04T23:59:60Z => 4 23:59:59
        2026-03-04T09:05:11EST => 4 14:05:11
        2026-03-04 09:05:11-05 => 4 14:05:11
        2026-03-04+01:00 => 4 00:00:00
        2026-03-04T25:00 => !no such time
        2026-03-04T09:05+25:00 => !ambiguous
        1772615100999 => 4 09:05:00
        1772615100.75 => 4 09:05:00
        Wed Mar 04 2026 09:28:00 GMT+0100 (CET) => 4 08:28:00
        Wed Mar 04 09:05:11 +0100 2026 => 4 08:05:11
        Wed Mar 4 09:05:11 2026 -0100 => 4 10:05:11
        9999-12-31T23:59:59-23:00 => !out of range",
    );
}

#[test]
fn times_as_people_write_them() {
    check(
        "@ at 12:33 am => 4 00:33:00
        @ 12 PM => 4 12:00:00
        @ | 4:39 p.m. => 4 16:39:00
        @, 4:39 p. m. => 4 16:39:00
        @ 4:39PMShare => 4 16:39:00
        @ 15:30 pm => 4 15:30:00
        @, 9.50 Uhr => 4 09:50:00
        @ à 22h03 => 4 22:03:00
        @ à 22 h 03 => 4 22:03:00
        @ 06.05 GMT => 4 06:05:00
        @, $9.05, 9 amigos => 4 00:00:00
        user12 am @ => 4 00:00:00
        7:07 PM EST @ => 5 00:07:00
        10:00, @ CET => 4 09:00:00
        22:00 GMT, @ | Updated: 08:39 GMT, 6 March 2026 => 4 22:00:00
        @, updated 03/04/2026 at 10:15 => 4 00:00:00",
    );
}

#[test]
fn zones_and_words_that_look_like_them() {
    check(
        "@ 6:46 pm ET => 4 23:46:00
        4 July 2026 6:46 p.m. et today => 4 22:46:00
        @ 10:00 Uhr (CEST) => 4 08:00:00
        @ 10:00 UTC+5:30 => 4 04:30:00
        @ 10:00 GMT −3 => 4 13:00:00
        @ 10:00 IST => !ambiguous
        @ 10:00 ChST today => !ambiguous
        @ 14h30 et 5 mars 2026 => 4 14:30:00
        @ 9:05 am Est. 5 min => 4 09:05:00
        @ 10:00 BY ADA => 4 10:00:00
        @ 10:00 +5 comments => 4 10:00:00",
    );
}

#[test]
fn a_range_gives_its_start() {
    check(
        "@, 10:00-12:00 => 4 10:00:00
        @, 22:00-02:00 => 4 22:00:00
        @, 10:00:00-12:00:00 => 4 10:00:00
        @, 10:00 - 12:00 CET => 4 09:00:00
        @, 10 am to 2 pm EST => 4 15:00:00
        @, 7:00–9:00 pm => 4 19:00:00
        @, 11-1 pm => 4 11:00:00
        @, Hall 5 - 7 pm => 4 19:00:00
        @ 10:00 -0500 => 4 15:00:00
        @ 10:00 -05:00 => 4 15:00:00
        @ 03:00:00-05:00 => 4 08:00:00
        2026-03-04T10:00-12:00 => 4 22:00:00",
    );
}

#[test]
fn the_default_zone_holds_where_none_is_written() {
    let berlin = time_zone("Europe/Berlin").unwrap();
    crate::check(
        |text| typed::datetime(text, &berlin),
        "4 July 2026 => 2026-07-03T22:00:00Z
        25.10.2026 02:30 => 2026-10-25T01:30:00Z
        4 July 2026 10:00 GMT => 2026-07-04T10:00:00Z
        1772615100 => 2026-03-04T09:05:00Z",
    );
    crate::check(
        |text| typed::formatted_datetime(text, "%d/%m/%y %H:%M", 2026, &berlin),
        "3/4/26 18:05 => 2026-04-03T16:05:00Z",
    );
    crate::check(
        |text| typed::formatted_datetime(text, "%Y %Z", 2026, &berlin),
        "2026 EST => 2026-01-01T05:00:00Z",
    );
}

#[test]
fn no_abbreviation_of_the_tz_database_is_passed_over() {
    let (database, mut names) = (TimeZoneDatabase::bundled(), std::collections::BTreeSet::new());
    for zone in database.available().map(|name| database.get(name.as_str()).unwrap()) {
        let changes = zone.preceding("2030-01-01T00:00Z".parse().unwrap());
        names.extend(changes.map(|change| change.abbreviation().to_owned()));
    }
    assert!(names.len() > 100);
    let odd_zone = TimeZone::fixed(Offset::from_seconds(1).unwrap());
    let read = |name: &str| typed::datetime(&format!("4 March 2026 10:00 {name} today"), &odd_zone);
    names.retain(|name| name.starts_with(char::is_alphabetic) && read(name) == read(""));
    assert!(names.is_empty(), "{names:?}");
}

#[test]
fn what_jiff_prints_is_read_back() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..1000 {
        let instant = Timestamp::from_second(random.i64(-2_000_000_000..4_000_000_000)).unwrap();
        let zoned = instant
            .to_zoned_datetime(TimeZone::fixed(Offset::from_seconds(random.i32(-48..=56) * 900).unwrap()));
        for format in [
            "%FT%T%:z",
            "%Y%m%dT%H%M%S%z",
            "%G-W%V-%uT%T%z",
            "%F %T%:z",
            "%a, %d %b %Y %T %z",
            "%a %b %e %T %z %Y",
            "%B %-d, %Y at %-I:%M:%S %p GMT%z",
            "%T %:z, %-d.%-m.%Y",
        ] {
            let text = zoned.strftime(format).to_string();
            assert_eq!(typed::datetime(&text, &TimeZone::UTC), Ok(instant), "{text}");
        }
    }
}
