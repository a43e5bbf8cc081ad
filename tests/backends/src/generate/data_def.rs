use fastrand::Rng;

use super::{Generator, NAMES, pick};

pub(super) const GENERATOR: Generator = Generator {
    name: "data_def",
    pattern,
    realistic: &[include_str!("../../../../benches/patterns/metas.json")],
};

/// In these, `%` stands for an element's name.
const MOVES: [&str; 10] = [
    r#""path": "all""#,
    r#""path": "all""#,
    r#""path": "all", "first": null"#,
    r#""path": "parent""#,
    r#""tag": "%""#,
    r#""tags": ["%", "a", "div"], "last": null"#,
    r#""tag": null, "attrs": {"class": null}"#,
    r#""index": {"link": 1, "next": null}"#,
    r#""path": "all", "name": {"select": "tag"}"#,
    r#""path": 1"#,
];
const EXTRACTIONS: [&str; 12] = [
    r#""select": "text""#,
    r#""select": "tail""#,
    r#""select": "index""#,
    r#""select": "presence""#,
    r#""select": "inclusive text""#,
    r#""attr": "class""#,
    r#""attr": "id""#,
    r#""value": "12:30""#,
    r#""value": 2.5"#,
    r#""value": [1, "a"]"#,
    r#""value": true"#,
    r#""value": null"#,
];
const CHANGES: [&str; 9] = [
    r#""upper": null"#,
    r#""lstrip": "a""#,
    r#""sub": ["[^0-9]", ""]"#,
    r#""split": ["\\s", "list-all"]"#,
    r#""multiplier": 3"#,
    r#""divider": 2"#,
    r#""replace": {"ab": 1, "k": "x", "": [2]}"#,
    r#""default": 7"#,
    r#""default": "none""#,
];
const TYPES: [&str; 13] = [
    "int",
    "float",
    "boolean",
    "string",
    "upper",
    "lower-ascii",
    "str-list",
    "list",
    "timestamp",
    "datestamp",
    "timedelta",
    "time",
    "date",
];
const LINK_KEYWORDS: [&str; 11] = [
    r#""regex": "([a-z]+)""#,
    r#""type": "int""#,
    r#""type": "float""#,
    r#""type": "bool""#,
    r#""type": "string""#,
    r#""type": "upper""#,
    r#""calc": {"multiplier": 2}"#,
    r#""calc": {"multiplier": 0.5, "divider": 2}"#,
    r#""max length": 3"#,
    r#""default": 0"#,
    r#""default": "-""#,
];

fn listed(rng: &mut Rng, count: std::ops::Range<usize>, mut item: impl FnMut(&mut Rng) -> String) -> String {
    Vec::from_iter((0..rng.usize(count)).map(|_| item(rng))).join(", ")
}

fn some_of(rng: &mut Rng, keywords: &[&str]) -> String {
    (0..rng.usize(..3)).map(|_| format!(", {}", pick(rng, keywords))).collect()
}

fn value_def(rng: &mut Rng) -> String {
    let moves: String = (0..rng.usize(..3))
        .map(|_| format!("{{{}}}, ", pick(rng, &MOVES).replace('%', pick(rng, &NAMES))))
        .collect();
    let ty = if rng.bool() { format!(r#", "type": "{}""#, pick(rng, &TYPES)) } else { String::new() };
    format!("[{moves}{{{}{}{ty}}}]", pick(rng, &EXTRACTIONS), some_of(rng, &CHANGES))
}

fn link_def(rng: &mut Rng, depth: usize) -> String {
    let source = if depth < 2 && rng.u8(..3) == 0 {
        format!(
            r#""funcid": {}, "data": [{}]"#,
            rng.u8(..13),
            listed(rng, 1..4, |rng| link_def(rng, depth + 1))
        )
    } else {
        format!(r#""varid": {}"#, rng.u8(..4))
    };
    format!("{{{source}{}}}", some_of(rng, &LINK_KEYWORDS))
}

fn pattern(rng: &mut Rng) -> String {
    let values = listed(rng, 3..5, value_def);
    let mut names = 'a'..;
    let fields = listed(rng, 0..4, |rng| format!(r#""{}": {}"#, names.next().unwrap(), link_def(rng, 0)));
    let empty = pick(rng, &["", "", r#""empty-values": [0, "-"], "#]);
    format!(
        r#"{{"data-format": "text/html", {empty}"values": {{{fields}}}, "data": {{"values": [{values}],
            "key-path": [{{"path": "all", "select": "index", "link": 1, "node": 1}}]}}}}"#
    )
}
