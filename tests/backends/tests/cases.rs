//! Each case of `tests/cases`, as a test of its own.

use std::sync::Arc;

use base64::prelude::*;
use libtest_mimic::{Arguments, Trial};
use scrapec::{Context, Datum, Error, FetchError, Fetcher, Response};
use scrapec_backend_tests::cases::{self, Case, SITE};
use scrapec_backend_tests::{Pattern, streams};
use serde_json::Value;

/// The cases whose input breaks an assumption, so that a stream of their records ends in an error.
const ILL_FORMED: &[&str] = &["graphquery/html/html-foster-parenting-changes-order"];

struct Site(Value);

impl Fetcher for Site {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let page = &self.0[url.strip_prefix(SITE).ok_or(FetchError::new(url, "not the case's site"))?];
        Ok(Response {
            url: url.to_owned(),
            status: page.as_u64().unwrap_or(if page.is_string() { 200 } else { 404 }) as u16,
            content_type: Some("text/html; charset=utf-8".into()),
            body: page.as_str().unwrap_or_default().into(),
        })
    }
}

/// Streams the input cut at every byte, at each byte alone, and at seeded places.
fn check_cuts(id: &str, pattern: &Pattern, input: &[u8], context: &Context) {
    let mut ways = streams::cuts(input.len(), 4, &mut fastrand::Rng::with_seed(input.len() as u64));
    ways.extend((1..input.len()).step_by(1 + input.len() / 1000).map(|at| vec![at]));
    let errors = pattern.streams().check(input, &ways, context);
    assert_eq!(
        !errors.is_empty(),
        ILL_FORMED.contains(&id),
        "{errors:?} on {:?}",
        String::from_utf8_lossy(input)
    );
}

/// The result, or the kind of error and its message.
fn outcome(Case { id, language, pattern, json, line, .. }: &Case) -> Result<Value, (&'static str, String)> {
    let pattern = Pattern::new(language, pattern).map_err(|error| ("mistake", error.to_string()))?;
    let input = match json["input_base64"].as_str() {
        Some(encoded) => BASE64_STANDARD.decode(encoded).unwrap(),
        None => json["input"].as_str().unwrap_or_default().into(),
    };
    let mut context = Context::new().fetcher(Arc::new(Site(json["site"].clone())));
    if let Some(url) = json["base_url"].as_str() {
        context = context.base_url(url);
    }
    if let Some(now) = json["now"].as_str() {
        context = context.now(now.parse().unwrap());
    }
    let case: Datum<'_> = serde_json::from_str(line).unwrap();
    for (name, value) in case.get("vars").and_then(Datum::as_object).unwrap_or_default() {
        context = context.var(name.as_ref(), value.clone());
    }
    let is_request = json["command"] == "url";
    if !is_request {
        check_cuts(id, &pattern, &input, &context);
    }
    match if is_request { pattern.request(&context) } else { pattern.extract((&input).into(), &context) } {
        Ok(result) => Ok(serde_json::from_str(&result).unwrap()),
        Err(Error::NoMatch { .. }) => Ok(Value::Null),
        Err(error) => Err(("failure", error.to_string())),
    }
}

/// JSON has one kind of number, so `14.0` is `14`.
fn plain_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(plain_numbers).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(key, value)| (key, plain_numbers(value))).collect()
        }
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap().to_string().parse().unwrap(),
        other => other,
    }
}

fn check(case: &Case) {
    let Some(wanted) = case.json["error"].as_str() else {
        return assert_eq!(outcome(case).map(plain_numbers), Ok(plain_numbers(case.json["expect"].clone())));
    };
    let (kind, message) = outcome(case).expect_err("the case wants an error");
    assert!(wanted == kind || wanted == "either", "wanted a {wanted}: {message}");
    assert!(
        kind != "mistake" || (message.contains("--> pattern:") && message.contains("help: ")),
        "{message}"
    );
    let mention = case.json["mentions"].as_str().unwrap_or_default();
    assert!(message.to_lowercase().contains(&mention.to_lowercase()), "no mention of {mention}: {message}");
}

fn main() {
    let trial = |case: Case| {
        Trial::test(case.id.clone(), move || {
            check(&case);
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), cases::all().into_iter().map(trial).collect()).exit();
}
