//! The same bytes are read alike whole, in chunks, in a set and as a followed page.

use std::sync::Arc;

use scrapec::stream::StreamError;
use scrapec::{Context, Error, FetchError, Fetcher, Format, Input, Pattern, PatternSet, Response};
use serde_json::{Value, json};

use crate::planned;

/// The texts of `link` elements, which have none in HTML.
const LINKS: [&str; 3] = [
    "{* <link>{{ [] }}</link> *}",
    r#"a `css("link")` [ b `text()` ]"#,
    r#"{"data": {"key-path": [{"path": "all"}, {"tag": "link"}]}}"#,
];
const ITEMS: [&str; 2] = ["{* <li>{{ [] }}</li> *}", r#"a `css("li")` [ b `text()` ]"#];

struct OnePage(Response);

impl Fetcher for OnePage {
    fn fetch(&self, _: &str) -> Result<Response, FetchError> {
        Ok(self.0.clone())
    }
}

/// The result, which must be the same on every way in.
fn read(text: &str, bytes: &[u8], content_type: Option<&str>, context: &Context) -> Result<Value, Error> {
    let (pattern, input) = (Pattern::from(planned(text)), Input::Bytes { bytes, content_type });
    let about = || {
        format!("{text} on {:?} as {content_type:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(200)]))
    };
    let whole = pattern.extract_with(input, &mut context.clone());

    let others = LINKS.iter().chain(&ITEMS).map(|&other| (other, Pattern::from(planned(other))));
    let set = PatternSet::from_iter(others.chain([("it", pattern.clone())]));
    assert_eq!(set.extract_each(input, &mut context.clone()).pop().unwrap().1, whole, "{}", about());

    for chunk in [1, 7, 4096].into_iter().filter(|chunk| bytes.len() / chunk < 5000) {
        let Ok(records) = pattern.records() else { break };
        let (records, mut found) = (records.context(context.clone()), Vec::new());
        let mut records =
            content_type.into_iter().fold(records, |records, header| records.content_type(header));
        let fed =
            bytes.chunks(chunk).try_for_each(|chunk| records.feed(chunk, |item| found.push(item)).map(drop));
        let ended = fed.and_then(|()| records.finish(|item| found.push(item)));
        assert_eq!(ended.map(|()| Value::from(found)), whole, "{} in chunks of {chunk}", about());
    }

    if text.starts_with(['<', '{']) && text.contains("{{") && context.current_format().is_none() {
        let (url, content_type) = ("http://site.test/page".to_owned(), content_type.map(str::to_owned));
        let page = OnePage(Response { url, status: 200, content_type, body: bytes.to_vec() });
        let follower = Pattern::from(planned(&format!("<a href='{{@ {text} @}}'></a>")));
        let followed = follower.extract_with(
            "<a href='http://site.test/page'></a>",
            &mut context.clone().fetcher(Arc::new(page)),
        );
        assert_eq!(followed.as_ref().ok(), whole.as_ref().ok(), "{} when followed", about());
    }
    whole
}

fn is_read_as_xml(document: &str, content_type: Option<&str>, context: &Context) -> bool {
    let found = LINKS.map(|pattern| {
        read(pattern, document.as_bytes(), content_type, context).unwrap().to_string().contains("tide")
    });
    assert!(found[0] == found[1] && (found[2] || !found[0]), "{document}: {found:?}");
    found[0]
}

#[test]
fn xml_is_told_by_its_type_its_declaration_or_its_first_element() {
    let (html, declaration) = (Some("text/html"), "<?xml version='1.0'?>");
    let long_warning = format!("{} {declaration}", "x".repeat(2048));
    for (start, root, content_type, is_xml) in [
        ("", "div", Some("Application/XML; charset=utf-8"), true),
        ("", "html", Some("application/xhtml+xml"), true),
        ("\u{FEFF} \n<?xml version='1.0'?>", "div", html, true),
        (declaration, "html", None, false),
        ("Warning: no index\n<?xml version='1.0'?>", "data", html, true),
        ("<br />\n<b>Notice</b>: <link>no index<br />\n<?xml version='1.0'?>", "data", None, true),
        ("Warning <?xml version='1.0'?>", "svg", None, false),
        ("Warning <?xml:namespace prefix=o ?>", "data", None, false),
        ("<body><?xml version='1.0'?>", "data", None, false),
        ("<!-- <?xml version='1.0'?> -->", "data", None, false),
        (&long_warning, "data", None, false),
        ("Warning", "rss", html, true),
        ("<!-- stock --><!DOCTYPE stock [<!ELEMENT stock ANY>]>", "stock", None, true),
        ("", "s:my-list", Some("text/plain"), true),
        ("", "商品", None, true),
        ("", "stock", html, false),
        ("<!doctype HTML>", "stock", None, false),
        ("In ", "stock", None, false),
        ("", "my-list", None, false),
        ("", "BLINK", None, false),
        ("", "math", None, false),
    ] {
        let document = format!("{start}<{root}><link>tide</link></{root}>");
        assert_eq!(Format::of(&document, content_type) == Format::Xml, is_xml, "{document}");
        // An HTML `link` is void, but in MathML and SVG it is an element like any other.
        if !["svg", "math"].contains(&root) {
            assert_eq!(is_read_as_xml(&document, content_type, &Context::new()), is_xml, "{document}");
        }
    }
}

#[test]
fn a_format_holds_for_the_input_alone() {
    let (as_xml, as_html) = (Context::new().format(Format::Xml), Context::new().format(Format::Html));
    assert!(is_read_as_xml("<div><link>tide</link></div>", Some("text/html"), &as_xml));
    assert!(!is_read_as_xml("<rss><link>tide</link></rss>", Some("text/xml"), &as_html));
    let quoted = b"<div><![CDATA[<p><link>tide</link>]]></div>";
    assert_eq!(read(r#"a `css("div");text();css("link");text()`"#, quoted, None, &as_xml), Ok(json!("")));
}

#[test]
fn a_type_holds_for_input_that_is_transcoded_or_rewritten() {
    let (bytes, xml) = (b"<div><link>caf\xE9</link></div>", Some("text/xml; charset=latin1"));
    let twice = r#"{ a `css("link");text()` b `regex("<(div)>")` }"#;
    assert_eq!(read(twice, bytes, xml, &Context::new()), Ok(json!({"a": "café", "b": "div"})));
    let enclosed = r#"{"enclose-with-html-tag": true, "data": {"key-path": [{"tag": "html"}, {"tag": "div"}, {"tag": "link"}]}}"#;
    assert_eq!(read(enclosed, bytes, xml, &Context::new()), Ok(json!([["café"]])));
}

#[test]
fn a_reference_in_xml_needs_its_semicolon() {
    let document = b"<rss><link to='?a&copy&amp;b'>?a&copy=1&#38b&amp;c</link></rss>";
    for pattern in LINKS {
        assert!(
            read(pattern, document, None, &Context::new()).unwrap().to_string().contains("?a&copy=1&#38b&c")
        );
    }
    for pattern in ["<link to='{{ }}'></link>", r#"a `css("link");attr("to")`"#] {
        assert_eq!(read(pattern, document, None, &Context::new()), Ok(json!("?a&copy&b")));
    }
}

#[test]
fn an_undeclared_charset_goes_by_the_count_of_sequences() {
    let filler = "<p>and so on</p>".repeat(100_000);
    for (parts, items) in [
        (&[&b"<li>caf\xC3\xA9<li>\x92"[..]][..], json!(["café", "\u{FFFD}"])),
        (&[b"<li>\x92<li>caf\xC3\xA9"], json!(["\u{FFFD}", "café"])),
        (&[b"<li>\x92</li>", filler.as_bytes(), b"<li>caf\xC3\xA9"], json!(["\u{FFFD}", "café"])),
        (&[b"<li>caf\xC3\xA9<li>th\xC3"], json!(["café", "th\u{FFFD}"])),
        (&[b"<li>caf\xE9<li>th\xE9"], json!(["café", "thé"])),
    ] {
        for pattern in ITEMS {
            assert_eq!(read(pattern, &parts.concat(), None, &Context::new()), Ok(items.clone()));
        }
    }
}

#[test]
fn a_meta_that_is_only_quoted_is_the_last_clue() {
    let script = b"<script>w('<meta charset=koi8-r>')</script>";
    for (item, text) in [(&b"<li>caf\xC3\xA9"[..], "café"), (b"<li>caf\xE9", "cafИ")] {
        assert_eq!(read(ITEMS[0], &[script, item].concat(), None, &Context::new()), Ok(json!([text])));
    }
    for quoted in ["<script>w('<meta charset=koi8-r>')</script>", "<!-- <meta charset=koi8-r> -->"] {
        let page = [quoted.as_bytes(), b"<meta charset=latin1><li>caf\xE9"].concat();
        assert_eq!(read(ITEMS[0], &page, None, &Context::new()), Ok(json!(["café"])));
    }
}

#[test]
fn xml_that_is_cut_off_fails_where_reading_gets_that_far() {
    let (feed, context) = (b"<rss><link>a</link><link>b</link><item>Ca", &Context::new());
    let cut_off = Err(StreamError::CutOff("<item>".into()).into());
    let unmentioned = ["{* <link rel='next'>{{ [] }}</link> *}", r#"a `css("link.next")` [ b `text()` ]"#];
    for pattern in LINKS.into_iter().chain(unmentioned).chain(["<item>{{ }}</item>", "<guid>{{ }}</guid>"]) {
        assert_eq!(read(pattern, feed, None, context), cut_off, "{pattern}");
    }
    assert_eq!(read("<link>{{ }}</link>", feed, None, context), Ok(json!("a")));
    assert_eq!(read("<link>{{ }}</link>", b"<rss><link>a</link>", None, context), Ok(json!("a")));
    let in_a_tag = read(LINKS[0], b"<?xml version='1.0'?><rss versi", None, context);
    assert_eq!(in_a_tag, Err(StreamError::CutOff("a tag".into()).into()));

    let closes_itself =
        r#"{"autoclose-tags": ["item"], "data": {"key-path": [{"tag": "item"}, {"attr": "n"}]}}"#;
    assert_eq!(
        read(closes_itself, b"<item n=1><item n=2>", None, context).map(|rows| rows[1].clone()),
        Ok(json!(["2"]))
    );
    for pattern in LINKS {
        assert!(read(pattern, b"<rss><link>a<br>b</link></rss>", None, context).is_ok());
    }
    let quoted = b"<p>&lt;rss>&lt;link>a";
    assert_eq!(read(r#"a `css("p");text();css("link");text()`"#, quoted, None, context), Ok(json!("a")));
}

#[test]
fn xml_that_only_lacks_an_inner_end_tag_streams() {
    let pattern =
        r#"{"data": {"key-path": [{"tag": "rss"}, {"tag": "item"}], "values": [[{"tag": "title"}]]}}"#;
    let feed = b"<rss><item><title>a<b>b</b></title></item><item><x:y><title>c</title></item><item><b><title>d</title></item></rss>";
    let rows = read(pattern, feed, None, &Context::new()).unwrap();
    assert_eq!([&rows[0][1], &rows[1][1], &rows[2][1]], [&json!("a"), &json!("c"), &Value::Null]);
}

#[test]
fn json_streams_as_it_is_read_whole() {
    let pattern = r#"a `json("rows")` [ b `json("n")` ]"#;
    for document in [
        "{rows: [{n: 'a]'}, /* ] */ {'n': 'b'},], z: f(1)}",
        "load({\"rows\": [{\"n\": \"a]\"}, {\"n\": \"b\"}]});",
        ")]}'\n{\"rows\": [{\"n\": \"a]\"}, {\"n\": \"b\"}]}",
        "for (;;);{\"rows\": [{\"n\": \"a]\"}, {\"n\": \"b\"}]}",
        "{\"rows\": [{\"n\": \"a]\"}, {\"n\": \"b\"}], \"z\": [1]}",
    ] {
        assert_eq!(read(pattern, document.as_bytes(), None, &Context::new()), Ok(json!(["a]", "b"])));
        let cuts =
            (0..document.len()).map(|end| read(pattern, &document.as_bytes()[..end], None, &Context::new()));
        assert!(cuts.filter(Result::is_err).count() > 20, "{document}");
    }
}

#[test]
fn html_may_end_anywhere() {
    for page in ["<html><body><div><ul><li>Oak<li>El", "<html><body><ul><li>Oak<li>El<a href=\"/x"] {
        for pattern in ITEMS {
            assert_eq!(read(pattern, page.as_bytes(), None, &Context::new()), Ok(json!(["Oak", "El"])));
        }
    }
}

#[test]
fn an_end_tag_does_not_reach_out_through_a_table() {
    let (context, cells) = (&Context::new(), "<table>{* <td>{{ [] }}</td> *}</table>");
    for depth in [0, 60] {
        let page = format!("<form><table><tr><td>{}a</form></td></tr><tr><td>b</table>", "<i>".repeat(depth));
        assert_eq!(read(cells, page.as_bytes(), None, context), Ok(json!(["a", "b"])));
        assert_eq!(read(cells, page.as_bytes(), Some("text/xml"), context), Ok(json!(["a"])));
    }
    let paragraphs = r#"{"data": {"key-path": [{"tag": "p"}]}}"#;
    assert_eq!(read(paragraphs, b"<div><table></div><p>a</p></table><p>b</p>", None, context), Ok(json!([])));
    // With no end tag anywhere, a data_def's table is empty, and so is in the way of nothing.
    assert_eq!(read(paragraphs, b"<div><table></div><p>a</p>", None, context), Ok(json!([["a"]])));
}

#[test]
fn a_late_tag_that_changes_no_record_is_no_error() {
    let context = &Context::new().base_url("http://site.test/");
    let (texts, links) =
        (r#"a `css(".x p")` [ b `text()` ]"#, r#"a `css("a")` [ b `attr("href");absolute()` ]"#);
    for (pattern, page, records) in [
        (texts, "<body><div class=x><p>a</p></div><body class=x><hr><hr><p>b</p><hr>", json!(["a", "b"])),
        (texts, "<body class=y><div class=x><p>a</p></div><p>b</p><body class=x><p>c", json!(["a"])),
        (
            links,
            "<body><a href=//a.test/>a</a><hr><base href=/in/><a href=b>b</a><hr>",
            json!(["http://a.test/", "http://site.test/in/b"]),
        ),
        (
            r#"a `css("p")` [ b `text()` ]"#,
            "<body><table><td><p>a</p></td><p>b</p></table>",
            json!(["b", "a"]),
        ),
    ] {
        assert_eq!(read(pattern, page.as_bytes(), None, context), Ok(records));
    }
}
