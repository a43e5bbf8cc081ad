//! Finding JSON-LD objects by type.

use scrapec_runtime::{Context, json};
use serde_json::Value;

fn found_id(script: &str) -> String {
    let found = json::typed_object(script.into(), "Recipe, Product", &Context::new());
    json::string(&json::member(&found, "id")).into_owned()
}

#[test]
fn the_first_object_in_arrays_and_graphs_is_found() {
    let cases = [
        (r#"[{"@type":"Site","id":0},[{"@type":"Product","id":1}],{"@type":"Recipe","id":2}]"#, "1"),
        (r#"{"@graph":[{"@type":"Site"},{"id":1,"@type":["Thing","Recipe"]}]}"#, "1"),
        (r#"{"@graph":{"@type":"Recipe","id":2},"@type":"Product","id":1}"#, "1"),
        (r#"{"@type":"Site"}, {"@type":"https:\/\/schema.org\/Recipe","id":1}"#, "1"),
        (r#"{"@type":"Site","@type":"Recipe","id":0,"about":{"@type":"Recipe","id":2}}"#, ""),
        (r#"{"@type":{"a":"Recipe"},"id":0}"#, ""),
        ("", ""),
    ];
    for (script, expected) in cases {
        assert_eq!(found_id(script), expected, "{script}");
    }
}

#[test]
fn wrappers_and_raw_line_breaks_are_passed() {
    let wrappers =
        [("<!--", "-->"), ("//<![CDATA[\n", "\n//]]>"), ("/*<![CDATA[*/", "/*]]>*/"), ("\u{a0}", ";")];
    for (before, after) in wrappers {
        assert_eq!(found_id(&format!("{before}{{\"id\":\"a\nb\",\"@type\":\"Recipe\"}}{after}")), "a\nb");
    }
}

#[test]
fn a_million_levels_take_linear_time() {
    let (down, wanted) = (r#"{"@graph":["#.repeat(500_000), r#"{"@type":"Recipe","id":1}"#);
    assert_eq!(found_id(&format!("{down}{}{wanted}", "]}".repeat(500_000))), "1");
    assert_eq!(found_id(&format!("{down}{wanted}{}", r#"],"@type":"Recipe","id":2}"#.repeat(500_000))), "2");
}

/// Each type that can be found, with its object, in the order of the search.
fn typed<'v>(value: &'v Value, all: &mut Vec<(&'v str, &'v Value)>) {
    if let Some(list) = value.as_array() {
        list.iter().for_each(|inner| typed(inner, all));
    } else if value.is_object() {
        let names = value["@type"].as_array().into_iter().flatten().chain([&value["@type"]]);
        all.extend(names.filter_map(Value::as_str).map(|name| (name, value)));
        typed(&value["@graph"], all);
    }
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn every_type_in_real_pages_is_found() {
    let scripts = regex::Regex::new(r"(?is)<script[^>]*ld\+json[^>]*>(.*?)</script").unwrap();
    let first_type = regex::Regex::new(r#""@type"\s*:\s*"(\w+)""#).unwrap();
    let (mut valid, mut broken) = (0, 0);
    for path in crate::corpus("html") {
        let page = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        for (_, [script]) in scripts.captures_iter(&page).map(|found| found.extract()) {
            let find = |name| json::typed_object(script.into(), name, &Context::new());
            if let Ok(value) = serde_json::from_str(script) {
                let mut all = Vec::new();
                typed(&value, &mut all);
                for (name, _) in &all {
                    let found: Value = serde_json::from_str(&json::string(&find(name))).unwrap();
                    assert_eq!(&found, all.iter().find(|(other, _)| other == name).unwrap().1, "{path:?}");
                }
                valid += 1;
            } else if let Some((_, [name])) = first_type.captures(script).map(|found| found.extract()) {
                assert_eq!(json::string(&json::member(&find(name), "@type")), name, "{path:?}");
                broken += 1;
            }
        }
    }
    assert!(valid > 0 && broken > 0);
}
