//! The operations on dynamic values. Inputs and expected results are written as JSON.

mod calendar;
mod fields;
mod request;
mod values;

use scrapec_runtime::{Backtracking, Context, Datum};
use serde_json::Value;

fn parse(json: &str) -> Datum<'static> {
    fn convert(value: Value) -> Datum<'static> {
        match value {
            Value::Null => Datum::Null,
            Value::Bool(value) => value.into(),
            Value::Number(number) => number.as_i64().map_or(number.as_f64().into(), Datum::Int),
            Value::String(text) => text.into(),
            Value::Array(items) => Datum::List(items.into_iter().map(convert).collect()),
            Value::Object(members) => Datum::Object(
                members.into_iter().map(|(name, value)| (name.into(), convert(value))).collect(),
            ),
        }
    }
    convert(serde_json::from_str(json).unwrap())
}

/// Checks what `operation` makes of each item of the list `inputs`.
#[track_caller]
fn check<R: Into<Datum<'static>>>(
    inputs: &str,
    mut operation: impl FnMut(Datum<'static>) -> R,
    expected: &str,
) {
    let results: Vec<Datum> =
        parse(inputs).as_list().unwrap().iter().map(|input| operation(input.clone()).into()).collect();
    assert_eq!(serde_json::to_value(results).unwrap(), serde_json::from_str::<Value>(expected).unwrap());
}

fn regex(source: &str) -> Backtracking {
    Backtracking::new(source, source).unwrap()
}

/// A Wednesday.
fn context() -> Context {
    Context::new().now("2024-03-13T10:00:00Z".parse().unwrap())
}
