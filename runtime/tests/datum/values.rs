use std::borrow::Cow;

use scrapec_runtime::Context;
use scrapec_runtime::Datum;
use scrapec_runtime::value::datum::*;
use scrapec_runtime::value::filter::{
    capitalize, lower_case, replace_matches, replace_non_ascii, slug, strip_prefix, strip_suffix, trim, upper,
};

use crate::{check, parse, regex};

#[test]
fn text_changes_leave_other_values() {
    check(r#"["hELLO wORLD", "élan", 42]"#, capitalize, r#"["Hello world", "Élan", 42]"#);
    check(r#"["Crème ß", null]"#, upper, r#"["CRÈME ß", null]"#);
    check(r#"["Große?"]"#, |v| replace_non_ascii(lower_case(v), "ss"), r#"["grosse?"]"#);
    check(r#"[" Ref: Ref: 12", "My ref: 3"]"#, |v| strip_prefix(v, "ref:"), r#"["Ref: 12", "My ref: 3"]"#);
    check(r#"["3 KM ", "5 mk", 7]"#, |v| strip_suffix(v, "km"), r#"["3", "5 mk", 7]"#);
    check(r#"["NEW Lamp", 1]"#, |v| trim(replace_matches(v, &regex("NEW"), "").unwrap()), r#"["Lamp", 1]"#);
    check(
        r#"["Één (HD), Café/Bar @Home!", "Straße Ø", "e\u0301"]"#,
        slug,
        r#"["een_hd_cafe_bar_ahome", "stra?e_?", "e"]"#,
    );
}

#[test]
fn splitting_picks_and_joins_parts() {
    let by = |source, indexes, space| move |v| split(v, &regex(source), &parse(indexes), space).unwrap();
    check(r#"["a/b/c/d", "a/b", "a"]"#, by("/", "[1, 0, 3]", false), r#"["b/a/d", "b/a", "a"]"#);
    check(r#"["a.b;c"]"#, by("[.;]", "[-1, -9223372036854775808, 0]", false), r#"["c.a"]"#);
    check(r#"["Sat   14  June 2025"]"#, by(r"\s*", "[1, 2]", true), r#"["14 June"]"#);
    let all = |source, omits| move |v| split_all(v, &regex(source), omits).unwrap();
    check(r#"["1+2-3", 5]"#, all("([+-])", false), r#"[["1", "+", "2", "-", "3"], 5]"#);
    check(r#"["ab, cd,,e"]"#, all(r",?\s*", false), r#"[["ab", "cd", "", "e"]]"#);
    check(r#"["|jazz|| soul|", ""]"#, all(r"\|", true), r#"[["jazz", " soul"], []]"#);
}

#[test]
fn finishing_decodes_once_and_tidies() {
    check(
        r#"[" a\r\nb \nc\n\td\u00a0", "&amp;lt; &amp &x; &#10;\u0000&nbsp;", ["&amp; "]]"#,
        finish,
        r#"["a b c\td", "&lt; &amp &x; \u0000", ["&amp; "]]"#,
    );
    assert!(matches!(finish_text(" R & B\n".into()), Cow::Borrowed("R & B")));
    let picked = split("a/b".into(), &regex("/"), &parse("[1]"), false);
    assert!(matches!(picked, Ok(Datum::Text(Cow::Borrowed("b")))));
}

#[test]
fn nested_groups_are_escaped_once() {
    let escaped = escape_groups(r#"<h4>"a" <b></h4>"#.into(), &regex("<h4>(.*?(<b>))</h4>")).unwrap();
    assert_eq!(escaped, "<h4>&quot;a&quot; &lt;b&gt;</h4>");
}

#[test]
fn arithmetic_rounds_down_and_never_overflows() {
    let c = &mut Context::new();
    check(
        r#"["15", 2.9, " -3 ", "2.5", null, 1e300]"#,
        |v| multiply(v, 60, "", c),
        r#"[900, 120, -180, "2.5", null, 1e300]"#,
    );
    check(r#"["125", -125, 59.9]"#, |v| divide(v, 60, "", c), "[2, -3, 0]");
    check("[7]", |v| divide(v, -2, "", c), "[-4]");
    assert_eq!(divide(i64::MIN.into(), -1, "", c), i64::MIN.into());
    assert_eq!(multiply(i64::MAX.into(), 2, "", c), i64::MAX.into());
    check(r#"[1, "1", 9223372036854775807]"#, |v| add(v, 1), r#"[2, "1", null]"#);
    check(r#"[" 2", 2.0, 2.5, true, "x"]"#, |v| to_index(&v), "[2, 2, null, null, null]");
}

#[test]
fn types_convert() {
    let c = &mut Context::new();
    check(r#"["+08", "3.5", -9.9, true, null]"#, |v| to_int(&v, "", c), "[8, 0, -9, 1, 0]");
    check(r#"["1e3", ".5", 7, "2,5", "nan"]"#, |v| to_float(&v, "", c), "[1000.0, 0.5, 7.0, 0.0, 0.0]");
    check("[12, 2.0, true, null]", to_string, r#"["12", "2.0", "True", null]"#);
    check(
        r#"[-1, "false", 0, "", "0", null, [1]]"#,
        |v| to_boolean(&v),
        "[true, true, false, false, false, false, false]",
    );
    check(
        r#"["90", 100000, "1h"]"#,
        |v| to_string(to_duration(v, "", c)),
        r#"["0:01:30", "1 day, 3:46:40", "1h"]"#,
    );
}

#[test]
fn warnings_name_their_place_and_spare_missing_values() {
    let c = &mut Context::new();
    check(r#"["x", " ", null]"#, |v| to_int(&v, "line 2", c), "[0, 0, 0]");
    no_start_node("line 1", c);
    let messages: Vec<String> = c.take_warnings().iter().map(ToString::to_string).collect();
    assert_eq!(
        messages,
        [r#"line 2: cannot convert "x" to an integer"#, "line 1: the start node is not in the document"]
    );
}

#[test]
fn values_are_compared_by_type() {
    check(r#"[1, 1.0, "1", true]"#, |v| same(&v, &Datum::Int(1)), "[true, true, false, false]");
    assert!(!same(&i64::MAX.into(), &(i64::MAX as f64).into()));
    check(r#"[1, 2.5, null]"#, |v| less(&v, &Datum::Int(2)), "[true, false, false]");
    let table = parse(r#"{"yes": true, "No": false, "1": "one"}"#);
    check(r#"[" Yes ", "NO", "maybe", 1]"#, |v| translate(&v, &table), "[true, false, null, null]");
}

#[test]
fn the_callers_filter_overrides_the_patterns() {
    let own = value_set(["b".into(), 1.into(), "a".into()]);
    let c = Context::new().filter("set", ["z", "1"]);
    check(r#"["a", 1, "1"]"#, |v| passes_filter(&v, "other", &own, &c), "[true, true, false]");
    check(r#"["a", 1, "1"]"#, |v| passes_filter(&v, "set", &own, &c), "[false, false, true]");
}
