//! What selectors find and what is taken from it, in generated code and in the interpreter.

use std::sync::Arc;

use scrapec::runtime::{FetchError, Fetcher, Response};
use scrapec::{Context, Language, Pattern, Warning, scrape};
use serde_json::{Value, json, to_value};

fn context() -> Context {
    Context::new().base_url("http://site.test/a/b").fetcher(Arc::new(Site))
}

fn run(language: Language, pattern: &str, page: &str) -> Value {
    Pattern::parse(pattern, language).unwrap().extract_with(page, &mut context()).unwrap()
}

/// Checks the ids, joined, of what each pipeline finds.
fn assert_ids(page: &str, cases: &[(&str, &str)]) {
    for (pipeline, ids) in cases {
        let found = run(Language::GraphQuery, &format!("ids `{pipeline};xpath(\"@id\")`"), page);
        assert_eq!(found, *ids, "{pipeline}");
    }
}

#[test]
fn case_is_ignored_only_where_a_browser_ignores_it() {
    let body = "<p id=a class=Été type=X></p><svg><g id=B class=Big type=X></svg>";
    let quirky =
        [(r#"css(".big")"#, "B"), (r##"css("#b")"##, "B"), (r#"css(".été, [class=big], [id=b]")"#, "")];
    assert_ids(body, &quirky);
    assert_ids(&format!("<!DOCTYPE html PUBLIC '-//W3C//DTD HTML 3.2//'>{body}"), &quirky);
    let standard = [
        (r##"css(".big, #b, [class='été' i]")"##, ""),
        (r#"css("[type=x]")"#, "a"),
        (r#"css("[TYPE=x I]")"#, "aB"),
        (r#"css("[id][type!=x]")"#, "B"),
    ];
    assert_ids(&format!("<!-- note --><!DOCTYPE html>{body}"), &standard);
    assert_ids("<feed><link id=a class=Big rel=Self /></feed>", &[(r#"css(".big, [rel=self]")"#, "")]);
}

#[test]
fn each_selected_node_is_the_scope_of_its_own_search() {
    let page =
        "<html id=r><ul id=a><li id=b><ul id=c><li id=d></li><li id=e></li></ul></li><li id=f></li></ul>";
    let cases = [
        (r#"css(":scope")"#, "r"),
        (r#"xpath("/");css(":scope, :scope > * > ul")"#, "ra"),
        (r#"css("ul");css(":scope")"#, ""),
        (r#"xpath("//ul");css("li > :scope")"#, "c"),
        (r#"css("ul");css(":scope > li + li")"#, "ef"),
        (r#"css("li");css(":scope + li, :scope ~ li")"#, ""),
        (r##"css("#a");css("li:not(:scope > li)")"##, "de"),
        (r#"css("ul");css(":nth-last-child(1 of :scope > li)")"#, "ef"),
        (r#"xpath("reverse(//ul)");css("")"#, "ca"),
        (r##"css("#d");xpath("/html/body/ul")"##, "a"),
        (r##"css("#a");xpath("/li")"##, "bf"),
    ];
    assert_ids(page, &cases);
    let dynamic = r#"{ __ul__ `template("ul")` own `xpath("//ul");css("{$__ul__}");xpath("@id")`
        inner `css("ul");css("{$__ul__}");xpath("@id")` }"#;
    assert_eq!(run(Language::GraphQuery, dynamic, page), json!({"own": "ac", "inner": "c"}));
}

#[test]
fn controls_have_the_states_that_the_html_standard_gives_them() {
    let page = "<fieldset id=a disabled><legend><input id=b></legend><legend><input id=c type=hidden required></legend>
        <fieldset id=d></fieldset></fieldset><select id=e><optgroup id=f disabled><option id=g></select>";
    assert_ids(page, &[(r#"css(":disabled")"#, "acdfg"), (r#"css(":required, :optional")"#, "be")]);
}

#[test]
fn a_link_keeps_the_xml_base_of_its_node() {
    let feed = r#"<feed xml:base="/log/"><entry xml:base="2030/"><link xml:base="img/" href="a"/>
        <content>&lt;a href="b"></content></entry>c</feed>"#;
    let query = r#"{ __link__ `css("link");attr("href")`
        linked `link("__link__");trim();absolute()` filled `template("{$__link__}.png");absolute()`
        inner `css("content");text();css("a");attr("href");absolute()` text `xpath("/feed/text()");absolute()`
        other `css("none");or("d");absolute()` }"#;
    let expected = json!({
        "linked": "http://site.test/log/2030/img/a", "filled": "http://site.test/log/2030/img/a.png",
        "inner": "http://site.test/log/2030/b", "text": "http://site.test/log/c", "other": "http://site.test/a/d",
    });
    assert_eq!(run(Language::GraphQuery, query, feed), expected);
}

#[test]
fn a_base_tag_inside_json_is_not_the_base() {
    let document = r#"{"next": "c", "html": "<base href='http://other.test/'>"}"#;
    assert_eq!(
        run(Language::GraphQuery, r#"url `json("next");absolute()`"#, document),
        "http://site.test/a/c"
    );
}

#[test]
fn a_superscript_of_two_digits_is_cents_in_both_languages() {
    let prices = [
        ("<sup>$</sup><b>19</b><sup>99</sup>5 left", 19.99),
        ("1,299<sup>50 €</sup>", 1299.5),
        ("7.<sup>25</sup>", 7.25),
        ("120<sup>1</sup>", 120.0),
        ("<sup>45</sup>", 45.0),
    ];
    for (price, number) in prices {
        let page = format!("<p>{price}</p>");
        assert_eq!(run(Language::GraphQuery, r#"price `css("p");number()`"#, &page), number, "{price}");
        assert_eq!(run(Language::ScrapeMark, "<p>{{ |number }}</p>", &page), number, "{price}");
    }
}

#[test]
fn a_link_gets_no_space_and_loses_none() {
    let page = "<p> a  <br>b<style>c</style>&nbsp;</p>";
    let expected = json!({"link": "http://site.test/a/a  b", "text": "a b"});
    assert_eq!(run(Language::ScrapeMark, "<p>{{ link|abs }}{{ text }}</p>", page), expected);
}

#[test]
fn a_name_that_is_not_in_scope_is_refused_in_any_argument() {
    for call in [r#"attr("{$nobody}")"#, r#"replace("a", "{$nobody}")"#, r#"number("{$nobody}")"#] {
        let error = Pattern::parse(&format!("a `{call}`"), Language::GraphQuery).err().unwrap();
        assert_eq!(error.to_string().matches("`nobody` is no earlier field").count(), 1, "{call}");
    }
    assert_eq!(run(Language::GraphQuery, r#"a `template("{$a-b}{$ a}")`"#, ""), "{$a-b}{$ a}");
}

/// Only `/good` has a heading.
struct Site;

impl Fetcher for Site {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let body = if url.ends_with("/good") { "<h1>Yew</h1>" } else { "<a href=/bad></a>" };
        Ok(Response { url: url.to_owned(), status: 200, content_type: None, body: body.into() })
    }
}

#[test]
fn a_followed_page_that_does_not_match_gives_a_warning() {
    scrape! {
        struct Names = scrapemark r#"{* <a href="{@ <h1>{{ [] }}</h1> @}"></a> *}"#;
        struct Nested = scrapemark r#"{* <a href="{@ <a href='{@ Yew {{ [] }} @}'></a> @}"></a> *}"#;
    }
    let mismatch = |path: &str| Warning::PageDoesNotMatch { url: format!("http://site.test{path}") };
    let (page, mut context) = ("<a href=/good></a><a href=/list></a><a href=/good></a>", context());
    assert_eq!(to_value(Names::extract_with(page, &mut context).unwrap()).unwrap(), json!(["Yew"]));
    assert_eq!(context.take_warnings(), [mismatch("/list")]);
    assert!(Nested::extract_with("<a href=/list></a>", &mut context).unwrap().is_empty());
    assert_eq!(context.take_warnings(), [mismatch("/bad"), mismatch("/list")]);

    let nested = r#"{* <a href="{@ <a href='{@ Yew {{ [] }} @}'></a> @}"></a> *}"#;
    let pattern = Pattern::parse(nested, Language::ScrapeMark).unwrap();
    assert_eq!(pattern.extract_with("<a href=/list></a>", &mut context).unwrap(), json!([]));
    assert_eq!(context.take_warnings(), [mismatch("/bad"), mismatch("/list")]);
}

#[test]
fn an_anchor_that_is_cut_off_fails_xml_even_if_only_its_tag_is_read() {
    scrape! { struct Link = scrapemark r#"<link href="{{ }}"/>"#; }
    let pattern = Pattern::parse(r#"<link href="{{ }}"/>"#, Language::ScrapeMark).unwrap();
    for (feed, is_whole) in [("<feed><link href='a'/><cut>", true), ("<feed><link href='a'><cut>", false)] {
        assert_eq!(Link::extract(feed).is_ok(), is_whole, "{feed}");
        assert_eq!(pattern.extract_with(feed, &mut context()).is_ok(), is_whole, "{feed}");
    }
}
