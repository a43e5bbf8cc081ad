//! data_def as a Rust program uses it: types, settings, accessors and errors.

use std::borrow::Cow;

use scrapec::jiff::civil::date;
use scrapec::{Context, Converted, Datum, Error, OneOrMany, Warning, scrape, time_zone};

scrape! {
    struct Shows = data_def r#"{
        "data-format": "text/html",
        "url": ["https://tv.test/", [0, "channel"], "/", [11], "/", [101, "x"]],
        "url-date-format": "%Y-%m-%d",
        "value-filters": {"channels": []},
        "data": {
            "init-path": [{"tag": "ul"}],
            "total-item-count": [{"attr": "data-total", "type": "int"}],
            "key-path": [{"tag": "li", "attr": "id", "type": "int"}],
            "values": [
                [{"attr": "class", "member-off": "channels"}],
                [{"attr": "data-start", "type": "datestamp"}],
                [{"tag": "b"}]
            ]
        }
    }"#;
    struct Named = data_def r#"{
        "data": {"key-path": [{"path": "all"}, {"key": "id", "type": "int"}], "values": [[{"key": "name"}]]},
        "values": {
            "id": {"varid": 0},
            "name": {"varid": 1, "type": "string"},
            "shout": {"funcid": 101, "data": [{"varid": 1}, "!"]},
            "other": {"funcid": 205}
        }
    }"#;
    struct Endless = data_def r#"{
        "data": {"key-path": [{"key": "a", "sub": ["(?=a)(a*)*\\1b", ""]}], "values": []}
    }"#;
}

const PAGE: &str = "<ul data-total=40><li id=1 class=one data-start=1710372600><b>News</b><b>Sport</b></li>\
                    <li id=2 class=two data-start=0></li><li id=3 class=one data-start=soon><b>Film</b></li></ul>";

#[test]
fn rows_are_typed_and_follow_the_callers_filter_and_zone() {
    let mut context = Context::new().filter("channels", ["one"]).timezone(time_zone("Europe/Oslo").unwrap());
    let shows = Shows::extract_with(PAGE, &mut context).unwrap();
    assert_eq!(Vec::<i64>::from_iter(shows.iter().map(|row| row.0)), [1, 3]);
    assert_eq!(shows[0].2, Some(Converted::Value(date(2024, 3, 14))));
    assert_eq!(shows[1].2, Some(Converted::Unconverted("soon".into())));
    assert_eq!(shows[0].3, Some(OneOrMany::Many(vec![Cow::from("News"), Cow::from("Sport")])));
    let warnings = context.take_warnings();
    let [Warning::NotConverted { place, text, .. }] = &warnings[..] else { panic!("{warnings:?}") };
    assert_eq!((place.as_str(), text.as_str()), ("line 12, data.values[1][0].type", "soon"));
}

#[test]
fn another_path_def_has_a_typed_accessor() {
    assert_eq!(Shows::total_item_count(PAGE, &mut Context::new()), Ok(Some(40)));
}

#[test]
fn a_missing_start_node_is_a_warning() {
    let mut context = Context::new();
    assert!(Shows::extract_with("<p>", &mut context).unwrap().is_empty());
    assert_eq!(context.take_warnings(), [Warning::NoStartNode { place: "line 7, data.init-path".into() }]);
}

#[test]
fn a_request_is_built_from_variables_the_clock_and_closures() {
    let context =
        Context::new().now("2024-03-13T10:00:00Z".parse().unwrap()).url_function(101, |data| data[0].clone());
    assert_eq!(Shows::request(&mut context.clone()), Err(Error::MissingVariable("channel".into())));
    let request = Shows::request(&mut context.var("channel", "one").var("offset", 1)).unwrap();
    assert_eq!(request.url, "https://tv.test/one/2024-03-14/x");
}

#[test]
fn link_functions_are_supplied_named_or_skipped() {
    let input = r#"[{"id": "7", "name": "Ann"}]"#;
    assert_eq!(Named::extract(input), Err(Error::MissingFunctions(vec![101, 205])));
    let mut context = Context::new()
        .link_function(101, |data| data.iter().filter_map(Datum::as_str).collect::<String>().into())
        .skip_functions(true);
    let row = &Named::extract_with(input, &mut context).unwrap()[0];
    assert_eq!((row.id, row.name.as_deref()), (7, Some("Ann")));
    assert_eq!((&row.shout, &row.other), (&Some("Ann!".into()), &None));
}

#[test]
fn a_fault_in_json_that_is_never_read_has_its_offset() {
    for (input, wanted) in [(r#"{"b": [1, tru], "a": "x"}"#, 10), (r#"{"a": "x", "b": [1"#, 18)] {
        let result = Endless::extract(input);
        assert!(matches!(result, Err(Error::InvalidJson { offset, .. }) if offset == wanted), "{result:?}");
    }
}

#[test]
fn endless_backtracking_is_stopped_and_named() {
    let input = format!(r#"{{"a": "{}"}}"#, "a".repeat(60));
    assert_eq!(Endless::extract(&input), Err(Error::Backtracking(r"(?=a)(a*)*\1b".into())));
}
