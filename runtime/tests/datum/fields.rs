use scrapec_runtime::jiff::civil::{date, time};
use scrapec_runtime::value::datum::function::*;
use scrapec_runtime::value::datum::{custom, field};
use scrapec_runtime::{Context, Datum, Error};

use crate::{check, context, parse, regex};

fn items(list: Datum<'static>) -> Vec<Datum<'static>> {
    list.as_list().unwrap().to_vec()
}

#[test]
fn steps_give_null_when_they_fail() {
    check(
        r#"["é", "ééé", 3.5, [1, 2], true]"#,
        |v| field::within(v, 2.0, 3.0),
        r#"[null, "ééé", null, [1, 2], true]"#,
    );
    let part = regex(r"part (\d*)");
    check(
        r#"["a part 12", "part ", "none", 44]"#,
        |v| field::first_group(v, &part).unwrap(),
        r#"["12", null, null, 44]"#,
    );
    check(r#"["12", "2.5", 7.9]"#, |v| field::to_int(&v, "", &mut context()), "[12, null, 7]");
    check("[1, [1], null]", |v| field::to_string(v, "", &mut context()), r#"["1", null, null]"#);
    check(
        r#"["0", [0], 0, "", [], null]"#,
        |v| field::to_bool(&v),
        "[true, true, false, false, false, false]",
    );
    check(
        r#"["-", "", null]"#,
        |v| field::or_default(v, &parse(r#"[null, "-"]"#), &1.into()),
        r#"[1, "", 1]"#,
    );
}

#[test]
fn only_integers_divide_to_integers() {
    let both = |v| field::divide(field::multiply(v, &10.into()), &4.into());
    check(r#"[7, "7", 7.5, "x"]"#, both, r#"[17, 17.5, 18.75, "x"]"#);
    check("[7, 7.5]", |v| field::divide(v, &0.into()), "[7, 7.5]");
}

#[test]
fn functions_of_text() {
    check(r#"["The Arts HD", 5]"#, |v| strip_suffix(v, &" hd".into()), r#"["The Arts", null]"#);
    check(r#"[" The Arts"]"#, |v| strip_prefix(v, &Datum::Null), r#"["The Arts"]"#);
    check(r#"[["<", null, 2.5, true, ["g", "t"]]]"#, |v| concatenate(items(v)), r#"["<2.5Truegt"]"#);
    check(r#"["/tv/news/42", "flat"]"#, |v| path_parts(v, &parse("[1, 3, 9]")), r#"["tv/42", null]"#);
    check(
        r#"["Quiz (live) night (live)", "a  b"]"#,
        |v| remove(v, &"(live)".into()),
        r#"["Quiz night", "a  b"]"#,
    );
    check(r#"[["ab    ", "abcd", "wxyz", 123456], ["", null]]"#, |v| longest(items(v)), r#"["abcd", null]"#);
}

#[test]
fn functions_that_choose() {
    check(
        r#"["With SUBS", "plain", null]"#,
        |v| if_contains(&v, &"Sub".into(), 1.into(), 2.into()),
        "[1, 2, 2]",
    );
    check(r#"["a", "A", null]"#, |v| if_same(&v, &"a".into(), 1.into(), 2.into(), 3.into()), "[1, 2, 3]");
    check("[true, false, 1]", |v| if_true(&v, 1.into(), 2.into()), "[1, 2, null]");
    check(r#"[[[], {}, "", 0, 1], [null]]"#, |v| first_with_content(items(v)), "[0, null]");
    let (keys, values) = (parse(r#"["Width", " Depth", "x"]"#), parse("[40, 25]"));
    check(r#"["DEPTH", "x", "y"]"#, |v| look_up(&keys, &values, &v, 0.into()), "[25, 0, 0]");
    let objects = parse(r#"[{"year": ["1984"]}, {"Cast": ["Ann", "Bo"]}, {"music": []}]"#);
    check(
        r#"["Year", ["music", "cast", "year"], "music"]"#,
        |v| member(&objects, &v),
        r#"["1984", ["Ann", "Bo"], null]"#,
    );
}

#[test]
fn a_time_before_the_start_is_on_the_next_day() {
    let (six, late, null) = (time(6, 0, 0, 0).into(), time(23, 0, 0, 0).into(), Datum::Null);
    let at = |date: &Datum, integer: &Datum, start: &Datum| {
        date_at_time(date, &six, integer, start, &null, "Europe/Paris", &mut context())
    };
    assert_eq!(
        at(&date(2024, 3, 30).into(), &0.into(), &late).to_text().unwrap(),
        "2024-03-31 04:00:00+00:00"
    );
    assert_eq!(at(&null, &0.into(), &six).to_text().unwrap(), "2024-03-13 05:00:00+00:00");
    assert_eq!(at(&null, &null, &null), null);
    assert_eq!(at(&date(9999, 12, 31).into(), &0.into(), &late), null);
}

#[test]
fn missing_functions_are_named_unless_skipped() {
    let ids = parse("[201, 102, 150, 102]");
    let c = Context::new().link_function(150, |data| data[1].clone());
    assert_eq!(custom::require_link_functions(&ids, &c), Err(Error::MissingFunctions(vec![102, 201])));
    assert_eq!(custom::call_link_function(150, [1.into(), 2.into()], &c), 2.into());
    let c = c.skip_functions(true);
    assert_eq!(custom::require_link_functions(&ids, &c), Ok(Datum::Null));
    assert_eq!(custom::call_link_function(102, [], &c), Datum::Null);
    assert_eq!(custom::require_url_functions(&ids, &c), Err(Error::MissingFunctions(vec![102, 150, 201])));
}
