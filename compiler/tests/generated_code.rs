//! Keeps the matchers of a few patterns as they are generated, so that a reviewer sees what a change does to them.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test --test generated_code` writes them again.

use scrapec_compiler::emit::{self, Target};
use scrapec_compiler::{Language, Source, plan};

/// The statements of the pattern's matcher.
fn matcher(pattern: &str, language: Language) -> String {
    let plan = plan(&Source::new("pattern", pattern, language)).unwrap();
    let code = emit::pretty(emit::items(&plan, &Target::public(emit::type_name("rows"))));
    let lines = code.lines().skip_while(|line| !line.contains("let rt::Document"));
    let body = lines.map_while(|line| line.strip_prefix("            "));
    body.collect::<Vec<_>>().join("\n")
}

macro_rules! snapshots {
    ($($name:ident: $language:ident $pattern:literal,)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), matcher($pattern, Language::$language), $pattern);
        }
    )*};
}

snapshots! {
    links: GraphQuery r#"links `css("a[href]")` [{ url `attr("href")` title `attr("title")` text `text()` }]"#,
    cards: GraphQuery r#"cards `css("article")` [{
        name `css("h3")` url `css("a");attr("href")` picture `css("img");attr("src")` alt `css("img");attr("alt")`
    }]"#,
    answer: GraphQuery r#"items `json("data.items")` [{
        id `json("id");number()` name `json("name")` seller `json("seller.name")` town `json("seller.town")`
    }]"#,
    answer_as_data_def: DataDef r#"{"data": {
        "key-path": [{"key": "items"}, {"path": "all"}, {"key": "id", "type": "int"}],
        "values": [[{"key": "name"}], [{"key": "seller"}, {"key": "name"}], [{"key": "seller"}, {"key": "town"}]]
    }}"#,
    table_as_data_def: DataDef r#"{"data": {
        "key-path": [{"tag": "tr", "attr": "id"}],
        "values": [[{"tag": "td", "index": 0}, {"tag": "a", "attr": "href"}], [{"tag": "td", "index": 0}, {"tag": "a"}]]
    }}"#,
    links_as_scrapemark: ScrapeMark "{* <a href='{{ [links].url }}'>{{ [links].text }}</a> *}",
}
