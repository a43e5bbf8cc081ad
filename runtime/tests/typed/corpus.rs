//! The timestamps of real pages, beside what jiff's parsers make of them.

use std::path::PathBuf;

use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::civil::DateTime;
use scrapec_runtime::jiff::fmt::strtime;
use scrapec_runtime::jiff::tz::{Offset, TimeZone};
use scrapec_runtime::value::typed;
use scraper::{Html, Selector};

/// The forms in the corpus that are not ISO 8601.
const FORMATS: [&str; 8] = [
    "%F %T UTC",
    "%F %T GMT",
    "%a %b %d %Y %T GMT%z",
    "%a %b %d %Y %T GMT%z (UTC)",
    "%B %d, %Y %H:%M",
    "%B %d, %Y, %I:%M %p %z",
    "%d.%m.%Y %H:%M",
    "%d/%m/%Y",
];

fn by_jiff(text: &str) -> Option<i64> {
    let in_utc = |local: DateTime| Offset::UTC.to_timestamp(local).ok();
    let plain = text.replace("EST", "-0500").replace(". Juni ", "/06/");
    let by_format = |format| {
        let read = strtime::parse(format, &plain).ok()?;
        read.to_timestamp().ok().or_else(|| in_utc(read.to_datetime().ok()?))
    };
    let instant = (text.parse().ok())
        .or_else(|| Timestamp::from_millisecond(text.parse().ok()?).ok())
        .or_else(|| in_utc(text.parse().ok()?))
        .or_else(|| FORMATS.into_iter().find_map(by_format));
    instant.map(Timestamp::as_second)
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_timestamps_are_read_and_none_wrongly() {
    let root =
        PathBuf::from(std::env::var_os("SCRAPEC_CORPUS").expect("SCRAPEC_CORPUS names the corpus folder"));
    let selector =
        Selector::parse("[datetime], meta[property*=published_time], meta[name*=published_time]").unwrap();
    let folders =
        ["html", "content/html"].into_iter().filter_map(|folder| std::fs::read_dir(root.join(folder)).ok());
    let (mut read, mut unread) = (0, Vec::new());
    for path in folders.flatten().map(|entry| entry.unwrap().path()) {
        let page = Html::parse_document(&String::from_utf8_lossy(&std::fs::read(&path).unwrap()));
        for text in
            page.select(&selector).filter_map(|element| element.attr("datetime").or(element.attr("content")))
        {
            match typed::datetime(text, &TimeZone::UTC) {
                Ok(instant) => {
                    assert_eq!(Some(instant.as_second()), by_jiff(text.trim()), "{text:?} in {path:?}");
                    read += 1;
                }
                Err(_) => unread.push(text.to_owned()),
            }
        }
    }
    println!("{read} were read, and these were not: {unread:?}");
    assert!(read > 0 && unread.len() * 19 <= read);
}
