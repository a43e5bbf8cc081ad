//! A pattern gives a located mistake, or else a plan that can be explained, emitted and run, and
//! that neither the passes nor a stream change the result of.

use std::sync::Arc;

use fastrand::Rng;
use scrapec_compiler::emit::{self, Target};
use scrapec_compiler::{Error, Language, explain, schema};
use scrapec_runtime::{Context, FetchError, Fetcher, Response};

use crate::passes::{self, Plans};
use crate::streams::{self, Subject};

/// Answers from memory.
struct Site;

impl Fetcher for Site {
    fn fetch(&self, url: &str) -> Result<Response, FetchError> {
        let status = if url.len().is_multiple_of(5) { 404 } else { 200 };
        let body = "<h1>1</h1><a href=next>two</a>".into();
        Ok(Response { url: url.to_owned(), status, content_type: None, body })
    }
}

pub fn context() -> Context {
    let now = "2024-03-13T10:00:00Z".parse().unwrap();
    let context = Context::new().base_url("http://site.test/a/b").fetcher(Arc::new(Site)).now(now);
    let numbers = ["offset", "start", "end", "count", "cnt-offset"].into_iter().zip(1_i64..);
    numbers.fold(context, |context, (name, number)| context.var(name, number)).skip_functions(true)
}

pub fn check_mistake(error: &Error) {
    assert!(error.to_string().contains("--> pattern:"), "{error}");
}

pub fn check(input: &[u8], language: Language) {
    let (text, document) = crate::divide(input);
    let plans = match Plans::new(&text, language) {
        Ok(plans) => plans,
        Err(error) => return check_mistake(&error),
    };
    let (plan, context, mut rng) = (&plans.plan, context(), crate::rng_for(input));
    _ = plans.interpret(document.into(), &context);
    for other in plan.values.iter().map(|(_, value)| value).chain(plan.outline.as_deref()) {
        _ = passes::interpret(other, document.into(), &context);
    }
    _ = scrapec_interpreter::page_request(plan, &mut context.clone());
    // These take ten times as long as all of the above.
    match rng.u8(..6) {
        0 => _ = emit::pretty(emit::items(plan, &Target::public(emit::type_name("pattern")))),
        1 => _ = (explain(plan), schema::of(plan)),
        2 => check_stream(&Subject { text: &text, plan, compiled: None }, document, &mut rng),
        _ => {}
    }
}

pub fn check_stream(subject: &Subject<'_>, document: &[u8], rng: &mut Rng) {
    // Early exit assumes that a document which starts as UTF-8 goes on so.
    if str::from_utf8(document).is_ok() {
        subject.check(document, &streams::cuts(document.len(), 1, rng)[2..], &context());
    }
}
