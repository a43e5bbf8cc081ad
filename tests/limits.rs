//! The limits: what each ends, in compiled and interpreted patterns alike, and how it is changed.

use scrapec::stream::StreamError;
use scrapec::{Context, Error, Language, Limit, Limits, Pattern, scrape};

/// A low limit keeps the tests quick: it gives a small page two million steps.
fn strict() -> Context {
    with(Limit::StepsPerByte, 1)
}

fn with(limit: Limit, value: usize) -> Context {
    Context::new().limits(Limits::new().with(limit, value))
}

fn paragraphs(count: usize) -> String {
    "<p id=a>text</p>".repeat(count)
}

fn nested(count: usize) -> String {
    "<div>text".repeat(count)
}

fn items(count: usize) -> String {
    let items = Vec::from_iter((0..count).map(|id| format!(r#"{{"id":"i{id}"}}"#)));
    format!(r#"{{"items":[{}]}}"#, items.join(","))
}

/// Each pattern runs out of steps on a large page, and gives the same result in both ways on a small one.
macro_rules! superlinear {
    ($($test:ident: $keyword:ident $text:literal on $page:ident;)*) => {$(
        #[test]
        fn $test() {
            scrape! { struct Compiled = $keyword $text; }
            let pattern = Pattern::parse($text, Language::named(stringify!($keyword)).unwrap()).unwrap();
            let (small, large) = ($page(20), $page(4000));
            assert_eq!(Compiled::extract_with(&large, &mut strict()).err(), Some(Error::TooManySteps));
            assert_eq!(pattern.extract_with(&large, &mut strict()).err(), Some(Error::TooManySteps));
            let compiled = serde_json::to_value(Compiled::extract_with(&small, &mut strict()).unwrap());
            assert_eq!(compiled.unwrap(), pattern.extract_with(&small, &mut strict()).unwrap());
        }
    )*};
}

superlinear! {
    texts_of_nested_elements: graphquery r#"a `css("div")` [ b `text()` ]"# on nested;
    markup_of_nested_elements: graphquery r#"a `css("div");string()`"# on nested;
    a_regex_on_nested_elements: graphquery r#"a `css("div:matches(z$)")`"# on nested;
    searches_in_nested_elements: graphquery r#"a `css("div")` [ b `css("div")` [ c `attr("id")` ] ]"# on nested;
    paths_from_nested_elements: graphquery r#"a `xpath("//div");xpath(".//div");eq("-1")`"# on nested;
    nested_paths: graphquery r#"a `xpath("//p[following::p[following::p[@id = 'z']]]")`"# on paragraphs;
    a_join_of_nodes: graphquery r#"a `xpath("//p[@id = //p/@class]")`"# on paragraphs;
    a_value_copied_to_each_item: graphquery r#"{ all `css("body")` a `css("p")` [ b `link("all")` ] }"# on paragraphs;
    a_join_in_json: graphquery r#"a `json("items")` [{ id `json("id")` b `link("__ROOT__");json("items.#(id=={$id})")` }]"# on items;
    a_repeat_that_ends_in_a_capture: scrapemark "{* <p/>{{ [] }} *}" on paragraphs;
    a_repeat_that_ends_in_a_repeat: scrapemark "{* <p/>{* <q>{{ [] }}</q> *} *}" on paragraphs;
    a_repeat_that_ends_in_words: scrapemark "{* <p/>{* absent {{ [] }} words *} *}" on paragraphs;
    all_items_for_each_row: data_def r#"{"data": {"key-path": [{"key": "items"}, {"path": "all"}, {"key": "id"}],
        "values": [[{"path": "root"}, {"key": "items"}, {"path": "all"}, {"key": "z"}]]}}"# on items;
}

scrape! { struct Rests = scrapemark "{* <p/>{{ [] }} *}"; }

#[test]
fn more_steps_give_the_result_and_each_extraction_has_its_own() {
    let (page, mut context) = (paragraphs(1000), strict());
    let error = Rests::extract_with(&page, &mut context).unwrap_err();
    assert!(error.to_string().contains("--limit steps-per-byte=N"), "{error}");
    assert_eq!(Rests::extract_with("<p></p>x", &mut context).unwrap().0, ["x"]);
    assert_eq!(Rests::extract_with(&page, &mut with(Limit::StepsPerByte, 4)).unwrap().len(), 1000);
    let few = Limits::new().with(Limit::StepsPerByte, 1);
    assert_eq!(few.apply(|| Rests::extract(&page)).err(), Some(Error::TooManySteps));
    assert_eq!(Rests::extract(&page).unwrap().len(), 1000);
}

#[test]
fn a_wide_selector_from_the_page_pays_for_its_width() {
    let query = r#"{ __from__ `css("title")` a `css("{$__from__}")` }"#;
    let pattern = Pattern::parse(query, Language::GraphQuery).unwrap();
    let page = |width: usize| format!("<title>{}b</title>{}<b>x", "q *,".repeat(width), paragraphs(4000));
    assert_eq!(pattern.extract_with(&page(2), &mut strict()).unwrap()["a"], "x");
    assert_eq!(pattern.extract_with(&page(2000), &mut strict()), Err(Error::TooManySteps));
}

#[test]
fn a_template_that_multiplies_its_text_takes_steps() {
    let query = format!(r#"a `css("p");text(){}`"#, r#";template("{$}{$}{$}{$}")"#.repeat(15));
    let pattern = Pattern::parse(&query, Language::GraphQuery).unwrap();
    assert_eq!(pattern.extract_with("<p>aaaaaaaa", &mut strict()), Err(Error::TooManySteps));
}

#[test]
fn compiling_a_regex_from_the_page_takes_steps() {
    let pattern = Pattern::parse(r#"a `css("p")` [{ r `text()` b `regex("{$r}")` }]"#, Language::GraphQuery);
    let page = String::from_iter((0..2000).map(|number| format!(r"<p>\p{{Ogham}}{{100}}{number}")));
    assert_eq!(pattern.unwrap().extract_with(&page, &mut strict()), Err(Error::TooManySteps));
}

#[test]
fn backtracking_takes_steps() {
    let pattern = r#"{"data": {"key-path": [{"tag": "p", "sub": ["^(a|aa)+\\1(?=b)", ""]}]}}"#;
    let pattern = Pattern::parse(pattern, Language::DataDef).unwrap();
    let value = format!("<p>{}cb</p>", "a".repeat(20));
    assert!(pattern.extract_with(&value, &mut strict()).is_ok());
    for page in [value.repeat(1000), value.replace('a', "aaaa")] {
        let error = pattern.extract_with(&page, &mut strict()).unwrap_err();
        assert!(matches!(error, Error::Backtracking(_)), "{error}");
    }
}

#[test]
fn nodes_for_each_byte() {
    let pattern = Pattern::parse(r#"a `xpath("count(//b)")`"#, Language::GraphQuery).unwrap();
    let page =
        format!("<p>{}{}", String::from_iter((0..700).map(|id| format!("<b id={id}>"))), "<p>x".repeat(700));
    assert_eq!(pattern.extract(&page), Err(Error::TooTangled));
    assert_eq!(
        pattern.extract_with(&page, &mut with(Limit::NodesPerByte, 8)).unwrap(),
        (700 * 701).to_string()
    );
}

#[test]
fn the_sizes_of_documents_and_tokens() {
    scrape! { struct Texts = scrapemark "{* <p>{{ [] }}</p> *}"; }
    let page = format!("<p>{}</p>", "x".repeat(200_000));
    assert_eq!(
        Texts::extract_with(&page, &mut with(Limit::DocumentBytes, 1000)).err(),
        Some(Error::TooLarge)
    );
    let streamed =
        |most| Vec::from_iter(Texts::records().context(with(Limit::TokenBytes, most)).read(page.as_bytes()));
    assert_eq!(streamed(1000), [Err(StreamError::TooLong(1000).into())]);
    assert_eq!(streamed(300_000), [Ok("x".repeat(200_000).into())]);
}

#[test]
fn a_longer_pattern() {
    let text = format!("{{# {} #}}<b>{{{{ }}}}</b>", "x".repeat(1 << 20));
    let parse = || Pattern::parse(&text, Language::ScrapeMark);
    assert!(parse().unwrap_err().to_string().contains("--limit pattern-bytes=N"));
    let pattern = Limits::new().with(Limit::PatternBytes, 2 << 20).apply(parse).unwrap();
    assert_eq!(pattern.extract("<b>x</b>").unwrap(), "x");
}

/// Tests run on 2 MB stacks. The patterns that are slow to plan unoptimised stay short of the ceiling.
#[test]
fn the_deepest_patterns_do_not_overflow_the_stack() {
    let around =
        |open: &str, inside: &str, close: &str, depth| open.repeat(depth) + inside + &close.repeat(depth);
    let path = |function: &str, argument: String| format!(r#"a `{function}("{argument}")`"#);
    let (tags, arrays) = (around("<i>", "in", "</i>", 1000), around("[", r#""in""#, "]", 990));
    let steps = format!(r#"{{"data": {{"key-path": [{}{{"tag": "i"}}]}}}}"#, r#"{"tag": "i"},"#.repeat(999));
    let cases = [
        (Language::ScrapeMark, around("<i>", "{{ }}", "</i>", 150), &tags),
        (Language::ScrapeMark, around("{* <i>", "{{ }}", "</i> *}", 499), &tags),
        (Language::GraphQuery, around("a `` {", r#"a `css("body")`"#, "}", 999), &tags),
        (Language::GraphQuery, path("css", around(":not(", "body", ")", 998)), &tags),
        (Language::GraphQuery, path("css", "i > ".repeat(600) + "i"), &tags),
        (Language::GraphQuery, path("xpath", around("(", "//body", ")", 999)), &tags),
        (Language::GraphQuery, path("xpath", "//body".to_owned() + &around("[i", "", "]", 150)), &tags),
        (Language::GraphQuery, path("json", "0.".repeat(989) + "0"), &arrays),
        (Language::DataDef, steps, &tags),
    ];
    for (language, text, page) in cases {
        let parse = || Pattern::parse(&text, language);
        assert!(parse().unwrap_err().to_string().contains("--limit pattern-depth=N"), "{text:.40}");
        let pattern = Limits::new().with(Limit::PatternDepth, usize::MAX).apply(parse).unwrap();
        assert!(pattern.extract(page).unwrap().to_string().contains("in"), "{text:.40}");
    }
}

#[test]
fn limits_as_text() {
    let limits: Limits = "steps-per-byte=2k, document-bytes=2G".parse().unwrap();
    assert_eq!(limits, Limits::new().with(Limit::StepsPerByte, 2048).with(Limit::DocumentBytes, usize::MAX));
    for (text, problem) in
        [("steps=1", "one of"), ("token-bytes=0", "above 0"), ("pattern-depth=1001", "above 1000")]
    {
        assert!(text.parse::<Limits>().unwrap_err().to_string().contains(problem), "{text}");
    }
}
