//! JSON paths against gjson.
//!
//! Left out, since the crate departs from the dialect there: `#[..]`, named members of new objects,
//! a wildcard that fits several keys, parts after a missing value, broken JSON, and a container's
//! key repeated inside it, which the crate finds when the outer one leads nowhere.

use fastrand::Rng;

use crate::harness::{Case, compare, pick, several};

const DEPTH: usize = 2;

/// What a path has reached, so that its next part is likely to find something.
#[derive(Clone, Copy)]
enum Shape {
    Record,
    Records,
    Numbers,
    Rows,
    Scalar,
}

fn numbers(rng: &mut Rng) -> String {
    format!("[{}]", several(rng, 3, ",", |rng| pick(rng, &["1", "2", "-3", "2.5", "10"]).to_owned()))
}

fn record(rng: &mut Rng, depth: usize) -> String {
    let mut members = vec![
        format!("\"name\":{}", pick(rng, &["\"ash\"", "\"alder\"", "\"a]\\\"}\"", "\"é\"", "\"\""])),
        format!("\"size\":{}", pick(rng, &["1", "2", "10", "2.5", "null"])),
        format!("\"a.b\":{}", rng.bool()),
        format!("\"marks\":{}", numbers(rng)),
        format!("\"rows\":[{}]", several(rng, 2, ",", numbers)),
    ];
    if depth > 0 {
        members.push(format!("\"kids{depth}\":[{}]", several(rng, 3, ",", |rng| record(rng, depth - 1))));
        members.push(format!("\"next{depth}\":{}", record(rng, depth - 1)));
    }
    members.retain(|_| rng.u8(..8) > 0);
    rng.shuffle(&mut members);
    format!("{{{}}}", members.join(","))
}

fn condition(rng: &mut Rng) -> String {
    let order = pick(rng, &["==", "=", "!=", "<", "<=", ">", ">=", " == "]);
    match rng.u8(..7) {
        0..2 => format!("size{order}{}", pick(rng, &["2", "2.5", "\"10\""])),
        2 => format!("name{order}{}", pick(rng, &["\"ash\"", "alder", "\"b\""])),
        3 => format!("name{}\"{}\"", pick(rng, &["%", "!%"]), pick(rng, &["a*", "?sh", "*e*"])),
        4 => format!("a\\.b{}{}", pick(rng, &["==", "!="]), rng.bool()),
        5 => format!("marks.#({order}2)"),
        _ => pick(rng, &["name", "marks.1", "marks.#>1"]).to_owned(),
    }
}

/// A `$` in it stands for the depth of the record that it is applied to.
fn part(rng: &mut Rng, shape: Shape) -> (String, Shape) {
    use Shape::*;
    let choices: &[(&str, Shape)] = match shape {
        Record if rng.u8(..8) == 0 => {
            let paths =
                several(rng, 3, ",", |rng| pick(rng, &["name", "marks.0", "next$.size", "none"]).into());
            return (if rng.bool() { format!("[{paths}]") } else { format!("{{{paths}}}") }, Scalar);
        }
        Record => &[
            ("kids$", Records),
            ("kids$", Records),
            ("kids$", Records),
            ("k?d*$", Records),
            ("next$", Record),
            ("n*$", Record),
            ("@this", Record),
            ("marks", Numbers),
            ("rows", Rows),
            ("name", Scalar),
            ("size", Scalar),
            ("a\\.b", Scalar),
        ],
        Records if rng.bool() => return (format!("#({}){}", condition(rng), pick(rng, &["", "#"])), Record),
        Records => &[("0", Record), ("1", Record), ("#", Record), ("#", Record), ("@reverse", Records)],
        Rows => &[("0", Numbers), ("#", Numbers), ("@flatten", Numbers), ("@reverse", Rows)],
        Numbers | Scalar => {
            &[("0", Scalar), ("2", Scalar), ("#", Scalar), ("#(>1)", Scalar), ("#(<=2)#", Scalar)]
        }
    };
    let (text, shape) = choices[rng.usize(..choices.len())];
    (text.to_owned(), shape)
}

fn case(rng: &mut Rng, document: &str) -> Case {
    let (mut argument, mut shape, mut depth) = (String::new(), Shape::Record, DEPTH);
    let mut some_element_may_lack_it = false;
    loop {
        let (text, next) = part(rng, shape);
        if some_element_may_lack_it && text.starts_with(['[', '{']) {
            continue;
        }
        some_element_may_lack_it |= argument.contains('#') && text.contains('$');
        argument += &text.replace('$', &depth.to_string());
        depth = depth.saturating_sub(text.contains('$').into());
        if matches!(next, Shape::Scalar) || !gjson::get(document, &argument).exists() || rng.u8(..8) == 0 {
            break;
        }
        let is_piped = rng.u8(..6) == 0;
        shape = if is_piped && argument.contains('#') { Shape::Records } else { next };
        argument.push(if is_piped { '|' } else { '.' });
    }
    let expected = vec![gjson::get(document, &argument).str().to_owned()];
    Case { before: "", function: "json", argument, describe: None, expected }
}

#[test]
fn generated_paths_agree_with_gjson() {
    compare(|rng| record(rng, DEPTH), case);
}
