//! The rules of the JSON tree.

use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Context, Datum, Error, Page, Text};

use crate::{at, children, json, text, texts};

fn column<'a>(path: &[i64], name: &str, page: &Page<'a>) -> Vec<Datum<'a>> {
    children(at(path, page), page).into_iter().filter_map(|row| walk::property(row, name, page)).collect()
}

#[test]
fn faults_have_their_offset_at_any_depth() {
    for (source, offset, problem) in [
        ("", 0, "ends too soon"),
        (r#"{"a": [1, "#, 10, "ends too soon"),
        (r#""open"#, 5, "ends too soon"),
        (r#""open\"#, 6, "ends too soon"),
        ("[[[1,]]]", 5, "expected a value"),
        ("[[[1}]]", 4, "expected `,` or `]`"),
        (r#"{"a":1]"#, 6, "expected `,` or `}`"),
        (r#"{"a" 1}"#, 5, "expected `:`"),
        ("[{}x0;]", 3, "expected `,` or `]`"),
        ("{1x:1}", 1, "expected a key"),
        ("{a:1}", 1, "expected a key"),
        ("[[01]]", 2, "not a number"),
        ("[[1.]]", 2, "not a number"),
        ("[NaN]", 1, "not a number"),
        (r#"[["\x"]]"#, 3, "escape"),
        ("[\"\t\"]", 2, "control character"),
        ("{} {}", 3, "after the end"),
    ] {
        let error = walk::open_json(source.into(), &Context::new()).err().unwrap();
        assert!(
            matches!(error, Error::InvalidJson { offset: found, .. } if found == offset),
            "{source}: {error}"
        );
        let message = error.to_string();
        assert!(
            message.contains(problem) && message.contains(&format!("offset {offset}")),
            "{source}: {error}"
        );
    }
}

#[test]
fn keys_are_typed_and_the_last_repeat_counts() {
    let page = &json(r#"{"l": ["x", "y"], "1": 1, "\u0031": 2, "": 3}"#);
    let (root, list) = (walk::root(page), at(&[0], page));
    assert_eq!((walk::key(root, page), walk::parent(root, page)), (text("ROOT"), None));
    assert_eq!(walk::member(root, &text("1"), page), Some(at(&[2], page)));
    assert_eq!(walk::member(list, &Datum::Int(1), page), Some(at(&[0, 1], page)));
    assert_eq!(walk::property(root, "", page), Some(Datum::Int(3)));
    for (parent, key) in
        [(root, Datum::Int(1)), (root, text("l\"")), (list, text("1")), (list, Datum::Int(-1))]
    {
        assert_eq!(walk::member(parent, &key, page), None, "{key:?}");
    }
    assert!(matches!(walk::value(at(&[0, 0], page), page), Datum::Text(Text::Borrowed("x"))));
}

#[test]
fn a_bom_is_dropped() {
    let page = &json("\u{FEFF}1.5");
    assert_eq!(walk::value(walk::root(page), page), Datum::Float(1.5));
    assert!(walk::looks_like_json("\u{FEFF}\n [1]") && !walk::looks_like_json("<p>[1]"));
}

#[test]
fn sorting_is_stable_with_null_then_numbers_then_text() {
    let mut page = json(
        r#"[{"v": "9", "n": 6}, {"v": 9, "n": 2}, {"v": null, "n": 0}, {"v": "10", "n": 5}, {"v": 1.5, "n": 1},
            {"v": 9007199254740993, "n": 4}, {"v": 9.0, "n": 3}]"#,
    );
    assert!(walk::sort(&texts(&[]), &texts(&["v"]), &mut page));
    assert_eq!(column(&[], "n", &page), (0..7).map(Datum::Int).collect::<Vec<_>>());
}

#[test]
fn sorts_follow_each_other_and_keep_the_tree_whole() {
    let mut page =
        json(r#"{"g": [{"k": 2, "m": [[9, []], [8]]}, {"k": 1, "m": [[7], [6, {"a": 1}]]}], "z": 0}"#);
    let last_m = Datum::List(vec![text("g"), Datum::Int(-1), text("m")]);
    assert!(walk::sort(&texts(&["g"]), &texts(&["k"]), &mut page));
    assert!(walk::sort(&last_m, &Datum::List(vec![Datum::Int(0)]), &mut page));
    assert!(!walk::sort(&last_m, &Datum::List(vec![Datum::Int(1)]), &mut page));
    assert!(!walk::sort(&texts(&["gone"]), &texts(&["k"]), &mut page));
    let expected =
        json(r#"{"g": [{"k": 1, "m": [[7], [6, {"a": 1}]]}, {"k": 2, "m": [[8], [9, []]]}], "z": 0}"#);
    assert_eq!(walk::outline(&page), walk::outline(&expected));
    let path = [0, 1, 1, 1, 0];
    let ancestors = std::iter::successors(Some(at(&path, &page)), |&node| walk::parent(node, &page));
    assert!(ancestors.eq((0..=path.len()).rev().map(|length| at(&path[..length], &page))));
}

#[test]
fn the_outline_escapes_control_characters() {
    let outline = walk::outline(&json(r#"{"a\u001b": [2.0, "\u009b", null]}"#));
    assert_eq!(
        outline,
        "\"ROOT\": object\n  [0] \"a\\u{1b}\": list\n    [0] 2.0\n    [1] \"\\u{9b}\"\n    [2] null\n"
    );
}

#[test]
fn a_million_levels_need_no_stack() {
    let source = r#"[{"a":"#.repeat(500_000) + "7" + &"}]".repeat(500_000);
    let page = &json(&source);
    let deepest = at(&vec![0; 1_000_000], page);
    assert_eq!(walk::value(deepest, page), Datum::Int(7));
    assert_eq!(std::iter::successors(Some(deepest), |&node| walk::parent(node, page)).count(), 1_000_001);
    assert!(walk::outline(page).ends_with("(depth 1000000) [0] \"a\": 7\n"));
}

#[test]
fn a_container_is_located_from_its_first_bracket_to_its_last() {
    for inner in [r#"[ 1 , "]" ]"#, "[ [ ] ]", r#"{"a": [ {"b" : "}" } ] }"#, "{ }", "[[1], [ [2.5] ]\n]"] {
        let source = format!("[0, {inner} , [3]]");
        let page = json(&source);
        assert_eq!(&source[page.range_of(at(&[1], &page))], inner);
    }
}
