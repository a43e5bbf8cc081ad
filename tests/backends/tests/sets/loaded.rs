//! `Pattern` and `PatternSet`.

use std::collections::BTreeMap;
use std::io::Read;

use scrapec::stream::Flow;
use scrapec::{Context, Error, ExtractError, Language, Pattern, PatternSet};
use serde_json::json;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/patterns");

#[test]
fn threads_share_a_pattern() {
    let pattern = Pattern::parse("<b>{{ count|int }}</b>", Language::ScrapeMark).unwrap();
    let count = std::thread::scope(|scope| scope.spawn(|| pattern.extract(b"<b>3</b>")).join().unwrap());
    assert_eq!(count, Ok(json!({"count": 3})));
    assert_eq!(
        std::thread::spawn(move || pattern.extract("<i>")).join().unwrap(),
        Err(Error::no_match_at(1))
    );
}

#[test]
fn a_result_goes_into_any_type_that_fits() {
    let pattern = Pattern::parse("<b>{{ count|int }}</b>", Language::ScrapeMark).unwrap();
    assert_eq!(pattern.extract_as::<BTreeMap<String, u8>>("<b>3</b>").unwrap()["count"], 3);
    assert!(matches!(
        pattern.extract_as::<BTreeMap<String, u8>>("<b>300</b>"),
        Err(ExtractError::Deserialize(_))
    ));
    assert!(matches!(pattern.extract_as::<u8>(""), Err(ExtractError::Extract(Error::NoMatch { .. }))));
}

#[test]
fn a_mistake_is_located() {
    let message = Pattern::parse("\n{{ a|flaot }}", Language::ScrapeMark).unwrap_err().to_string();
    assert!(message.contains("pattern:2:6") && message.contains("did you mean `float`"), "{message}");
    assert!(Pattern::from_file("missing.gq").unwrap_err().to_string().contains("cannot read missing.gq"));
}

#[test]
fn a_set_of_files_is_keyed_by_stem() {
    let of_files =
        |names: &[&str]| PatternSet::from_files(names.iter().map(|name| format!("{FOLDER}/{name}")));
    let set = of_files(&["title.smark", "links.gq"]).unwrap();
    let found = std::thread::scope(|scope| scope.spawn(|| set.extract("<a href=x>y</a>")).join().unwrap());
    assert_eq!(found, Ok(json!({"title": null, "links": [{"url": "x", "text": "y"}]})));
    let message = of_files(&["links.smark", "links.gq"]).unwrap_err().to_string();
    assert!(message.contains("already has a pattern called `links`"), "{message}");
}

#[test]
fn one_pattern_sorts_only_its_own_tree() {
    let rows = |sort: &str| {
        let path = r#"[{"key": "r"}, {"path": "all"}, {"key": "k"}]"#;
        Pattern::parse(&format!(r#"{{"data": {{{sort} "key-path": {path}}}}}"#), Language::DataDef).unwrap()
    };
    let sorted = rows(r#""sort": [{"path": ["r"], "childkeys": ["k"]}],"#);
    let set = PatternSet::from_iter([("before", rows("")), ("sorted", sorted), ("after", rows(""))]);
    let expected = json!({"before": [[2], [1]], "sorted": [[1], [2]], "after": [[2], [1]]});
    assert_eq!(set.extract(r#"{"r": [{"k": 2}, {"k": 1}]}"#), Ok(expected));
    assert!(matches!(set.extract("{"), Err(Error::InvalidJson { .. })));
    assert!(set.extract_each("{", &mut Context::new()).iter().all(|(_, result)| result.is_err()));
}

#[test]
fn records_come_before_the_end_and_reading_stops_early() {
    let items = Pattern::parse("{* <li>{{ [items] }}</li> *}", Language::ScrapeMark).unwrap();
    let endless = || b"<title>T</title><ul><li>a<li>b<li>c<p>".chain(std::io::repeat(b' '));
    let first: Result<Vec<_>, _> = items.records().unwrap().read(endless()).take(2).collect();
    assert_eq!(first, Ok(vec![json!("a"), json!("b")]));
    assert!(items.records_of("rows").is_err());

    let (mut records, mut found) = (items.records_of("items").unwrap(), Vec::new());
    for chunk in b"<li>a<li>b".chunks(3) {
        assert_eq!(records.feed(chunk, |record| found.push(record)), Ok(Flow::More));
    }
    assert_eq!((records.finish(|record| found.push(record)), found), (Ok(()), vec![json!("a"), json!("b")]));

    let title = Pattern::parse("<title>{{ }}</title>", Language::ScrapeMark).unwrap();
    assert_eq!(title.extract_from(endless(), &mut Context::new()), Ok(json!("T")));
}
