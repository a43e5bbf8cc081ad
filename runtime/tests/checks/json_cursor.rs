//! The lenient cursor on every set of instructions, against its own walk and serde_json.

use std::collections::BTreeMap;

use scrapec_runtime::json::{self, Json, string};
use scrapec_runtime::{Context, Instructions};
use serde_json::Value;

fn contexts() -> impl Iterator<Item = Context> {
    Instructions::available().into_iter().map(|instructions| Context::new().instructions(instructions))
}

/// A search for each key of a wide object would take quadratic time.
fn sample<I: ExactSizeIterator>(keys: I) -> impl Iterator<Item = I::Item> {
    let step = keys.len() / 32 + 1;
    keys.step_by(step)
}

fn assert_same(found: &Json<'_>, expected: &Value) {
    match expected {
        Value::Null => assert!(json::exists(found) && string(found).is_empty()),
        Value::String(text) => assert!(json::is_string(found) && string(found) == *text, "{found:?}"),
        Value::Number(number) if number.is_f64() => {
            // By default serde_json may be out in the last place.
            let (found, number) = (string(found), number.as_f64().unwrap());
            let value: f64 = found.parse().unwrap();
            assert!((value - number).abs() <= number.abs() * 1e-15 + f64::MIN_POSITIVE, "{found}");
            assert!(found == value.to_string() || !found.contains(['.', 'e', 'E']), "{found}");
        }
        _ => assert_eq!(serde_json::from_str::<Value>(&string(found)).unwrap(), *expected),
    }
    assert_items_resume(found);
    if let Value::Array(list) = expected {
        assert_eq!(json::elements(found).count(), list.len());
        json::elements(found).zip(list).for_each(|(found, expected)| assert_same(&found, expected));
    } else if let Value::Object(map) = expected {
        assert_members_by_key(found);
        // Of members with one key, serde_json keeps the last and a search finds the first.
        let members = Vec::from_iter(json::members(found));
        let last = BTreeMap::from_iter(members.iter().map(|(key, value)| (key, value)));
        assert_eq!(last.len(), map.len());
        last.iter().for_each(|(&key, value)| assert_same(value, &map[&**key]));
        for key in sample(last.into_keys()) {
            let first = members.iter().find(|(other, _)| other == key).unwrap();
            assert_eq!(json::spelling(&json::member(found, key)), json::spelling(&first.1));
        }
    }
}

/// A valid document has the values that serde_json finds in it.
pub fn check_valid(text: &str) {
    let expected = serde_json::from_str(text).unwrap();
    contexts().for_each(|context| assert_same(&json::read(text.into(), &context), &expected));
}

/// The container that starts `text`. A comment after its bracket has it walked, and not skipped.
fn container<'t>(text: &'t str, context: &Context) -> &'t str {
    const COMMENT: &str = "/**/";
    let commented = [&text[..1], COMMENT, &text[1..]].concat();
    &text[..string(&json::read(commented.into(), context)).len() - COMMENT.len()]
}

/// A loop over items goes on from where a pass over one of them stopped, and finds the same items.
fn assert_items_resume(parent: &Json<'_>) {
    let expected = Vec::from_iter(json::items(parent).map(|item| item.written().1));
    for key in ["a", "b", ""] {
        let read = json::items(parent).map(|item| {
            json::members_by_key(&item, |other| (other == key.as_bytes()).then_some(0), &mut [Json::MISSING]);
            item.written().1
        });
        assert_eq!(Vec::from_iter(read), expected, "{key:?} in {parent:?}");
    }
}

/// One pass for several keys finds what a search for each does.
fn assert_members_by_key(object: &Json<'_>) {
    let mut keys = Vec::from_iter(json::members(object).map(|(key, _)| key).chain(["a".into()]));
    keys.sort();
    keys.dedup();
    for keys in [&keys[..], &keys[..keys.len() / 2], &keys[keys.len() / 2..]] {
        let mut found = vec![Json::MISSING; keys.len()];
        json::members_by_key(object, |key| keys.iter().position(|one| one.as_bytes() == key), &mut found);
        for (key, found) in sample(keys.iter().zip(&found)) {
            let expected = json::member(object, key);
            assert_eq!(found.written(), expected.written(), "{key:?} in {object:?}");
            assert_eq!(string(found), string(&expected), "{key:?} in {object:?}");
        }
    }
}

fn everything(text: &str, context: &Context) -> Vec<String> {
    let root = json::read(text.into(), context);
    assert_items_resume(&root);
    json::items(&root).chain([root.clone()]).for_each(|value| assert_members_by_key(&value));
    let made = [json::reverse, json::flatten, json::keys, json::values, json::length].map(|make| make(&root));
    let values = json::items(&root).chain(made).chain([json::member(&root, "a"), json::item(&root, -1)]);
    let keys = json::members(&root).map(|(key, _)| key);
    values.map(|value| string(&value)).chain(keys).map(String::from).collect()
}

/// Any text is read alike on every path, and nothing is read past the end of a container.
pub fn check_any(text: &str) {
    let is_container = text.starts_with(['[', '{']);
    let portable = Context::new().instructions(Instructions::PORTABLE);
    let value = if is_container { container(text, &portable) } else { text };
    let expected = everything(value, &portable);
    // This one does read on, as a script may hold one object after another.
    let typed = |context: &Context| {
        let found = json::linked_object([text.into()], "a", &json::linked_graph([text.into()], context));
        [&found, &json::member(&found, "a")].into_iter().for_each(assert_members_by_key);
        [string(&found), string(&json::member(&found, "a"))]
    };
    for context in contexts() {
        let root = json::read(text.into(), &context);
        assert!(!is_container || string(&root) == value, "{text:?}");
        assert_eq!(everything(text, &context), expected, "{text:?}");
        assert_eq!(typed(&context), typed(&portable), "{text:?}");
        assert_eq!(json::items(&json::reverse(&root)).count(), json::items(&root).count(), "{text:?}");
    }
}
