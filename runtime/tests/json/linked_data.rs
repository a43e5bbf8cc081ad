//! Finding JSON-LD objects by type, and reading them.

use scrapec_runtime::Context;
use scrapec_runtime::json::{self, Json, child, member, string};
use serde_json::Value;

use crate::strings;

fn find<'a>(scripts: &[&'a str], types: &str) -> Json<'a> {
    let texts = || scripts.iter().map(|&script| script.into());
    json::linked_object(texts(), types, &json::linked_graph(texts(), &Context::new()))
}

fn found_id(script: &str) -> String {
    string(&member(&find(&[script], "Recipe, Product"), "id")).into_owned()
}

#[test]
fn the_shallowest_object_is_found_and_then_the_first() {
    let cases = [
        (r#"[{"@type":"Site","id":0},[{"@type":"Product","id":1}],{"@type":"Recipe","id":2}]"#, "1"),
        (r#"{"@graph":[{"@type":"Site"},{"id":1,"@type":["Thing","recipe"]}]}"#, "1"),
        (r#"{"@graph":{"@type":"Recipe","id":2},"@type":"Product","id":1}"#, "1"),
        (r#"{"@type":"Site"}, {"@type":"https:\/\/Schema.org\/Recipe","id":1}"#, "1"),
        (r#"{"@type":"Site","@type":"Recipe","id":0,"about":{"@type":"Recipe","id":2}}"#, "2"),
        (
            r#"{"a":{"b":{"@type":"Recipe","id":3}},"c":[[{"@type":"Recipe","id":2}]],"d":{"@type":"Recipe"}}"#,
            "2",
        ),
        (r#"{"a":{"@type":"Recipe","id":2},"@graph":[{"@type":"Recipe","id":1}]}"#, "1"),
        ("{&#34;@type&#34;:&quot;Recipe&quot;,&quot;id&quot;:&quot;a&amp;b&quot;}", "a&b"),
        ("{'@type':'Recipe',id:'6&quot;'}", "6&quot;"),
        (r#"{"@type":{"a":"Recipe"},"id":0}"#, ""),
        (r#"{"@type":"https://other.example/Recipe","id":0}"#, ""),
        ("", ""),
    ];
    for (script, expected) in cases {
        assert_eq!(found_id(script), expected, "{script}");
    }
    let scripts =
        [r#"{"a":{"b":{"@type":"T","id":3}}}"#, r#"{"a":{"@type":"T","id":2}}"#, r#"{"a":{"@type":"T"}}"#];
    assert_eq!(string(&member(&find(&scripts, "schema:t"), "id")), "2");
}

#[test]
fn an_id_alone_stands_for_the_first_fuller_object() {
    let scripts = [
        r#"{"@type":"T","@id":"t","one":{"@id":"a"},"all":[{"@id":"b"},{"@id":"a","n":0},{"@id":"c"}]}"#,
        r#"{"in":{"@id":"b","n":2},"@id":"b","n":1,"back":{"@id":"t"}} {"@id":"b","n":3}"#,
    ];
    let found = find(&scripts, "T");
    assert_eq!(string(&member(&found, "one")), r#"{"@id":"a","n":0}"#);
    assert_eq!(strings(json::items(&member(&found, "all")).map(|item| member(&item, "n"))), ["1", "0", ""]);
    let back = member(&member(&found.detached(), "all"), "back");
    assert_eq!(string(&member(&member(&json::array([back]), "one"), "n")), "0");
}

#[test]
fn a_single_value_is_a_list_of_one() {
    for (offer, name) in [(r#"{"price":6}"#, r#""a""#), (r#"[{"price":6}]"#, r#"["a"]"#)] {
        let script = format!(r#"{{"@type":"T","offers":{offer},"name":{name}}}"#);
        let found = find(&[&script], "T");
        let (offers, name) = (member(&found, "offers"), member(&found, "name"));
        assert_eq!(json::as_number(&member(&offers, "price")), Some(6.0));
        assert_eq!(string(&member(&child(&offers, "0", 0), "price")), "6");
        assert_eq!(strings(json::items(&offers)), [r#"{"price":6}"#]);
        assert_eq!(strings(json::members_matching(&offers, "p*")), ["6"]);
        let made =
            [json::length, json::keys, json::values, json::reverse, json::flatten].map(|make| make(&offers));
        assert_eq!(strings(made.into_iter()), ["1", r#"["price"]"#, "6", r#"{"price":6}"#, r#"{"price":6}"#]);
        assert!(
            json::is_string(&name)
                && string(&name) == "a"
                && json::compare(&name, json::Operator::Equal, "a")
        );
        assert!(!json::exists(&child(&name, "1", 1)));
    }
}

#[test]
fn wrappers_and_raw_line_breaks_are_passed() {
    let wrappers = [
        ("<!--", "-->"),
        ("//<![CDATA[\n", "\n//]]>"),
        ("/*<![CDATA[*/", "/*]]>*/"),
        ("// <![CDATA[ ", " // ]]>"),
        ("\u{a0}", ";"),
    ];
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

/// Each type, with its object and that object's depth.
fn typed<'v>(value: &'v Value, depth: usize, all: &mut Vec<(&'v str, usize, &'v Value)>) {
    value.as_array().into_iter().flatten().for_each(|inner| typed(inner, depth, all));
    if let Some(members) = value.as_object() {
        let names = value["@type"].as_array().into_iter().flatten().chain([&value["@type"]]);
        all.extend(names.filter_map(Value::as_str).map(|name| (name, depth, value)));
        members.iter().for_each(|(key, inner)| typed(inner, depth + usize::from(key != "@graph"), all));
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
            let find = |name: &str| find(&[script], name);
            if let Ok(value) = serde_json::from_str(script) {
                let mut all = Vec::new();
                typed(&value, 0, &mut all);
                for (name, ..) in all.iter().filter(|(name, ..)| !name.is_empty() && !name.contains(',')) {
                    let found: Value = serde_json::from_str(&json::string(&find(name))).unwrap();
                    let rivals = all.iter().filter(|(other, ..)| other.eq_ignore_ascii_case(name));
                    let least = rivals.clone().map(|rival| rival.1).min();
                    assert!({ rivals }.any(|rival| Some(rival.1) == least && *rival.2 == found), "{path:?}");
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
