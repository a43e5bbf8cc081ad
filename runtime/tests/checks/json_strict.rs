//! The strict reader on every set of instructions, against serde_json.

use scrapec_runtime::navigate::walk;
use scrapec_runtime::value::datum;
use scrapec_runtime::{Context, Datum, Error, Instructions, Node, Page};
use serde_json::Value;

pub fn text(text: &str) -> Datum<'_> {
    Datum::Text(text.into())
}

pub fn children(parent: Node, page: &Page<'_>) -> Vec<Node> {
    walk::children(parent, 0, i64::MAX, false, page).collect()
}

fn assert_same(node: Node, expected: &Value, page: &Page<'_>) {
    let found = children(node, page);
    for (index, &child) in (0..).zip(&found) {
        assert_eq!((walk::parent(child, page), walk::index(child, page)), (Some(node), index));
        assert!(walk::has_key(child, &walk::key(child, page), page));
    }
    assert_eq!(walk::finished_value(node, page), datum::finish(walk::value(node, page)));
    match (walk::value(node, page), expected) {
        (Datum::Null, Value::Array(items)) => {
            assert_eq!(found.len(), items.len());
            found.iter().zip(items).for_each(|(&child, item)| assert_same(child, item, page));
        }
        (Datum::Null, Value::Object(members)) => {
            assert!(found.iter().all(|&child| members.keys().any(|key| walk::key(child, page) == text(key))));
            let mut by_key = vec![None; members.len()];
            let slot_of = |key: &[u8]| members.keys().position(|one| one.as_bytes() == key);
            walk::members_by_key(node, slot_of, &mut by_key, page);
            for ((key, value), by_key) in members.iter().zip(by_key) {
                assert_eq!(by_key, walk::member(node, &text(key), page));
                assert_same(walk::member(node, &text(key), page).unwrap(), value, page);
            }
        }
        // By default serde_json may be out in the last place.
        (Datum::Float(number), _) => {
            assert!((number - expected.as_f64().unwrap()).abs() <= number.abs() * 1e-15)
        }
        (Datum::Text(digits), Value::Number(number)) => {
            assert!(digits.parse::<i64>().is_err() && !digits.contains(['.', 'e', 'E']), "{digits}");
            assert!((digits.parse::<f64>().unwrap() / number.as_f64().unwrap() - 1.0).abs() <= 1e-15)
        }
        (Datum::Int(0), _) => assert_eq!(expected.as_f64(), Some(0.0)),
        (value, _) => assert_eq!(&serde_json::to_value(value).unwrap(), expected),
    }
}

/// Gives the fault, which must be the same with all instructions.
pub fn check(source: &str) -> Option<Error> {
    let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(source).is_ok();
    // This also refuses lone surrogates and numbers out of range, which the grammar allows.
    let expected = serde_json::from_str::<Value>(source);
    let fault = |instructions| {
        let page = walk::open_json(source.into(), &Context::new().instructions(instructions));
        assert_eq!(page.is_ok(), is_valid, "{source:?}");
        if let (Ok(page), Ok(expected)) = (&page, &expected) {
            assert_same(walk::root(page), expected, page);
        }
        page.err()
    };
    let mut faults: Vec<_> = Instructions::available().into_iter().map(fault).collect();
    faults.dedup();
    assert_eq!(faults.len(), 1, "{source:?}");
    faults.remove(0)
}
