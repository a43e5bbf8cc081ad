//! Reading all of a value: its items, its members at any depth, and its tree.

use scrapec_runtime::json::{self, Json};
use scrapec_runtime::{Context, Datum, Error, Text, extraction};

use crate::{read, strings};

fn printed(value: &Json<'_>) -> String {
    serde_json::to_string(&json::to_datum(value)).unwrap()
}

fn dug(text: &str) -> String {
    json::string(&json::dig(&read(text), "a")).into_owned()
}

/// What `work` gives as a part of an extraction.
fn extracted<T>(text: &str, work: impl FnOnce(Json<'_>) -> T) -> Result<T, Error> {
    extraction::run(text.into(), None, 1, &mut Context::new(), |_, _| Ok(work(read(text))))
}

#[test]
fn leaves_leave_out_null() {
    assert_eq!(
        strings(json::leaves(&read("[null, 1, f(), [2, null], '', {}]"))),
        ["1", "[2, null]", "", "{}"]
    );
    assert_eq!(strings(json::leaves(&read("{a: 1}"))), ["{a: 1}"]);
    assert_eq!(json::leaves(&read("null")).chain(json::leaves(&Json::MISSING)).count(), 0);
}

#[test]
fn only_a_whole_number_that_fits_is_an_exact_int() {
    for (text, int) in [("30.0", 30), ("2.5E+3", 2500), ("-0", 0), ("-0x1e", -30), ("+5.", 5), (".5e1", 5)] {
        assert_eq!(json::exact_int(&read(text)), Some(int), "{text}");
    }
    assert_eq!(json::exact_int(&read("9007199254740993.0")), Some(9_007_199_254_740_993));
    assert_eq!(json::exact_int(&read("-9.223372036854775808e18")), Some(i64::MIN));
    for text in
        ["1.5", "9223372036854775808", "1e19", "1e-999", "1.0000000000000000001", "\"1\"", "true", "[1]", ""]
    {
        assert_eq!(json::exact_int(&read(text)), None, "{text}");
    }
}

#[test]
fn dig_gives_members_in_source_order() {
    assert_eq!(
        dug(r#"{"b": {"a": 1}, "a": {"a": 2}, "c": [{"\u0061": null}, "a"]}"#),
        r#"[1,{"a": 2},2,null]"#
    );
    assert_eq!(dug("{a: f({a: 1}), b: [{a: 2}].map(g), c: {a: 3}, a: [4, 5"), "[3,[4]]");
    assert_eq!(dug("7"), "[]");
    assert!(!json::exists(&json::dig(&Json::MISSING, "a")));
}

#[test]
fn dig_passes_a_deep_value_once_and_pays_for_copies() {
    let nested = |key: &str| format!("{{\"{key}\":").repeat(100_000) + "{\"a\":1}" + &"}".repeat(100_000);
    assert_eq!(dug(&nested("b")), "[1]");
    assert_eq!(
        extracted(&nested("a"), |value| json::exists(&json::dig(&value, "a"))),
        Err(Error::TooManySteps)
    );
}

#[test]
fn a_lenient_value_becomes_a_valid_one() {
    let text =
        "{a: 'b\\'', /* c */ a: 2, d: [!0, undefined, f(), [1].join(), .5, 0x1E,], e: [1].pop(), f: {}}";
    assert_eq!(printed(&read(text)), r#"{"a":"b'","d":[true,null,null,null,0.5,30],"f":{}}"#);
    assert!(matches!(json::to_datum(&read("\"a\"")), Datum::Text(Text::Borrowed("a"))));
    assert_eq!(json::to_datum(&Json::MISSING), Datum::Null);
}

#[test]
fn a_number_that_does_not_fit_keeps_its_digits_as_text() {
    let text = "[9223372036854775807, 9223372036854775808, 1e999]";
    assert_eq!(printed(&read(text)), r#"[9223372036854775807,"9223372036854775808","1e999"]"#);
}

#[test]
fn nesting_past_the_limit_ends_the_extraction() {
    let outcome = |depth| extracted(&("[".repeat(depth) + &"]".repeat(depth)), |value| printed(&value).len());
    assert_eq!([100, 101, 300_000].map(outcome), [Ok(200), Err(Error::TooDeep), Err(Error::TooDeep)]);
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_documents_give_the_tree_that_serde_gives() {
    for path in crate::corpus("json") {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(json::to_datum(&read(&text)) == serde_json::from_str::<Datum>(&text).unwrap(), "{path:?}");
    }
}
