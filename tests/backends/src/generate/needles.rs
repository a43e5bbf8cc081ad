//! Patterns that need one certain element, attribute or text.

use fastrand::Rng;

use super::pick;

/// What a pattern looks for.
#[derive(Clone, Copy, Debug)]
pub struct Needle {
    /// An element's name.
    pub tag: &'static str,
    /// An attribute's name.
    pub attribute: &'static str,
    /// That attribute's value, and the element's text.
    pub value: &'static str,
}

/// Many of these can be in a tree without being in its page: implied, renamed or cloned.
const TAGS: &str = "blockquote blockquote x-kiosk kbd span a b font p br img li table tbody tr td colgroup \
                    html head body form option title script template foreignObject";
const ATTRIBUTES: &str = "class class class id id data-kind viewBox";
const WORDS: [&str; 6] = ["post-link", "Kiosk", "fjord", "snake_case", "été", "a\u{FFFD}z"];
const PHRASES: [&str; 7] = ["2024", "two words", "two\nlines", "this&that", "/w.x?y=z#0", "5€", "in>out"];

/// In these, TAG, NAME and VALUE stand for the needle's parts, and WORD for a value that is a CSS name.
const SELECTORS: [&str; 26] = [
    "TAG",
    ".WORD",
    "#WORD",
    "TAG.WORD a",
    "[NAME]",
    "TAG[NAME='VALUE']",
    "[NAME='VALUE' i]",
    "[NAME~='VALUE'] > *",
    "[NAME*='VALUE']:last-child",
    "[NAME^='VALUE'] ~ *",
    "[NAME$='VALUE'] + *",
    "[NAME|='VALUE'], i",
    "[NAME!='VALUE']",
    "[NAME#=(?i)WORD]",
    ":not(TAG)",
    ":not(.WORD) > i",
    ":not(:not([NAME='VALUE']))",
    ":has(TAG[NAME])",
    ":has(.WORD, i)",
    ":has(+ TAG)",
    "div:not(:has(.WORD))",
    "TAG:contains('VALUE')",
    ":containsOwn('VALUE')",
    ":matches(WORD)",
    "TAG:nth-last-of-type(2)",
    "table TAG:empty, TAG:only-child",
];
const PATHS: [&str; 18] = [
    "//TAG",
    "//TAG[@NAME='VALUE']//a/@href",
    "//@NAME",
    "//*[@*='VALUE']/..",
    "//*[contains(@NAME, 'VALUE')]/following::*",
    "//*[starts-with(@NAME, 'VALUE') or self::i]",
    "//*[not(@NAME='VALUE')]",
    "//*[@NAME!='VALUE']",
    "//*[(@NAME='VALUE') = false()]",
    "//*[contains(concat(' ', normalize-space(@NAME), ' '), ' VALUE ')]",
    "//*[contains('VALUE', @NAME)]",
    "//*[text()='VALUE']",
    "//TAG[contains(., 'VALUE')]/preceding-sibling::node()",
    "//comment()[contains(., 'VALUE')]",
    "(//TAG[@NAME])[last()] | //i",
    "//*[name()='TAG' or count(TAG) = 0][1]",
    "count(//TAG[@NAME='VALUE'])",
    "concat('<', //*[@NAME='VALUE'], '>')",
];
const QUERIES: [&str; 10] = [
    r#"first `css("TAG[NAME='VALUE']");eq("0");string()`"#,
    r#"last `css("[NAME='VALUE']");eq("-1");string()`"#,
    r#"links `css(".WORD a")` [ link `attr("href");absolute()` ]"#,
    r#"{ a `css(".WORD");or("none")` b `css("i");eq("0")` }"#,
    r##"{ a `css("TAG.WORD")` { b `template("b")` c `css("a")` [ d `text()` ] } e `css("#WORD")` }"##,
    r#"around `css("div")` [{ a `css("[NAME='VALUE']");string()` b `text()` }]"#,
    r#"switched `css("div");xpath("//TAG");string()`"#,
    r#"escaped `css("body");text();css("TAG[NAME]");string()`"#,
    r#"made `replace("<i>", "<TAG NAME='VALUE'>");css("TAG[NAME='VALUE']");string()`"#,
    r#"{ a `css("TAG");attr("NAME")` b `css("[NAME='{$a}']");string()` }"#,
];
const SKETCHES: [&str; 10] = [
    "<TAG>{{ |html }}</TAG>",
    "<TAG NAME>{{ }}</TAG>",
    "<TAG NAME='VALUE'>{{ a|html }}</TAG>{{ b }}",
    "{* <TAG NAME='VALUE'>{* <a href='{{ []|abs }}'/> *}</TAG> *}",
    "{* <TAG NAME='{{ a }}VALUE{{ b }}'/> *}{{ c }}",
    "{* <TAG NAME='VALUE{{ [] }}'/> *}",
    "{{ a }} VALUE {{ b }}",
    "{* <TAG>VALUE{{ [] }}</TAG> *}",
    "<i>{{ a }}</i>\n<TAG NAME='VALUE'/>\n<i>{{ b }}</i>",
    "{* <div>{* <TAG NAME='VALUE'>{{ [].a }}</TAG> *}{{ [].b }}</div> *}",
];
const NODES: [&str; 9] = [
    r#""tag": "TAG""#,
    r#""tags": ["TAG", "i"]"#,
    r#""tag": "TAG", "attrs": {"NAME": "VALUE"}"#,
    r#""path": "all", "attrs": {"NAME": null}"#,
    r#""path": "all", "attrs": {"NAME": ["other", "VALUE", 2024]}"#,
    r#""path": "all", "attrs": [{"NAME": "VALUE"}, {"href": null}]"#,
    r#""path": "all", "attrs": {"NAME": {"not": ["VALUE"]}}"#,
    r#""path": "all", "notattrs": {"NAME": "VALUE"}"#,
    r#""path": "all", "text": "VALUE""#,
];

