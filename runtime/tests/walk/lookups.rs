//! Lookups among many children, before and after they are indexed.

use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Datum, Node, Page};

use crate::{at, children, json, markup, text, texts};

fn joined(count: i64, item: impl Fn(i64) -> String, separator: &str) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// Asks often enough that the early answers come from loops and the later ones from indexes.
fn assert_lookups_agree(page: &Page<'_>, keys: &[Datum<'_>], values: &[(Datum<'_>, Vec<Datum<'_>>)]) {
    let (parent, mut rng) = (walk::root(page), fastrand::Rng::with_seed(4));
    let all = children(parent, page);
    for _ in 0..400 {
        let (from, to) = (rng.i64(-100..320), if rng.bool() { i64::MAX } else { rng.i64(-5..320) });
        let (key, (value, equals)) = (&keys[rng.usize(..keys.len())], &values[rng.usize(..values.len())]);
        let backwards = rng.bool();
        let mut in_range: Vec<Node> = (0..)
            .zip(&all)
            .filter(|(index, _)| (from..to).contains(index))
            .map(|(_, &child)| child)
            .collect();
        if backwards {
            in_range.reverse();
        }
        let is_keyed = |child: &Node| walk::key(*child, page) == *key;
        let is_having =
            |child: &Node| walk::property(*child, "v", page).is_some_and(|found| equals.contains(&found));
        let expected = || in_range.iter().copied();
        assert!(walk::children(parent, from, to, backwards, page).eq(expected()));
        assert!(
            walk::children_keyed(parent, key, from, to, backwards, page)
                .filter(is_keyed)
                .eq(expected().filter(is_keyed))
        );
        let having = walk::children_having(parent, "v", value, from, to, backwards, page);
        assert!(having.filter(is_having).eq(expected().filter(is_having)));
        assert_eq!(walk::member(parent, key, page), all.iter().copied().rfind(is_keyed));
        let child = crate::child(parent, from, page);
        assert_eq!(child, usize::try_from(from).ok().and_then(|index| all.get(index).copied()));
        assert!(child.is_none_or(|child| walk::index(child, page) == from));
    }
}

#[test]
fn json_lookups_agree_with_loops() {
    let spellings = ["3", "3.0", "\"3\"", "null", "true", "-0.0", "[]"];
    let item = |index: i64| format!(r#"{{"v": {}}}"#, spellings[index as usize % spellings.len()]);
    let three = vec![Datum::Int(3), Datum::Float(3.0)];
    let values = [
        (Datum::Int(3), three.clone()),
        (Datum::Float(3.0), three),
        (Datum::Int(0), vec![Datum::Float(0.0)]),
        (text("3"), vec![text("3")]),
        (Datum::Null, vec![Datum::Null]),
        (Datum::Bool(true), vec![Datum::Bool(true)]),
    ];
    let keys = [text("k1"), text("k39"), text("none"), Datum::Int(1), Datum::Int(299), Datum::Int(i64::MAX)];
    let members = joined(300, |index| format!(r#""k{}": {}"#, index % 40, item(index)), ",");
    assert_lookups_agree(&json(&format!("{{{members}}}")), &keys, &values);
    assert_lookups_agree(&json(&format!("[{}]", joined(300, item, ","))), &keys, &values);
}

#[test]
fn markup_lookups_agree_with_loops() {
    let (tags, spellings) = (["p", "X-Y", "h2"], [" 3 ", "2.5", "three", "", "2.0"]);
    let source = joined(
        300,
        |index| format!("<{} v='{}'/>", tags[index as usize % 3], spellings[index as usize % 5]),
        "",
    );
    let values = [
        (Datum::Int(3), vec![text("3")]),
        (text("3"), vec![text("3")]),
        (Datum::Float(2.5), vec![text("2.5")]),
        (Datum::Float(2.0), vec![text("2.0")]),
        (texts(&["three", ""]), vec![text("three"), text("")]),
    ];
    assert_lookups_agree(&markup(&source), &[text("p"), text("x-y"), text("a"), Datum::Int(0)], &values);
}

const ROWS: i64 = 200_000;

#[test]
fn json_joins_stay_linear() {
    let rows = joined(ROWS, |row| format!(r#"{{"id": {}}}"#, ROWS - row), ",");
    let source = format!("[[{rows}], {{{}}}]", joined(ROWS, |row| format!(r#""{row}": {row}"#), ","));
    let mut page = json(&source);
    let (list, table) = (at(&[0], &page), at(&[1], &page));
    for (index, row) in (0..).zip(children(list, &page)) {
        let id = Datum::Int(ROWS - index);
        assert!(walk::children_having(list, "id", &id, 0, i64::MAX, false, &page).any(|found| found == row));
        assert_eq!(walk::property(table, &index.to_string(), &page), Some(Datum::Int(index)));
        assert_eq!(walk::member(list, &walk::key(row, &page), &page), Some(row));
    }
    assert!(walk::sort(&Datum::List(vec![Datum::Int(0)]), &texts(&["id"]), &mut page));
    let last = at(&[0, ROWS - 1], &page);
    assert_eq!(
        (walk::index(last, &page), walk::property(last, "id", &page)),
        (ROWS - 1, Some(Datum::Int(ROWS)))
    );
}

#[test]
fn the_nearest_earlier_heading_is_found_in_linear_time() {
    let source = format!("<h2>Day</h2>{}", "<p></p>".repeat(ROWS as usize));
    let page = &markup(&source);
    let (root, heading) = (walk::root(page), text("h2"));
    for row in walk::children(root, 1, i64::MAX, false, page) {
        let mut earlier = walk::children_keyed(root, &heading, 0, walk::index(row, page), true, page);
        assert_eq!(earlier.find(|&node| walk::has_key(node, &heading, page)), Some(at(&[0], page)));
    }
}
