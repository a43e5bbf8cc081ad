//! The patterns, and the documents that each is run on.

use crate::inputs::{self, JSON, MARKUP, Shape};

pub struct Pattern {
    /// Its extension gives the language. A `.job` is only the location of a tree selector.
    pub file: &'static str,
    pub text: &'static str,
    /// Whether it is also run with `--records`.
    pub has_records: bool,
    pub inputs: &'static [Shape],
}

const fn list(file: &'static str, text: &'static str, inputs: &'static [Shape]) -> Pattern {
    Pattern { file, text, has_records: true, inputs }
}

const fn whole(file: &'static str, text: &'static str, inputs: &'static [Shape]) -> Pattern {
    Pattern { file, text, has_records: false, inputs }
}

const NESTED: &[Shape] = &[inputs::NESTED];
const DEEP_OR_WIDE: &[Shape] = &[inputs::NESTED, inputs::NESTED_TEXT, inputs::SIBLINGS];

/// Their work is in line with the input.
pub const LINEAR: &[Pattern] = &[
    list("tags.smark", "{* <li class='hit'><a href='{{ [].url }}'>{{ [].text }}</a></li> *}", MARKUP),
    whole("words.smark", "{* <div><q/></div> *}{* missing words *}{{ text }}{{ markup|html }}", MARKUP),
    list("css.gq", r#"a `css("ul > li.hit a[href]")` [{ url `attr("href")` text `text()` }]"#, MARKUP),
    whole(
        "pseudo.gq",
        r#"{ a `css("div:has(q), p ~ q, *:nth-of-type(3):nth-last-child(2):empty, *:contains(absent)")`
             text `css("body")` markup `css("body");string()` }"#,
        MARKUP,
    ),
    list(
        "xpath.gq",
        r#"a `xpath("//li[@class='hit']/a")` [{ url `xpath("@href")` text `xpath("text()")` }]"#,
        MARKUP,
    ),
    whole(
        "axes.gq",
        r#"{ up `xpath("count(//*/ancestor::*)")` down `xpath("count(//*//node())")`
             later `xpath("count(//*/following::* | //*/following-sibling::node())")`
             earlier `xpath("count(//*/preceding::* | //*/preceding-sibling::node())")`
             attributes `xpath("count(//@*)")` }"#,
        MARKUP,
    ),
    whole(
        "predicates.gq",
        r#"{ holds `xpath("count(//*[contains(., 'absent')])")` equals `xpath("count(//*[. = 'end'])")`
             counts `xpath("count(//*[count(ancestor::div) + count(preceding-sibling::*) + count(.//a) = 7])")`
             nearest `xpath("count(//*/preceding::h2[1] | //*/following-sibling::*[last()])")` }"#,
        DEEP_OR_WIDE,
    ),
    list("each.gq", r#"a `css("div")` [{ text `text()` link `css("a");attr("href")` }]"#, NESTED),
    whole("parent.gq", r#"a `css(".y > p")`"#, &[inputs::LONG_TAG_ABOVE]),
    whole("matches.gq", r#"a `css("div:matches(^absent)")`"#, NESTED),
    list(
        "markup.json",
        r#"{"data-format": "html", "data": {
            "key-path": [{"tag": "html"}, {"tag": "body"}, {"tag": null}, {"tag": "li", "attrs": {"class": "hit"}}, {"tag": "a", "attr": "href"}],
            "values": [[{"select": "inclusive text", "depth": 1000000}], [{"select": "tail"}]]}}"#,
        MARKUP,
    ),
    whole("tree.job", "*/li(class:hit)/*/a", MARKUP),
    whole("markup.job", "@html@*/li(class:hit)", MARKUP),
    whole("each.job", "*/div", NESTED),
    list("json.gq", r#"a `json("items")` [{ id `json("id")` name `json("name")` }]"#, JSON),
    whole(
        "queries.gq",
        r##"{ a `json("items.#(id==hit)#.name|@flatten|@reverse")` b `json("*.*.@keys")` }"##,
        JSON,
    ),
    list(
        "json.json",
        r#"{"data-format": "json", "data": {"key-path": [{"key": "items"}, {"path": "all"}, {"key": "id"}],
            "values": [[{"key": "name"}]]}}"#,
        JSON,
    ),
    whole(
        "join.json",
        r#"{"data-format": "json", "data": {"key-path": [{"key": "items"}, {"path": "all"}, {"key": "id", "link": 1}],
            "values": [[{"path": "root"}, {"key": "items"}, {"path": "all", "childkeys": {"id": {"link": 1}}},
                        {"key": "name"}]]}}"#,
        &[inputs::ITEMS],
    ),
];

const SIBLINGS: &[Shape] = &[inputs::SIBLINGS];
const NESTED_TEXT: &[Shape] = &[inputs::NESTED_TEXT];

/// The standard or the pattern makes their work superlinear, so a limit has to end it.
pub const SUPERLINEAR: &[Pattern] = &[
    whole("reopened.gq", r#"a `css("b");eq("0")`"#, &[inputs::REOPENED]),
    whole("copies.gq", r#"a `css("div");xpath("//a")`"#, NESTED),
    whole("texts.gq", r#"a `css("div")` [ text `text()` ]"#, NESTED_TEXT),
    whole("joined.gq", r#"a `css("div");string()`"#, NESTED),
    whole("regex.gq", r#"a `css("div:matches(absent$)")`"#, NESTED_TEXT),
    whole("pairs.gq", r#"a `css("div")` [ b `css("div")` [{ id `attr("id")` }] ]"#, NESTED),
    whole("contexts.gq", r#"a `xpath("//div");xpath(".//div");attr("id")`"#, NESTED),
    whole("nested.gq", r#"a `xpath("//p[following::p[following::p[@id = preceding::q/@id]]]")`"#, SIBLINGS),
    whole("join.gq", r#"a `xpath("//p[@id = //p/@class]")`"#, SIBLINGS),
    whole("repeated.gq", r#"{ all `css("body")` a `css("p")` [ copy `link("all")` ] }"#, SIBLINGS),
    whole("rest.smark", "{* <p/>{{ [] }} *}", SIBLINGS),
    whole("repeats.smark", "{* <p/>{* <q>{{ [] }}</q> *} *}", SIBLINGS),
    whole("texts.job", "*/div", NESTED_TEXT),
    whole(
        "dynamic.gq",
        r##"a `json("items")` [{ id `json("id")` name `link("__ROOT__");json("items.#(id=={$id}).name")` }]"##,
        &[inputs::ITEMS],
    ),
    whole(
        "pairs.json",
        r#"{"data-format": "json", "data": {"key-path": [{"key": "items"}, {"path": "all"}, {"key": "id"}],
            "values": [[{"path": "root"}, {"key": "items"}, {"path": "all"}, {"key": "name"}]]}}"#,
        &[inputs::ITEMS],
    ),
    whole(
        "backtracking.json",
        r#"{"data-format": "html", "data": {"key-path": [{"tag": "html"}, {"tag": "body"},
            {"tag": "p", "sub": ["^(a|aa)+\\1(?=b)", ""]}]}}"#,
        &[inputs::LETTERS],
    ),
];
