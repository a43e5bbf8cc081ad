//! `scrape!` as an application uses it.

use std::borrow::Cow;

use scrapec::{Context, Error, Warning, scrape};
use serde_json::{json, to_value};

scrape! {
    /// Documented.
    pub struct Links = file "benches/patterns/links.smark";
    pub(crate) struct Offer = scrapemark r#"<b class="price">{{ price|float }}</b>{* <i>{{ sold-out|bool }}</i> *}"#;
    #[cfg(any())]
    struct Absent = scrapemark "{{ }}";
}

/// These share the names of generated ones, and must not clash with them.
mod links {}
#[allow(dead_code)]
struct LinksItem;

#[test]
fn results_borrow_unless_they_are_decoded() {
    let found =
        Links::extract("<a href='/a'>\n <b>Plain text</b> </a><a href='/b?x&amp;y'>A  B</a>").unwrap();
    let [plain, decoded]: &[links_types::LinksItem<'_>; 2] = found.links.as_slice().try_into().unwrap();
    assert!(matches!((&plain.url, &plain.text), (Cow::Borrowed("/a"), Cow::Borrowed("Plain text"))));
    assert_eq!((&*decoded.url, &*decoded.text), ("/b?x&y", "A B"));
}

#[test]
fn an_owned_result_outlives_its_input_and_changes_threads() {
    let html = String::from("<a href=x>y</a>");
    let owned: Links<'static> = Links::extract(&html).unwrap().into_owned();
    assert_eq!(owned.clone(), Links::extract(&html).unwrap());
    drop(html);
    let as_json = std::thread::spawn(move || to_value(owned).unwrap());
    assert_eq!(as_json.join().unwrap(), json!({"links": [{"url": "x", "text": "y"}]}));
}

#[test]
fn no_match_is_an_error() {
    assert_eq!(Offer::extract("<b>1</b>"), Err(Error::no_match_at(1)));
}

#[test]
fn a_failed_conversion_is_null_and_a_warning() {
    let mut context = Context::new();
    let offer: Offer<'_> = Offer::extract_with("<b class=price>$5</b>", &mut context).unwrap();
    assert_eq!((offer.price, offer.sold_out), (None, false));
    assert_eq!(context.take_warnings(), [Warning::NotANumber { field: "price".into(), text: "$5".into() }]);
}

#[test]
fn a_follow_without_a_fetcher_is_an_error() {
    let error = scrape!(<a href="{@ {{ }} @}"/>).extract("<a href='http://site.test/'>").unwrap_err();
    assert!(error.to_string().contains("no fetcher"), "{error}");
}

#[test]
fn bytes_are_decoded_and_text_is_not() {
    let title = scrape!(<title>{{ }}</title>);
    assert_eq!(title.extract_bytes(b"<meta charset=koi8-r><title>\xC4\xC1</title>").unwrap(), "да");
    assert_eq!(title.extract("<meta charset=koi8-r><title>да</title>").unwrap(), "да");
    assert_eq!(title.extract_bytes(b"\xFF\xFE<\0t\0i\0t\0l\0e\0>\0\xE9\0").unwrap(), "é");
    let bytes = b"<meta charset=utf-8><title>\xE9</title>";
    let served = scrapec::Input::Bytes { bytes, content_type: Some("text/html; Charset=\"ISO-8859-1\"") };
    assert_eq!(title.extract_with(served, &mut Context::new()).unwrap(), "é");
    assert_eq!(title.extract_bytes(r#"["<meta charset=koi8-r><title>é</title>"]"#.as_bytes()).unwrap(), "é");
    let feed = b"<?xml version='1.0' encoding='koi8-r'?><rss><![CDATA[> <meta charset=utf-8>]]><title>\xC4\xC1</title>";
    assert_eq!(title.extract_bytes(feed).unwrap(), "да");
}

#[test]
fn markup_in_place_keeps_its_spacing() {
    let html = r#"<p data-id="7">Sub-total: 5.50 or  less</p><a href="http://site.test/x">O'Brien</a>"#;
    let found = scrape!(
        <p data-id={{ id|int }}>sub-total:{{ sum|float }}or less</p>
        <a href="http://site.test/{{ path }}">{{ [names] }}</a>
    )
    .extract(html)
    .unwrap();
    assert_eq!((found.id, found.sum, &*found.path, &*found.names[0]), (Some(7), Some(5.5), "x", "O'Brien"));
    assert!(scrape!(sub - total).extract(html).is_err());
    assert!(scrape!(<a>O 'Brien</a>).extract("<a>O 'Brien</a>").is_ok());
}

#[test]
fn a_bare_value_derefs_to_it() {
    let numbers = scrape!({* <li>{{ []|int }}</li> *}).extract("<li>1<li>x<li>3").unwrap();
    assert_eq!(*numbers, [Some(1), None, Some(3)]);
    assert_eq!(to_value(&numbers).unwrap(), json!([1, null, 3]));
    assert_eq!(numbers.into_iter().flatten().sum::<i64>(), 4);
    assert_eq!(scrape!(<b>{{ }}</b>).extract("<b>x</b>").unwrap().to_string(), "x");
}

/// A module in which nothing has its usual meaning.
#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, non_upper_case_globals)]
mod hostile {
    struct Vec;
    struct str;
    const context: u8 = 0;
    mod std {}

    ::scrapec::scrape! { pub struct Option = scrapemark "{* <i>{{ [Some].a }}{* <b>{{ [Some].Ok }}</b> *}</i> *}"; }
    ::scrapec::scrape! { pub struct Result = scrapemark "{* <i>{{ [] }}</i> *}"; }
}

#[test]
fn generated_code_ignores_its_surroundings() {
    assert_eq!(hostile::Option::extract("<i>x</i>").unwrap().some[0].a, "x");
    assert_eq!(hostile::Result::extract("<i>x</i>").unwrap()[0], "x");
}

#[test]
fn no_match_names_the_line_of_the_pattern() {
    scrape! { struct Lines = scrapemark "<h1/>\n\nPrice\n<p>\n<b>{{ }}</b></p>"; }
    let source = "<h1/>\r\n\r\nPrice\r\n<p>\r\n<b>{{ }}</b></p>";
    let loaded = scrapec::Pattern::parse(source, scrapec::Language::ScrapeMark).unwrap();
    for (page, line) in [("", 1), ("<h1></h1>Cost", 3), ("<h1></h1>Price<p>1</p>", 4)] {
        assert_eq!(Lines::extract(page), Err(Error::NoMatch { line: Some(line) }));
        assert!(loaded.extract(page).unwrap_err().to_string().contains(&format!("line {line} ")));
    }
}

#[test]
fn only_the_input_has_the_callers_format_and_fails_for_being_cut_off() {
    scrape! {
        struct Whole = graphquery r#"link `css("link");text()`"#;
        struct Trimmed = graphquery r#"link `trim();css("link");text()`"#;
        struct Embedded = graphquery r#"link `regex("(?s).+");css("link");text()`"#;
    }
    let xml = || Context::new().format(scrapec::Format::Xml);
    // In HTML a link is void. The bytes are not UTF-8, so the matcher gets a copy of their text.
    let whole = b" <p><link>caf\xE9</link></p> ";
    assert_eq!(Whole::extract_with(whole, &mut xml()).unwrap(), "caf\u{E9}");
    assert_eq!(Trimmed::extract_with(whole, &mut xml()).unwrap(), "caf\u{E9}");
    assert_eq!(Embedded::extract_with(whole, &mut xml()).unwrap(), "");

    let cut_off = " <stock><link>a";
    let error = Trimmed::extract_with(cut_off, &mut xml()).unwrap_err();
    let source = std::error::Error::source(&error).and_then(|source| source.downcast_ref());
    assert!(matches!(source, Some(scrapec::stream::StreamError::CutOff(_))), "{error:?}");
    assert_eq!(Embedded::extract_with(cut_off, &mut xml()).unwrap(), "a");
}

#[test]
fn an_input_can_be_handed_to_another_thread() {
    let input = scrapec::Input::Bytes { bytes: b"<h1>Tide turns</h1>", content_type: None };
    let title = std::thread::spawn(move || scrape!(<h1>{{ }}</h1>).extract_with(input, &mut Context::new()));
    assert_eq!(title.join().unwrap().unwrap(), "Tide turns");
}

scrape! {
    #[derive(serde::Deserialize, Eq, Hash)]
    #[serde(deny_unknown_fields)]
    struct Shelf = graphquery r#"{
        shelfName: text! `css("h1")`
        books `css("li")` [{ due: date `css("time")`  length: duration `css("i")` }]
    }"#;
}

#[test]
fn extra_derives_and_attributes_reach_every_type() {
    let shelf = Shelf::extract("<h1>Audio</h1><li><time>2026-03-04</time><i>4:05</i>").unwrap();
    let json = to_value(&shelf).unwrap();
    assert_eq!(json, json!({"shelfName": "Audio", "books": [{"due": "2026-03-04", "length": 245}]}));
    let read: Shelf<'_> = serde_json::from_value(json).unwrap();
    assert_eq!(std::collections::HashSet::from([shelf, read]).len(), 1);
    assert!(serde_json::from_value::<Shelf<'_>>(json!({"shelfName": "", "books": [], "x": 1})).is_err());
}
