//! Records while the bytes still arrive.

mod bad_input;
mod corpus;
mod documents;
mod early_exit;
mod reading;
mod shapes;
mod soup;
#[path = "../backends/src/streams.rs"]
mod subject;
mod ways_in;

use scrapec::compiler::{Language, Plan, Source, plan};
use scrapec::stream::{Feed, Flow, Visitor, Want};
use scrapec::{Context, Error, Input, interpreter};
use serde_json::Value;

/// Tells the language by how the pattern looks.
fn planned(text: &str) -> Plan {
    let language = match text {
        _ if text.contains('`') => Language::GraphQuery,
        _ if text.starts_with("{\"") => Language::DataDef,
        _ => Language::ScrapeMark,
    };
    plan(&Source::new("pattern", text, language)).unwrap()
}

fn context() -> Context {
    Context::new().base_url("https://site.test/a/b")
}

/// What a stream of a pattern's default list gave.
#[derive(Default)]
struct Outcome {
    list: usize,
    records: Vec<Value>,
    /// For each record, how many bytes had been fed when it came.
    arrivals: Vec<usize>,
    fed: usize,
    /// Of those after the first record.
    longest_window: usize,
    error: Option<Error>,
}

impl Visitor for Outcome {
    fn list<T: serde::Serialize>(&mut self, part: usize, items: &[T]) {
        if part == self.list {
            self.records.extend(items.iter().map(|item| serde_json::to_value(item).unwrap()));
            self.arrivals.resize(self.records.len(), self.fed);
        }
    }
}

fn stream(pattern: &str, bytes: &[u8], chunk: usize) -> Outcome {
    stream_with(pattern, bytes, chunk, |feed| feed)
}

fn stream_with(pattern: &str, bytes: &[u8], chunk: usize, set_up: fn(Feed<'_>) -> Feed<'_>) -> Outcome {
    let (plan, mut context) = (planned(pattern), context());
    let mut outcome = Outcome { list: plan.extent.list(None).unwrap(), ..Outcome::default() };
    let mut feed =
        set_up(Feed::new(&plan.extent, Want::Records { lists: vec![outcome.list], fields: false }));
    for chunk in bytes.chunks(chunk).map(Some).chain([None]) {
        outcome.fed += chunk.map_or(0, <[u8]>::len);
        let mut run = |window: Input<'_>, context: &mut Context, _| {
            let length = window.as_bytes().len();
            if !outcome.records.is_empty() {
                outcome.longest_window = outcome.longest_window.max(length);
            }
            interpreter::extract(&plan, window, context).map(|result| result.visit(&mut outcome))
        };
        let flow = match chunk {
            Some(chunk) => feed.feed(chunk, &mut context, &mut run),
            None => feed.finish(&mut context, &mut run).map(|()| Flow::Done),
        };
        if flow != Ok(Flow::More) {
            outcome.error = flow.err();
            break;
        }
    }
    outcome
}

/// The default list of the result for the whole document.
fn extracted(pattern: &str, bytes: &[u8]) -> Vec<Value> {
    let plan = planned(pattern);
    let mut outcome = Outcome { list: plan.extent.list(None).unwrap(), ..Outcome::default() };
    interpreter::extract(&plan, bytes.into(), &mut context()).unwrap().visit(&mut outcome);
    outcome.records
}
