//! Numbers, booleans and JSON.

use scrapec_runtime::value::typed;

use crate::check;

#[test]
fn a_lone_point_is_decimal_in_a_number_and_groups_in_an_int() {
    check(
        |text| typed::number(text, ""),
        "1.204 => 1.204\n 1,204 => 1204\n ab 19,99 € => 19.99\n free => !a number",
    );
    check(
        |text| typed::int(text, ""),
        "1.204 => 1204\n 1,204 => 1204\n 0.125 => !not whole\n 1234.000 => 1234",
    );
    check(|text| typed::int(text, "."), "1.204 => !not whole\n 1,204 => 1204");
    check(|text| typed::int(text, ","), "1.204 => 1204\n 2,500 kg => !not whole");
}

#[test]
fn a_superscript_is_cents_or_ends_the_number() {
    let marked = |text: &str| text.replace('^', "\u{1F}");
    check(
        |text| typed::number(&marked(text), ""),
        "$19^99^ => 19.99\n 8.^25^ => 8.25\n 640^3^ => 640\n ^$^35 => 35",
    );
    check(|text| typed::int(&marked(text), ""), "19^00^ => 19\n 19^99^ => !not whole\n 1,204^3^ => 1204");
}

#[test]
fn an_int_is_exact() {
    check(
        |text| typed::int(text, ""),
        "9007199254740993 => 9007199254740993
        9,223,372,036,854,775,807 => 9223372036854775807
        -9223372036854775808 => -9223372036854775808
        9223372036854775808 => !64 bits
        9007199254740993.00 => 9007199254740993
        9007199254740993.5 => !not whole
        1.00000000000000000001 => !not whole
        2.5e3 => 2500
        1200e-2 => 12
        1e19 => !64 bits
        0e99999999999999999999 => 0
        000000000000000000000007 => 7
        4.5 of 5 => !not whole
        none => !an integer",
    );
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let int = random.i64(..) >> random.u32(..64);
        assert_eq!(typed::int(&format!("about {int}.0 in all"), ""), Ok(int));
    }
}

#[test]
fn a_bool_is_the_whole_text() {
    check(
        typed::bool,
        "Yes => true\n TRUE => true\n 1 => true\n no => false\n 0 => false\n yes, soon => !false\n 2 => !false",
    );
    assert_eq!(typed::bool("\u{A0}False\n"), Ok(false));
}

#[test]
fn other_text_must_be_valid_json() {
    let printed = |text: &str| typed::json(text.into()).map(|value| serde_json::to_string(&value).unwrap());
    assert_eq!(
        printed(" {\"a\": [1, 2.5, null], \"b\": \"\\u00e9\"}\n").unwrap(),
        r#"{"a":[1,2.5,null],"b":"é"}"#
    );
    check(printed, "12 => 12\n null => null\n \"a\" => \"a\"");
    for text in ["", " ", "Loading", "{a: 1}", "[1,]", "[1] 2", "[1", "'a'", "\"\\x41\"", "01", "\"a\nb\""] {
        assert_eq!(printed(text), Err("JSON"), "{text}");
    }
}