/// Each pattern's language and text, before a needle is put in.
fn templates() -> impl Iterator<Item = (&'static str, String)> {
    let selections = SELECTORS.map(|one| format!("css(\"{one}\")")).into_iter();
    let selections = selections.chain(PATHS.map(|one| format!("xpath(\"{one}\")")));
    let queries = selections.map(|call| format!("all `{call}` [ one `string()` ]"));
    let definitions = NODES.map(|node| {
        format!(
            r#"{{"data-format": "text/html", "data": {{"key-path": [{{{node}, "select": "tag"}}],
                "values": [[{{"select": "inclusive text"}}], [{{"path": "parent"}}, {{"tag": "i"}}]]}}}}"#
        )
    });
    (queries.chain(QUERIES.map(String::from)).map(|text| ("graphquery", text)))
        .chain(SKETCHES.map(|text| ("scrapemark", text.to_owned())))
        .chain(definitions.map(|text| ("data_def", text)))
}

/// Each kind of pattern once, with its language and a needle of its own. Seed 0 is compiled ahead.
pub fn patterns(seed: u64) -> impl Iterator<Item = (&'static str, String, Needle)> {
    let mut rng = Rng::with_seed(seed);
    templates().map(move |(language, template)| {
        let mut one_of = |names: &'static str| pick(&mut rng, &Vec::from_iter(names.split(' ')));
        let (tag, attribute) = (one_of(TAGS), one_of(ATTRIBUTES));
        let attribute = [(".WORD", "class"), ("#WORD", "id")]
            .iter()
            .find_map(|&(mark, name)| template.contains(mark).then_some(name))
            .unwrap_or(attribute);
        let is_word = template.contains("WORD") || rng.bool();
        let value = pick(&mut rng, if is_word { &WORDS } else { &PHRASES });
        let text = template
            .replace("TAG", tag)
            .replace("NAME", attribute)
            .replace("WORD", value)
            .replace("VALUE", &value.replace('\n', if language == "data_def" { "\\n" } else { "\n" }));
        (language, text, Needle { tag, attribute, value })
    })
}
