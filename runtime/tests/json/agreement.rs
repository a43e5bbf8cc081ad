//! Every set of instructions against the others, a byte loop and serde_json.

use scrapec_runtime::json::{self, Json, string};
use scrapec_runtime::{Context, Instructions};
use serde_json::Value;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn text(&mut self, most_pieces: usize) -> String {
        let pieces: Vec<_> =
            "\"|\"|\\|\\\\\\|{|[|{|[|}|]|,|:|\n  |\0|a|é|🌿|-1.50|true|n|\\ud83c|\"a\":|                 "
                .split('|')
                .collect();
        (0..self.below(most_pieces)).map(|_| pieces[self.below(pieces.len())]).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 5 } else { 9 }) {
            0 => [Value::Null, true.into(), false.into()][self.below(3)].clone(),
            1 => (self.below(1 << 30) as i64 - 1000).into(),
            2 => (self.below(1 << 30) as f64 / 1000.0).into(),
            3 | 4 => self.text(40).into(),
            5 | 6 => (0..self.below(6)).map(|_| self.value(depth - 1)).collect(),
            _ => (0..self.below(6)).map(|_| (self.text(5), self.value(depth - 1))).collect(),
        }
    }
}

fn contexts() -> impl Iterator<Item = Context> {
    Instructions::available().into_iter().map(|instructions| Context::new().instructions(instructions))
}

fn assert_same(found: &Json<'_>, expected: &Value) {
    match expected {
        Value::Null => assert!(json::exists(found) && string(found).is_empty()),
        Value::String(text) => assert!(json::is_string(found) && string(found) == *text, "{found:?}"),
        Value::Number(number) if number.is_f64() => {
            assert_eq!(string(found), number.as_f64().unwrap().to_string())
        }
        _ => assert_eq!(serde_json::from_str::<Value>(&string(found)).unwrap(), *expected),
    }
    if let Value::Array(list) = expected {
        assert_eq!(json::elements(found).count(), list.len());
        json::elements(found).zip(list).for_each(|(found, expected)| assert_same(&found, expected));
    } else if let Value::Object(map) = expected {
        assert_eq!(json::members(found).count(), map.len());
        json::members(found).for_each(|(key, _)| assert_same(&json::member(found, &key), &map[&*key]));
    }
}

fn assert_document_agrees(text: &str) {
    let expected = serde_json::from_str(text).unwrap();
    contexts().for_each(|context| assert_same(&json::read(text.into(), &context), &expected));
}

#[test]
fn valid_documents_agree_with_serde_json() {
    let mut random = Random(1);
    for _ in 0..400 {
        let value = random.value(4);
        assert_document_agrees(&format!("{value}"));
        assert_document_agrees(&format!("{value:#}"));
    }
}

#[test]
#[ignore = "needs SCRAPEC_CORPUS"]
fn real_documents_agree_with_serde_json() {
    for path in crate::corpus("json") {
        assert_document_agrees(&std::fs::read_to_string(path).unwrap());
    }
}

/// The container that starts `text`, by a byte loop.
fn container(text: &str) -> &str {
    let (mut depth, mut in_string, mut bytes) = (0, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => _ = bytes.next(),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') if depth == 1 => return &text[..=at],
            (false, b']' | b'}') => depth -= 1,
            _ => {}
        }
    }
    text
}

fn everything(text: &str, context: &Context) -> Vec<String> {
    let root = json::read(text.into(), context);
    let typed = json::typed_object(text.into(), "a", context);
    let made = [json::reverse, json::flatten, json::keys, json::values, json::length].map(|make| make(&root));
    let values =
        json::items(&root).chain(made).chain([json::member(&root, "a"), json::item(&root, -1), typed]);
    let keys = json::members(&root).map(|(key, _)| key);
    values.map(|value| string(&value)).chain(keys).map(String::from).collect()
}

#[test]
fn every_path_reads_arbitrary_text_alike_and_stays_inside_the_value() {
    let mut random = Random(2);
    for _ in 0..5000 {
        let text = ["[", "{"][random.below(2)].to_owned() + &random.text(200);
        let expected = everything(container(&text), &Context::new().instructions(Instructions::PORTABLE));
        for context in contexts() {
            let root = json::read(text.as_str().into(), &context);
            assert_eq!(string(&root), container(&text));
            assert_eq!(everything(&text, &context), expected, "{text:?}");
            assert_eq!(json::items(&json::reverse(&root)).count(), json::items(&root).count(), "{text:?}");
        }
    }
}
