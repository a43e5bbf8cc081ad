//! One test for each rule of reading, listing, building and comparing.

use scrapec_runtime::json::{self, Json, Operator::*, member, string};
use scrapec_runtime::{Context, Text};

use crate::{pairs, read, strings};

#[test]
fn the_text_must_begin_with_the_value_and_what_follows_is_ignored() {
    for text in ["", " ", r#"Error: {"n":3}"#, "title", "news", "é"] {
        assert!(!json::exists(&read(text)), "{text}");
    }
    assert!(json::exists(&read("null")));
    assert_eq!(string(&read("\u{feff} \n[4, 5];\nnext = [6]")), "[4, 5]");
    assert_eq!(strings(json::items(&read("[4, 5]; 6"))), ["4", "5"]);
    assert_eq!(pairs(r#"{"a":1}; {"b":2}"#), "a=1");
    assert_eq!(pairs(r#"{"a":}; "b""#), "");
}

#[test]
fn keys_are_decoded_and_the_first_repeat_counts() {
    let object = read(r#"{"in":{"ab":0},"s":"ab","a\u0062":1,"ab":2,"7":3}"#);
    assert_eq!(string(&member(&object, "ab")), "1");
    assert!(!json::exists(&member(&object, "AB")));
    let found = ["7", "ab", "none", "7"].map(|key| member(&object, key));
    assert_eq!(strings(found.into_iter()), ["3", "1", "", "3"]);
}

#[test]
fn a_number_in_a_path_is_an_index_or_a_key() {
    assert_eq!(string(&json::child(&read("[5,6]"), "1", 1)), "6");
    assert_eq!(string(&json::child(&read(r#"{"a":5,"b":6,"1":7}"#), "1", 1)), "7");
    assert!(!json::exists(&json::child(&read(r#"["a",6]"#), "a", -3)));
    assert!(!json::exists(&json::child(&read(r#""[5]""#), "0", 0)));
}

#[test]
fn only_arrays_have_a_length_and_indexed_items() {
    let list = read("[5,[6,7],8,]");
    let picked = [0, 2, 3, -1, -3, -4, i64::MIN, i64::MAX].map(|index| json::item(&list, index));
    assert_eq!(strings(picked.into_iter()), ["5", "8", "", "8", "5", "", "", ""]);
    assert_eq!(string(&json::length(&list)), "3");
    for other in [r#"{"0":1}"#, "4"] {
        assert!(!json::exists(&json::item(&read(other), 0)) && !json::exists(&json::length(&read(other))));
    }
}

#[test]
fn items_are_elements_or_values_or_one_scalar() {
    let cases: [(_, &[_]); 5] = [
        ("[null,1]", &["", "1"]),
        (r#"{"a":1,"b":2}"#, &["1", "2"]),
        ("false", &["false"]),
        ("null", &[]),
        ("", &[]),
    ];
    for (text, expected) in cases {
        assert_eq!(strings(json::items(&read(text))), expected);
    }
    let mut inner = json::items(&json::element(&read("[[],1]"), 0));
    assert!(inner.next().is_none() && inner.next().is_none());
}

#[test]
fn integers_keep_their_spelling_and_other_numbers_are_shortest() {
    let numbers =
        read("[12345678901234567890,-0,007,12.50,3.0,01.5,2.5E-4,1e21,0.1234567890123456789,1e999]");
    assert_eq!(
        strings(json::elements(&numbers)).join(" "),
        "12345678901234567890 -0 007 12.5 3 1.5 0.00025 1000000000000000000000 0.12345678901234568 1e999"
    );
}

#[test]
fn strings_are_decoded() {
    assert_eq!(string(&read(r#""\"\\\/\b\f\n\r\t\u00e9\ud83c\udf3f""#)), "\"\\/\u{8}\u{c}\n\r\té🌿");
    assert_eq!(string(&read(r#""\ud83c\u0041\udf3f \'\é \u12é""#)), "\u{fffd}A\u{fffd} 'é u12é");
    assert_eq!(string(&read("\"raw\nbreak\"")), "raw\nbreak");
}

#[test]
fn text_is_borrowed_from_the_input_and_outlives_a_cursor_on_owned_text() {
    let text = r#"["plain", "a\n", 1.5, {"k": 1}]"#;
    let borrowed = json::elements(&read(text)).map(|value| matches!(string(&value), Text::Borrowed(_)));
    assert_eq!(borrowed.collect::<Vec<_>>(), [true, false, true, true]);
    let first: Text<'static> =
        string(&json::element(&json::read(text.to_owned().into(), &Context::new()), 0));
    assert_eq!(first, "plain");
}

#[test]
fn wildcards_match_whole_keys() {
    let object = read(r#"{"city":1,"cïty":2,"a*":3,"abab":4,"":5}"#);
    let cases =
        [("c?ty", "12"), ("*", "12345"), (r"a\*", "3"), ("a*", "34"), ("*ab", "4"), ("?", ""), ("*t", "")];
    for (pattern, expected) in cases {
        assert_eq!(strings(json::members_matching(&object, pattern)).concat(), expected, "{pattern}");
    }
    let long = format!("\"{}\"", "a".repeat(10_000));
    assert!(json::compare(&read(&long), NotLike, &("*a".repeat(50) + "b")));
}

#[test]
fn new_values_keep_the_spelling_of_what_exists() {
    let parts = || [read("1.50"), Json::MISSING, read(r#"[ "\u0041" ]"#), read("null")];
    assert_eq!(string(&json::array(parts())), r#"[1.50,[ "\u0041" ],null]"#);
    let object = json::object(["a\"\n", "b", "c"].map(Into::into), parts());
    assert_eq!(string(&object), r#"{"a\"\u000a":1.50,"c":[ "\u0041" ]}"#);
    assert_eq!(string(&member(&object, "a\"\n")), "1.5");
    assert_eq!(string(&json::array([])), "[]");
}

#[test]
fn containers_are_rearranged() {
    let (list, object) = (read("[1, [2, [3]], [], null]"), read(r#"{"\u0061": 1, "b": [ 2 ]}"#));
    assert_eq!(string(&json::reverse(&list)), "[null,[],[2, [3]],1]");
    assert_eq!(string(&json::reverse(&object)), r#"{"b":[ 2 ],"\u0061":1}"#);
    assert_eq!(string(&json::flatten(&list)), "[1,2,[3],null]");
    assert_eq!(string(&json::keys(&object)), r#"["\u0061","b"]"#);
    assert_eq!(string(&json::values(&object)), "[1,[ 2 ]]");
    assert_eq!(string(&json::reverse(&read(r#"[1,{"a":["b\"#))), r#"[{"a":[]},1]"#);
}

#[test]
fn the_type_of_the_value_decides_a_comparison() {
    let holding = |value, literal| {
        let all = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, Like, NotLike];
        all.into_iter().filter(|&operator| json::compare(&read(value), operator, literal)).collect::<Vec<_>>()
    };
    assert_eq!(holding("10", "9"), [NotEqual, Greater, GreaterOrEqual]);
    assert_eq!(holding(r#""10""#, "9"), [NotEqual, Less, LessOrEqual, NotLike]);
    assert_eq!(holding(r#""\u0061""#, "a"), [Equal, LessOrEqual, GreaterOrEqual, Like]);
    assert_eq!(holding("1e1", "10"), [Equal, LessOrEqual, GreaterOrEqual]);
    assert_eq!(holding("9007199254740992", "9007199254740993"), [NotEqual, Less, LessOrEqual]);
    assert_eq!(holding("true", "false"), [NotEqual, Greater, GreaterOrEqual]);
    assert_eq!(holding("0", "zero"), [NotEqual]);
    for value in ["null", "", "[1]", "{}"] {
        assert_eq!(holding(value, "1"), []);
    }
}

#[test]
fn a_million_levels_are_fine() {
    let deep = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    let text = format!(r#"{{"deep":{deep},"after":1}}"#);
    assert_eq!(string(&member(&read(&text), "after")), "1");
    assert_eq!(string(&json::flatten(&member(&read(&text), "deep"))).len(), deep.len() - 2);
    assert_eq!(string(&json::array([read(&deep[..1_000_000])])).len(), deep.len() + 2);
}
