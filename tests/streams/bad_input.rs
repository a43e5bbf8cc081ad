//! Streams that are cut off, that break an assumption, or that pass the limit.

use scrapec::Error;
use scrapec::stream::StreamError;

use crate::documents::{dump, feed, listing};
use crate::{extracted, stream, stream_with};

const ITEMS: &str = "{* <li>{{ [] }}</li> *}";
const SELECTED: &str = r#"a `css("li")` [ b `text()` ]"#;
const ENTRIES: &str = r#"{"data": {"key-path": [{"tag": "rss"}, {"tag": "channel"}, {"tag": "item"}], "values": [[{"tag": "title"}]]}}"#;
const LENIENT: &str = r#"a `json("data.items")` [ b `json("name")` ]"#;
const STRICT: &str = r#"{"data": {"init-path": [{"key": "data"}, {"key": "items"}], "key-path": [{"path": "all"}, {"key": "name"}]}}"#;

#[test]
fn a_stream_that_is_cut_off_gives_the_records_before_the_break() {
    for (pattern, document) in [
        ("{* <item><title>{{ [] }}</title></item> *}", feed(9)),
        (r#"a `css("item")` [ b `css("title")` ]"#, feed(9)),
        (ENTRIES, feed(9)),
        (LENIENT, dump(9)),
        (STRICT, dump(9)),
    ] {
        let (all, name) = (extracted(pattern, document.as_bytes()), document.find("Packet 5").unwrap());
        for (end, chunk) in (name..name + 90).zip([7, 100, 9000].into_iter().cycle()) {
            let outcome = stream(pattern, &document.as_bytes()[..end], chunk);
            assert_eq!(outcome.records, all[..5], "{pattern}");
            let is_cut_off = matches!(
                outcome.error,
                Some(Error::Stream(StreamError::CutOff(_)) | Error::InvalidJson { .. })
            );
            assert!(is_cut_off, "{pattern} to {end}: {:?}", outcome.error);
        }
    }
}

#[test]
fn invalid_json_is_reported_at_its_place_in_the_document() {
    for (good, bad) in [
        ("},\n{\"id\":5", "}\n{\"id\":5"),
        ("},\n{\"id\":5", "},,{\"id\":5"),
        ("\"id\":5", "\"id\":05"),
        ("}\n]", "},\n]"),
        ("9}", "9}}"),
    ] {
        let document = dump(9).replace(good, bad);
        let whole = scrapec::interpreter::extract(
            &crate::planned(STRICT),
            (&document).into(),
            &mut scrapec::Context::new(),
        )
        .err();
        for chunk in [1, 50, 9000] {
            let outcome = stream(STRICT, document.as_bytes(), chunk);
            assert_eq!(outcome.records.len(), if good.contains("id") { 5 } else { 9 }, "{bad}");
            let offset = |error: &Option<Error>| {
                if let Some(Error::InvalidJson { offset, .. }) = error {
                    *offset
                } else {
                    panic!("{bad}: {error:?}")
                }
            };
            assert_eq!(offset(&outcome.error), offset(&whole), "{bad} in chunks of {chunk}");
        }
    }
}

#[test]
fn a_false_assumption_is_named() {
    let links = r#"a `css("a")` [ b `attr("href");absolute()` ]"#;
    for (pattern, document, cause) in [
        ("{* <li>{{ [] }}</li> *}<footer></footer>", &b"<ul><li>a<li>b<li>c</ul>"[..], "never came"),
        (
            r#"a `css("td, p")` [ b `text()` ]"#,
            b"<table><td>a</td><td>b</td><p>c</p></table>",
            "misplaced in a table",
        ),
        (
            r#"a `css(".x p")` [ b `text()` ]"#,
            b"<div class=x><p>a</p></div><p>b</p><body class=x>",
            "repeated <html> or <body>",
        ),
        (links, b"<feed><a href=a>a</a><b/><base href='http://b.test/'/></feed>", "<base>"),
        (links, b"<p><a href=a>a</a></p><p><base href=http://b.test/>", "<base>"),
        (ITEMS, b"<ul><li>caf\xC3\xA9 au lait<li>b<li>caf\xE9<li>th\xE9</ul>", "another charset"),
        (ITEMS, b"<ul><li>caf\xC3\xA9 au lait<li>b</ul><meta charset=latin1>", "another charset"),
        (ITEMS, b"<ul><li>a<li>b</ul><?xml version='1.0'?><list/>", "XML declaration"),
        (STRICT, br#"{"data": {"items": [{"name": 1}], "items": []}}"#, "repeated key"),
        (ENTRIES, b"<rss><channel><item><title>a</title></item><item></item></rss>", "missing end tag"),
    ] {
        let error = stream(pattern, document, 1).error.map(|error| error.to_string());
        assert!(error.as_ref().is_some_and(|error| error.contains(cause)), "{cause}: {error:?}");
    }
}

#[test]
fn documents_stream_in_any_charset_and_with_any_line_ends() {
    let text = listing(400).replace("<meta charset=\"utf-8\">", "").replace('’', "'");
    let latin = |text: &str| Vec::from_iter(text.chars().map(|c| c as u8));
    let all = extracted(SELECTED, text.as_bytes());
    for (bytes, is_flat) in [
        (text.clone().into_bytes(), true),
        (format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(), true),
        (format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(), true),
        (latin(&text.replace("</title>", "</title><meta charset=windows-1252>")), true),
        // The guess looks at a megabyte first.
        (latin(&text), false),
    ] {
        let outcome = stream(SELECTED, &bytes, 1001);
        assert!(outcome.error.is_none() && outcome.records == all, "{:?}", outcome.error);
        assert_eq!(outcome.arrivals[0] < 3000, is_flat);
    }
    let outcome = stream_with(SELECTED, &latin(&text), 1001, |feed| {
        feed.content_type(Some("text/html; charset=latin1"))
    });
    assert!(outcome.records == all && (1..3000).contains(&outcome.longest_window));
}

#[test]
fn one_record_or_token_over_the_limit_is_refused_at_once() {
    let json = r#"{"data": {"items": [{"name": "a"}, "#;
    for (pattern, start, filler) in [
        (ITEMS, "<ul><li>a<li>", "<b>x</b>"),
        (ITEMS, "<ul><li>a</li><img src='", "x>"),
        (ITEMS, "<ul><li>a</li><!--", "<b>"),
        (SELECTED, "<ul><li>a<li>", "<b>x</b>"),
        (SELECTED, "<ul><li>a</li>", "text "),
        (SELECTED, "<ul><li>a</li><script>", "a > b;"),
        (ENTRIES, "<rss><channel><item></item><![CDATA[", "<b>"),
        (LENIENT, json, "["),
        (STRICT, json, "1"),
        (STRICT, r#"{"data": {"items": [{"name": "a"}], "other": ""#, "x"),
    ] {
        let document = start.to_owned() + &filler.repeat(100_000);
        let outcome = stream_with(pattern, document.as_bytes(), 1000, |feed| feed.limit(10_000));
        assert_eq!(outcome.error, Some(StreamError::TooLong(10_000).into()), "{start}");
        assert!(outcome.records.len() == 1 && outcome.fed <= 12_000, "{start}");
    }
}

#[test]
fn a_control_character_before_a_bracket_does_not_start_json() {
    let pattern = r#"{"data": {"key-path": [{"path": "all"}]}}"#;
    for document in [&b"\0[1, 2]"[..], b"\x01[1, x]"] {
        let outcome = stream(pattern, document, 3);
        assert_eq!(extracted(pattern, document), Vec::<serde_json::Value>::new());
        assert_eq!((outcome.records, outcome.error), (Vec::new(), None));
    }
}
