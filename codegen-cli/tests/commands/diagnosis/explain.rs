use super::{PAGE, assert_has, explained, job, tree_job};
use crate::{SCRAPEC, folder, run, serve_shop};

const SMARK: &str = "<div class=\"product\">\n<h1>{{ name }}</h1>\n<span class=\"price\">{{ price|float }}</span>\nStock: {{ stock }}\n</div>";
const DATA_DEF: &str = r#"{"data": {
"init-path": [{"tag": "html"}, {"tag": "body"}],
"iter": [{"key-path": [{"tag": "div", "attrs": {"class": "product"}}],
"values": [[{"tag": "span", "attrs": {"class": "price"}, "type": "float"}]]}]},
"values": {"price": {"varid": 1}}}"#;

#[test]
fn a_renamed_class_is_shown_beside_the_pattern() {
    let out = explained("p.smark", SMARK, &PAGE.replace("price", "price-now"));
    let expected = r#"p.smark does not match page.

no match: `class="price"` is not here; `class="price-now"` is
 --> p.smark:3:14
  |
3 | <span class="price">{{ price|float }}</span>
  |              ^^^^^
  |
 ::: page:4:7
  |
4 | <span class="price-now">12.50</span>
  |       ^^^^^^^^^^^^^^^^^ the nearest miss
  |
  = note: the last part to match was `<h1>` of line 2, at line 3 of page
"#;
    assert_eq!(out, expected);
    assert_eq!(explained("p.smark", SMARK, PAGE), "p.smark matches page, and fills every field.\n");
}

#[test]
fn every_language_names_the_same_miss() {
    let tree = tree_job(&[("price", "html/body/div(class:product)/span(class:price)")]);
    for (name, pattern, place) in [
        ("p.gq", "{\nprice `css(\".product span.price\")`\n}", "p.gq:2:27"),
        ("p.gq", "{\nprice `xpath(\"//div/span[@class=\\\"price\\\"]\")`\n}", "p.gq:2:35"),
        ("p.json", DATA_DEF, "p.json:4:49"),
        ("p.job", &tree, "p.job:4:62"),
        ("p.smark", "{*\n<span class='price'>{{ [price] }}</span> *}", "p.smark:2:14"),
    ] {
        let out = explained(name, pattern, &PAGE.replace("price", "price-now"));
        let message = "`price` is empty: `class=\"price\"` is not here; `class=\"price-now\"` is";
        assert_has(&out, &[message, place, "page:4:7"]);
    }
}

#[test]
fn a_job_with_a_pattern_is_explained_by_that_pattern() {
    let job = job("type = PatternImportSelector\nPattern = p.smark\n");
    let page = PAGE.replace("Stock", "Stocks left");
    let folder =
        folder(&[("p.smark", SMARK.as_bytes()), ("p.job", job.as_bytes()), ("page", page.as_bytes())]);
    let out = run(SCRAPEC, &folder, "explain p.job --on page").1;
    assert_has(&out, &["`stock:` is not here", "`Stocks left: 4`", "p.smark:4:1", "page:5:4"]);
}

