use scrapec_runtime::Datum;
use scrapec_runtime::time_zone;
use scrapec_runtime::value::datum::*;

use crate::{check, context, parse, regex};

#[test]
fn timestamps_are_whole_seconds() {
    let c = &mut context();
    check(
        r#"["86400.9", -3600, "soon", 1e18, true]"#,
        |v| to_timestamp(v, "", c),
        r#"["1970-01-02T00:00:00Z", "1969-12-31T23:00:00Z", "soon", 1e18, true]"#,
    );
    check("[1710372600]", |v| to_date_of_timestamp(v, "europe/BERLIN", "", c), r#"["2024-03-14"]"#);
    check("[1710372600]", |v| to_date_of_timestamp(v, "UTC", "", c), r#"["2024-03-13"]"#);
    let c = &mut context().timezone(time_zone("Asia/Tokyo").unwrap());
    check("[1710372600]", |v| to_date_of_timestamp(v, "UTC", "", c), r#"["2024-03-14"]"#);
    assert!(time_zone("Europe/Atlantis").or(time_zone("Etc/Unknown")).is_none());
}

#[test]
fn formats_match_the_whole_text() {
    let plain = "%Y-%m-%d %H:%M:%S";
    let cases = [
        ("2024-2-3 4:5:6", plain, "2024-02-03T03:05:06Z"),
        ("2024-03-31 02:30:00", plain, "2024-03-31T01:30:00Z"),
        ("2024-10-27 02:30:00", plain, "2024-10-27T01:30:00Z"),
        ("2023-02-29 10:00:00", plain, ""),
        ("2024-02-29 23:05:09 x", plain, ""),
        ("9999-12-31 23:59:59", plain, ""),
        ("05/11/69 930%", "%d/%m/%y %H%M%%", "1969-11-05T08:30:00Z"),
        ("Monday, march 1 2024   12:05 am", "%A, %B %d %Y %I:%M %p", "2024-02-29T23:05:00Z"),
        ("Tue 09 Jan 2024 7PM", "%a %d %b %Y %I%p", "2024-01-09T18:00:00Z"),
        ("2024 060t1.25-05:30", "%Y %jT%S.%f%z", "2024-02-29T05:30:01Z"),
        ("1 z", "%H %z", "2024-01-01T01:00:00Z"),
        ("29 Feb 9 cdt", "%d %b %H %Z", "2024-02-29T14:00:00Z"),
        ("9 UTC", "%H %ZC", "2024-01-01T09:00:00Z"),
        ("9 +0300 (EST)", "%H %z (%Z)", "2024-01-01T06:00:00Z"),
        ("9 CET", "%H %Z", ""),
        ("1", "%é", ""),
    ];
    for (text, format, expected) in cases {
        let instant = to_datetime(text.into(), format, "Europe/Amsterdam", "", &mut context()).as_timestamp();
        assert_eq!(instant.map(|instant| instant.to_string()).unwrap_or_default(), expected, "{text}");
    }
}

#[test]
fn times_have_up_to_three_parts() {
    let time = |am, pm| move |v| to_time(v, &regex(":"), am, pm, "", &mut context()).unwrap();
    check(
        r#"["9", "08 : 30", "1:2:3:x", "24:00", "8:30 pm", 7]"#,
        time("", ""),
        r#"["09:00:00", "08:30:00", "01:02:03", "24:00", "8:30 pm", 7]"#,
    );
    check(
        r#"["11 pm", "12:15 AM", "12:15PM", "12:15", "127 pm"]"#,
        time("am", "pm"),
        r#"["23:00:00", "00:15:00", "12:15:00", "12:15:00", "127 pm"]"#,
    );
}

#[test]
fn dates_take_what_they_lack_from_today() {
    let months = parse(r#"["", "jan", "Feb"]"#);
    check(
        r#"["Di 5 FEB 2019 abends", "So ?? 6 2020", "So 5", "So 30 feb", "So 1 1 99999", "unknown", 5]"#,
        |v| to_date(v, &regex(r"\s*"), "wdmy", &months, "UTC", "", &mut context()).unwrap(),
        r#"["2019-02-05", "2020-06-13", "2024-03-05", "So 30 feb", "So 1 1 99999", "unknown", 5]"#,
    );
}

#[test]
fn only_an_unreadable_part_of_a_date_warns() {
    for (text, date, warnings) in
        [("5.6", "2024-06-05", 0), ("x.6.2020", "2020-06-13", 1), ("2025-06-10 23:30-08:00", "2025-06-10", 0)]
    {
        let c = &mut context();
        let found = to_date(text.into(), &regex(r"\."), "dmy", &Datum::Null, "Asia/Tokyo", "", c).unwrap();
        assert_eq!((found.to_text().unwrap(), c.take_warnings().len()), (date.into(), warnings), "{text}");
    }
}

#[test]
fn named_days_count_from_today() {
    let weekdays = parse(r#"["mo", "di", "Mi", "do", "fr", "sa", "so"]"#);
    let relative = parse(r#"{"Gestern": -1, "nie": 9223372036854775807}"#);
    check(
        r#"[" gestern", "MI", "di", "bald", "nie"]"#,
        |v| to_named_day(v, &weekdays, &relative, "UTC", "", &mut context()),
        r#"["2024-03-12", "2024-03-13", "2024-03-19", "bald", "nie"]"#,
    );
}
