use scrapec_runtime::value::datum::custom::call_url_function;
use scrapec_runtime::value::datum::request::*;
use scrapec_runtime::{Datum, Error};

use crate::{check, context, parse};

#[test]
fn variables_are_numbers_text_or_lists() {
    check(
        r#"[2, "a b", [1, "two"], {"a": "north", "b": true}]"#,
        |v| variable("v", &context().var("v", v)).unwrap(),
        r#"[2, "a b", [1, "two"], ["north", true]]"#,
    );
    assert_eq!(variable("channel", &context()), Err(Error::MissingVariable("channel".into())));
    assert_eq!(item_range("count", "page", 50, "-", &context().var("page", 2).var("count", "9")), "101-150");
    let c = context().url_function(100, |data| data.to_vec().into());
    assert_eq!(call_url_function(100, [1.into(), 2.into()], &c).unwrap(), "1,2");
}

#[test]
fn days_count_from_the_local_today() {
    let c = &mut context().var("back", -13).var("next", 1).var("far", i64::MAX);
    assert_eq!([day_offset("back", c), day_offset("unset", c)], ["-13", "0"]);
    assert_eq!(
        formatted_day("back", "%Y/%m/%d %a %B %j %% %K", "UTC", c).unwrap(),
        "2024/02/29 Thu February 060 % %K"
    );
    assert_eq!(formatted_day("unset", "%d", "Pacific/Pago_Pago", c).unwrap(), "12");
    assert_eq!(day_start("unset", 1000, "Europe/Amsterdam", c), Ok(Datum::Int(1_710_284_400_000)));
    assert_eq!(day_start("far", 1, "UTC", c), Err(Error::VariableOutOfRange("far".into())));
    let (relative, names) = (parse(r#"{"demain": 1}"#), parse("[1, 2, 3, 4, 5, 6, 7]"));
    check(
        r#"["next", "unset"]"#,
        |v| weekday(v.as_str().unwrap(), &relative, &names, "UTC", c).unwrap(),
        r#"["demain", "3"]"#,
    );
    assert_eq!(weekday("next", &Datum::Null, &Datum::Null, "UTC", c).unwrap(), "3");
}

#[test]
fn a_variable_stays_inside_its_part_of_the_url() {
    let parts = parse(r#"[["http://a.example/b c"], "/", ["d/e?#"], "?q=é ", [["f,g", "ü&"]], 7]"#);
    let request = PageRequest::new(parts, &parse(r#"{"h": ["f,g", "ü&"]}"#), &Datum::Null);
    assert_eq!(request.url, "http://a.example/b c/d/e%3F%23?q=é f%2Cg,%C3%BC%267");
    assert_eq!(request.headers, [("h".to_owned(), "f,g,ü&".into())]);
}

#[test]
fn a_request_is_an_object_of_three() {
    let request = PageRequest::new("u".into(), &Datum::Null, &parse(r#"{"page": 2}"#));
    assert_eq!(serde_json::to_string(&request).unwrap(), r#"{"url":"u","headers":{},"data":{"page":2}}"#);
}