#[test]
fn an_empty_field_shows_the_step_that_found_nothing() {
    for (pipeline, parts) in [
        (r#"css("a");attr("ref")"#, ["`ref` is not here; `href` is", "page:6:4"]),
        (r#"css("p");text();regex("Left: (\d+)")"#, ["the regex finds nothing in `Stock: 4`", "p.gq:1:22"]),
        (r#"css("span");eq("2")"#, ["nothing is at this position among 1 match", "p.gq:1:18"]),
        (r#"css("h2");text();trim()"#, ["`<h2>` is not here; `<h1>` is", "page:3:1"]),
        (r#"css("ul");xpath("//li")"#, ["`<ul>` is not here", "p.gq:1:11"]),
        (r#"css("p:contains('Stack')")"#, ["`stack` is not here; `Stock: 4` is", "page:5:1"]),
        (r#"css("h1");number()"#, ["`v` is not converted: `Larch` cannot be converted", "page:3:"]),
    ] {
        assert_has(&explained("p.gq", &format!("{{ v `{pipeline}` }}"), PAGE), &parts);
    }
}

#[test]
fn a_renamed_json_key_is_found() {
    let page = "{\"shop\": {\n\"name\": \"x\",\n\"all_offers\": [\n{\"cost\": 1}]}}";
    let data_def = r#"{"data": {"iter": [{"key-path": [{"key": "shop"},
        {"key": "offers"}, {"path": "all"}, {"key": "cost"}], "values": []}]}}"#;
    let message = r#"`"offers"` is not here; `"all_offers"` is"#;
    assert_has(&explained("p.json", data_def, page), &[message, "p.json:2:18", "page:3:1"]);
    for query in
        ["{ v `json(\"shop.offers.0.cost\")` }", "{ v `json(\"shop.offers\")` [ c `json(\"cost\")` ] }"]
    {
        assert_has(&explained("p.gq", query, page), &[message, "p.gq:1:17", "page:3:1"]);
    }
    let page =
        format!("<p>\r\n<script type=application/ld+json>\r\n{}</script>", r#"{"@type": "Book", "nome": 1}"#);
    let out = explained("p.gq", "{ v `jsonld(\"Book\");json(\"name\")` }", &page);
    assert_has(&out, &[r#"`"name"` is not here; `"nome"` is"#, "page:3:19"]);
}

#[test]
fn the_one_row_that_differs_is_found() {
    let page = "<li class=row><b class=n>1</b></li>\n<li class=row><b class=num>2</b></li>\n<li class=row><b class=n>3</b></li>";
    let out = explained("p.gq", "{ rows `css(\".row\")` [{ n `css(\"b.n\")` }] }", page);
    assert_has(&out, &["`rows.n` is empty in 1 of 3", "page:2:18"]);
    let out = explained("p.smark", "{* <li class=row><b class=n>{{ [n] }}</b></li> *}", page);
    assert_has(&out, &["an item was passed over", "page:2:18"]);
    let out = explained("p.smark", "{* <li>{* <b class=n>{{ [r].n }}</b> *}{{ [r].all }}</li> *}", page);
    assert_has(&out, &["`r.n` is empty in 1 of 3", "page:2:18"]);
}

#[test]
fn misses_that_cannot_be_told_apart_are_all_listed() {
    let out = explained(
        "p.gq",
        "{ v `css(\"b.price\")` }",
        "<b class=x1>1</b>\n<i class=x2>2</i>\n<b class=x3>3</b>",
    );
    assert_has(&out, &["the nearest is `class=\"x1\"`", "just as near is `class=\"x3\"`, at page:3"]);
    assert!(!out.contains("x2"), "{out}");
}

#[test]
fn a_part_that_has_moved_is_pointed_out() {
    let out = explained("p.smark", "<a/>\n<span class=price>{{ }}</span>", PAGE);
    assert_has(&out, &["p.smark:2:", "page:4:1", "this would match, but it is not where the pattern looks"]);
}

#[test]
fn a_miss_behind_a_link_is_shown_in_the_linked_page() {
    let folder = folder(&[("p.smark", b"{* <a href='{@ <h2>{{ [] }}</h2> @}'/> *}")]);
    let (status, out, _) =
        run(SCRAPEC, &folder, &format!("explain p.smark --on http://127.0.0.1:{}/", serve_shop()));
    assert_eq!(status, 0);
    assert_has(&out, &["`<h2>` is not here; `<h1>` is", "a page linked from http://127.0.0.1"]);
}

#[test]
fn a_page_is_explained_the_same_however_it_is_saved() {
    let page = format!("<!-- é -->{}", PAGE.replace("price", "prîce"));
    let utf16: Vec<u8> = format!("\u{FEFF}{page}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{FEFF}{}", page.replace('\n', "\r\n")).into_bytes(), utf16] {
        let folder = folder(&[("p.smark", SMARK.replace('\n', "\r\n").as_bytes()), ("page", &saved)]);
        assert_eq!(run(SCRAPEC, &folder, "explain p.smark --on page").1, explained("p.smark", SMARK, &page));
    }
}

#[test]
fn a_page_cannot_send_control_codes_to_the_terminal() {
    let out = explained("p.smark", SMARK, &PAGE.replace("price", "price\u{1b}[2J"));
    assert!(out.contains("page:4:") && !out.contains('\u{1b}'), "{out:?}");
}

#[test]
fn bad_input_is_named() {
    let csv = job("type = CsvImportSelector\nseparator = ,\nmapping_0 = a\n");
    let folder = folder(&[("p.smark", SMARK.as_bytes()), ("csv.job", csv.as_bytes()), ("empty", b"")]);
    let (status, _, errors) = run(SCRAPEC, &folder, "explain p.smark --on missing");
    assert!(status == 1 && errors.contains("missing"), "{errors}");
    let (status, _, errors) = run(SCRAPEC, &folder, "explain csv.job --on empty");
    assert!(status == 2 && errors.contains("reads rows, not pages"), "{errors}");
    assert_has(
        &run(SCRAPEC, &folder, "explain p.smark --on empty").1,
        &["`<div>` is not here", "p.smark:1:2"],
    );
}
