//! Patterns whose fields ask for the same few keys, attributes and prefixes, and records that have those
//! twice, in disguise, or not at all. Fusion has the most to do on these.

use fastrand::Rng;

/// A pattern's language, its text, and what makes a document for it.
pub type Case = (&'static str, String, fn(&mut Rng) -> String);

/// Some of each kind.
pub fn patterns(seed: u64) -> Vec<Case> {
    let rng = &mut Rng::with_seed(seed);
    let mut four = || -> [Case; 4] {
        [
            ("graphquery", query(rng, r#"json("rows")"#, json_field), json),
            ("graphquery", query(rng, r#"css("div[id], p.x")"#, markup_field), markup),
            ("data_def", definition(rng, r#"{"key":"rows"},{"path":"all"},{"key":"a"}"#, json_step), json),
            ("data_def", definition(rng, r#"{"tag":"div","attr":"id"}"#, markup_step), markup),
        ]
    };
    let mut cases = Vec::from_iter((0..4).flat_map(|_| four()));
    let path = pick(rng, &["rows", "rows.0", "rows.0.a", "rows.#.a", "rows.#.a|@flatten"]);
    cases.push((
        "graphquery",
        format!(r#"values: [{}] `json("{path}")`"#, pick(rng, &["json", "text", "int"])),
        json,
    ));
    cases
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn several(rng: &mut Rng, most: usize, separator: &str, mut one: impl FnMut(&mut Rng) -> String) -> String {
    Vec::from_iter((0..rng.usize(1..=most)).map(|_| one(rng))).join(separator)
}

fn query(rng: &mut Rng, rows: &str, field: fn(&mut Rng) -> String) -> String {
    let mut one = |index| {
        let pipeline = field(rng);
        let types = [": text", ": text!", ": [text]", ": int", ": [number]", ": bool", ": exists", ": json"];
        match rng.u8(..5) {
            _ if pipeline.ends_with("number()") => format!("f{index} `{pipeline}`"),
            0 | 1 => format!("f{index}{} `{pipeline}`", pick(rng, &types)),
            2 => format!(
                "f{index}{} `{pipeline} || {}`",
                pick(rng, &types),
                field(rng).replace(";number()", "")
            ),
            _ => format!("f{index} `{pipeline}`"),
        }
    };
    let fields = Vec::from_iter((0..6).map(&mut one));
    format!("rows `{rows}` [{{ {} }}]", fields.join(" "))
}

fn json_field(rng: &mut Rng) -> String {
    let path = several(rng, 3, ".", |rng| pick(rng, &["a", "a", "b", "b", "é", "0", "#"]).into());
    format!(r#"json("{path}"){}"#, pick(rng, &["", "", ";number()"]))
}

fn markup_field(rng: &mut Rng) -> String {
    let from = pick(
        rng,
        &[
            "",
            r#"css("p");"#,
            r#"css("p.x");"#,
            r#"css("[title]");"#,
            r#"xpath("p/@id");"#,
            r#"remove(".x");"#,
            r#"remove("div > p > p");css("p");"#,
        ],
    );
    format!("{from}{}", pick(rng, &[r#"attr("id")"#, r#"attr("TITLE")"#, r#"attr("class")"#, "text()"]))
}

fn definition(rng: &mut Rng, key_path: &str, step: fn(&mut Rng) -> &'static str) -> String {
    let extras = ["", "", "", "", r#","type":"int""#, r#","first":null"#, r#","last":null"#, r#","link":1"#];
    let mut path = |rng: &mut Rng| {
        format!("[{}]", several(rng, 3, ",", |rng| format!("{{{}{}}}", step(rng), pick(rng, &extras))))
    };
    let values = several(rng, 8, ",", &mut path);
    format!(r#"{{"data":{{"key-path":[{{"link":1,"value":"1"}},{key_path}],"values":[{values}]}}}}"#)
}

fn json_step(rng: &mut Rng) -> &'static str {
    let linked = r#""path":"all","childkeys":{"a":{"link":1}}"#;
    pick(rng, &[r#""key":"a""#, r#""key":"b""#, r#""key":"b""#, r#""key":"é""#, r#""path":"all""#, linked])
}

fn markup_step(rng: &mut Rng) -> &'static str {
    let tested = [r#""tag":"p","attrs":{"class":"x"}"#, r#""tag":"p","attrs":{"id":{"link":1}}"#];
    let read = [r#""attr":"title""#, r#""attr":"class""#, r#""tag":"p","attr":"id""#];
    pick(rng, &[&[r#""tag":"p""#, r#""tag":"p","index":1"#][..], &tested, &read].concat())
}

fn json(rng: &mut Rng) -> String {
    format!(r#"{{"rows":[{}]}}"#, several(rng, 5, ",", |rng| object(rng, 2)))
}

fn object(rng: &mut Rng, depth: usize) -> String {
    let member = |rng: &mut Rng| {
        let value = match rng.u8(..5) {
            0 | 1 if depth > 0 => object(rng, depth - 1),
            2 if depth > 0 => format!("[{}]", several(rng, 2, ",", |rng| object(rng, depth - 1))),
            _ => pick(rng, &["1", "2.50", "null", "true", r#""1""#, r#"" a\n&amp; ""#, "{}", "[]"]).into(),
        };
        let key = pick(rng, &["a", "a", "b", "b", "é", r"\u0061", r"\u00e9", "ab", "0", ""]);
        format!("\"{key}\"{}{value}", pick(rng, &[":", ":", " :\n  "]))
    };
    format!("{{{}}}", several(rng, 5, ", ", member))
}

fn markup(rng: &mut Rng) -> String {
    several(rng, 5, "\n", |rng| element(rng, "div", 2))
}

fn element(rng: &mut Rng, name: &str, depth: usize) -> String {
    let attributes = ["id=1", "ID='2'", "class=x", "class='x y'", "title=' a&amp;b '", "Title", "ids=3"];
    let attributes = several(rng, 4, " ", |rng| pick(rng, &attributes).into());
    let inside =
        if depth > 0 { several(rng, 3, "", |rng| element(rng, "p", depth - 1)) } else { String::new() };
    format!("<{name} {attributes}>{}{inside}</{name}>", pick(rng, &["1", "a", ""]))
}
