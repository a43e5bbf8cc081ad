//! Typed fields, and the advice to use them.

use super::{PAGE, assert_has, explained, with_pages};
use crate::{SCRAPEC, run};

const ROWS: &str = "<li><b>Yew</b><i>3</i></li>\n<li><b>Oak</b><i>sold</i></li>\n<li><b>Ash</b></li>";

#[track_caller]
fn field(declaration: &str, page: &str) -> String {
    explained("p.gq", &format!("{{ v: {declaration} }}"), page)
}

#[test]
fn a_null_shows_the_step_that_found_nothing() {
    let page = format!(
        "{PAGE}<h2>&nbsp;</h2>\n<div itemscope itemtype=https://schema.org/Products></div>\n\
         <script>window.__STATE__ = {{a: null}}; var made = make()</script>"
    );
    for (declaration, parts) in [
        (r#"number `css(".prise")`"#, ["`class=\"prise\"` is not here; `class=\"price\"` is", "page:4:7"]),
        (r#"[text] `css("span.prise")`"#, ["`class=\"prise\"` is not here", "page:4:7"]),
        (r#"[date] `css("span.prise")`"#, ["`class=\"prise\"` is not here", "page:4:7"]),
        (r#"[text] `css("u") || css("h2")`"#, ["this matches, but gives no text", "page:9:1"]),
        (r#"url `css("a");attr("ref")`"#, ["`ref` is not here; `href` is", "page:6:4"]),
        (r#"int `css("p");regex("Left: (\d+)")`"#, ["the regex finds nothing in `Stock: 4`", "page:5:"]),
        (r#"text `css("h2")`"#, ["this matches, but gives no text", "page:9:1"]),
        (r#"[url] `css("h2")`"#, ["this matches, but gives no text", "page:9:1"]),
        (r#"text `css(".produce");remove("p")`"#, ["`class=\"produce\"` is not here", "page:2:6"]),
        (r#"json `js("__STAET__")`"#, ["`__STAET__ =` is not here; `__STATE__ =` is", "page:11:9"]),
        (r#"json `js("made")`"#, ["`made` is assigned no literal", "page:11:"]),
        (r#"text `js("__STATE__");json("a")`"#, ["the value here is `null`", "page:11:"]),
        (r#"text `js("__STATE__");json("@dig:b")`"#, ["nothing is called `\"b\"`", "page:11:"]),
        (r#"json `microdata("Product")`"#, ["`itemtype=\"…/Products\"` is", "page:10:16"]),
        (r#"json `css(".product");table()`"#, ["there is no table", "page:2:1"]),
        (r#"json `css(".product");pairs()`"#, ["there is no `dt`", "page:2:1"]),
        (r#"[url] `css(".product");srcset()`"#, ["there is no `img`", "page:2:1"]),
    ] {
        let out = field(declaration, &page);
        assert_has(&out, &["leaves 1 field empty", "`v` is empty: "]);
        assert_has(&out, &parts);
    }
}

#[test]
fn a_value_that_does_not_convert_is_shown_with_the_reason() {
    let out = field(r#"date `css("time")`"#, "<time> </time>\n<time>03/04/2026</time>");
    assert_has(&out, &["`v` is not converted: `03/04/2026`", "either number could be the month", "page:2:7"]);
    assert!(!out.contains("is empty"), "{out}");
    let out = field(r#"[int] `css("i")`"#, ROWS);
    assert_has(&out, &["but leaves items out", "`v` is not converted in 1 of 2: `sold`", "page:2:18"]);
}

#[test]
fn each_alternative_is_explained_unless_one_has_a_value() {
    for ty in ["number", "[number]"] {
        let out = field(&format!(r#"{ty} `css(".prise") || css("a");attr("ref")`"#), PAGE);
        assert_has(&out, &["`v` is empty: `class=\"prise\"`", "the next alternative: `ref` is not here"]);
        let out = field(&format!(r#"{ty} `css("h1") || css(".prise")`"#), PAGE);
        assert_has(&out, &["`Larch` cannot be converted to a number", "`class=\"prise\"` is not here"]);
        let out = field(&format!(r#"{ty} `css("h1") || css(".prise") || css(".price")`"#), PAGE);
        assert_eq!(out, "p.gq matches page, and fills every field.\n");
    }
}

#[test]
fn a_required_field_says_why_the_page_does_not_match() {
    for (declaration, reason) in [
        (r#"text! `css(".prise")`"#, "`class=\"prise\"` is not here"),
        (r#"[text]! `css(".prise")`"#, "`class=\"prise\"` is not here"),
        (r#"exists! `css(".prise")`"#, "`class=\"prise\"` is not here"),
        (r#"number! `css("h1")`"#, "`Larch` cannot be converted"),
    ] {
        let reason = format!("no match, as `v` is required: {reason}");
        assert_has(&field(declaration, PAGE), &["does not match", &reason]);
    }
}

#[test]
fn a_required_field_says_why_items_are_left_out() {
    let out = explained("p.gq", r#"rows `css("li")` [{ name: text! `css("b")` n: int! `css("i")` }]"#, ROWS);
    assert_has(
        &out,
        &["but leaves items out.", "`n` is required, so 2 items are left out: `sold`", "page:2:18"],
    );
    assert!(!out.contains("`name`"), "{out}");
    let out = explained("p.gq", r#"{ rows `css("li")` [{ __u__: exists! `css("u")` b `css("b")` }] }"#, ROWS);
    assert_has(
        &out,
        &["`rows.__u__` is required, so 3 items are left out", "`rows` is empty: every item is left out"],
    );
}

#[test]
fn a_check_counts_nulls_and_what_required_fields_cost() {
    let pattern = r#"{ title: text! `css("h1")` day: date `css("p")` has: exists `css("li")`
        rows `css("li")` [{ name: text! `css("b")` n: int! `css("i")` }] }"#;
    let pages =
        [format!("<h1>A</h1><p>4 March 2026</p>{ROWS}"), "<h1>B</h1><p>soon</p>".into(), "Gone".into()];
    let folder = with_pages(&[("p.gq", pattern.as_bytes())], &pages);
    let out = run(SCRAPEC, &folder, "check p.gq --against pages").1;
    assert_has(
        &Vec::from_iter(out.split(' ').filter(|word| !word.is_empty())).join(" "),
        &[
            "`title` is required, so 1 page does not match",
            "`rows.n` is required, so 2 items are left out",
            "day 1/3 (33%) 1 0 \"2026-03-04\"",
            "has 2/3 (66%) 0 0 true, false",
            "rows.name 3/3 (100%) 0 0",
            "rows.n 1/3 (33%) 1 0 3",
        ],
    );
}

#[test]
fn an_untyped_field_that_joins_nodes_is_told_its_typed_form() {
    let out = explained("p.gq", r#"{ a `css("b")` n `css("i");text();number()` }"#, ROWS);
    assert_has(&out, &["write `a: text` for the first of them, or `a: [text]`", "write `n: number`"]);
    let typed = r#"{ a: text `css("b")` b: [text] `css("u") || css("b")` c: exists `css("b")` d `css("li");eq("0");remove("b, i, u");or("-")` }"#;
    assert_eq!(explained("p.gq", typed, ROWS), "p.gq matches page, and fills every field.\n");
    assert!(!explained("p.smark", "<b>{{ a }}</b>", ROWS).contains("help"));
}

#[test]
fn an_untyped_field_with_a_script_in_it_is_told_its_typed_form() {
    let page = "<main>Larch\n<script>track({id: 7})</script></main>";
    for pipeline in [r#"css("main")"#, r#"css("main");text();trim()"#, r#"xpath("normalize-space(//main)")"#]
    {
        let out = explained("p.gq", &format!("{{ body `{pipeline}` }}"), page);
        assert_has(&out, &["`body` has code in it", "page:2:1", "write `body: text` or `body: lines`"]);
    }
    let meant = r#"{ a `css("script")` b `css("main");text();regex("id: (\d)");eq("0")` c `css("main");string()` d: text `css("main")` }"#;
    assert_eq!(explained("p.gq", meant, page), "p.gq matches page, and fills every field.\n");
}
