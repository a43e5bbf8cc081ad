//! Selectors, paths and regexes that depend on the page. Generated code calls these too. One that
//! is not valid selects nothing.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::thread::LocalKey;

use scrapec_compiler::argument::{self, Argument};
use scrapec_compiler::with_stack_for;
use scrapec_runtime::budget;
use scrapec_runtime::json::Json;
use scrapec_runtime::{Context, Node, Page, Regex, Text};

use crate::slots::FromValue;
use crate::value::Value;
use crate::{Machine, SharedPage};

/// The same argument tends to come again for each item of a list, and on each page of a site.
type Cache<T> = RefCell<HashMap<String, T>>;
type Plans = LocalKey<Cache<Option<Rc<Argument>>>>;
const CACHE_ENTRIES: usize = 32;
const STEPS_PER_WEIGHT: usize = 8;

thread_local! {
    static REGEXES: Cache<Regex> = Cache::default();
    static SELECTORS: Cache<Option<Rc<Argument>>> = Cache::default();
    static INCLUSIVE_SELECTORS: Cache<Option<Rc<Argument>>> = Cache::default();
    static XPATHS: Cache<Option<Rc<Argument>>> = Cache::default();
    static JSON_PATHS: Cache<Option<Rc<Argument>>> = Cache::default();
}

fn cached<T: Clone>(cache: &'static LocalKey<Cache<T>>, text: &str, make: impl FnOnce(&str) -> T) -> T {
    cache.with_borrow_mut(|cache| {
        if let Some(known) = cache.get(text) {
            return known.clone();
        }
        if cache.len() == CACHE_ENTRIES {
            cache.clear();
        }
        cache.entry(text.to_owned()).or_insert(make(text)).clone()
    })
}

fn planned(cache: &'static Plans, text: &str, plan: fn(&str) -> Option<Argument>) -> Option<Rc<Argument>> {
    if budget::have_run_out() { None } else { cached(cache, text, |text| plan(text).map(Rc::new)) }
}

/// The page decides how large the argument is, so each step of a large one counts as many.
fn run<'r>(argument: &'r Argument, input: Value<'r>, page: Value<'r>) -> Value<'r> {
    let plan = &argument.plan;
    with_stack_for(plan.stack_levels, || {
        budget::weighted(STEPS_PER_WEIGHT * plan.weight.saturating_sub(2) + 1, || {
            evaluate(argument, input, page)
        })
    })
}

fn evaluate<'r>(argument: &'r Argument, input: Value<'r>, page: Value<'r>) -> Value<'r> {
    let mut context = Context::new();
    let mut machine = Machine::new(&argument.plan, &mut context);
    (machine.values[argument.input.0], machine.values[argument.page.0]) = (input, page);
    let outcome = machine.block(&argument.plan.steps);
    debug_assert!(outcome.is_ok(), "an argument's plan has no step that can fail");
    machine.get(&argument.plan.result)
}

/// What `keep` makes of each item that a plan finds from `nodes`.
fn found<T>(
    argument: Option<Rc<Argument>>,
    nodes: impl IntoIterator<Item = Node>,
    page: &Page<'_>,
    keep: fn(Value<'_>) -> T,
) -> std::vec::IntoIter<T> {
    let nodes = Value::List(nodes.into_iter().map(Value::Node).collect());
    let items =
        match argument.as_ref().map(|argument| run(argument, nodes, Value::Page(SharedPage::Lent(page)))) {
            Some(Value::List(items)) => items.into_iter().map(keep).collect(),
            _ => Vec::new(),
        };
    items.into_iter()
}

fn node(value: Value<'_>) -> Node {
    Node::from_value(value)
}

/// The elements inside `roots`, and perhaps among them, that match a CSS selector.
pub fn css(
    selector: &str,
    roots: impl IntoIterator<Item = Node>,
    includes_roots: bool,
    page: &Page<'_>,
) -> std::vec::IntoIter<Node> {
    let argument = match includes_roots {
        true => planned(&INCLUSIVE_SELECTORS, selector, |selector| argument::css(selector, true)),
        false => planned(&SELECTORS, selector, |selector| argument::css(selector, false)),
    };
    found(argument, roots, page, node)
}

/// What an XPath expression gives for each of `contexts`, if that is nodes.
pub fn xpath_nodes(
    path: &str,
    contexts: impl IntoIterator<Item = Node>,
    page: &Page<'_>,
) -> std::vec::IntoIter<Node> {
    let argument = planned(&XPATHS, path, argument::xpath).filter(|argument| !argument.gives_text());
    found(argument, contexts, page, node)
}

/// What an XPath expression gives for each of `contexts`, if that is not nodes.
pub fn xpath_texts<'a>(
    path: &str,
    contexts: impl IntoIterator<Item = Node>,
    page: &Page<'a>,
) -> std::vec::IntoIter<Text<'a>> {
    let argument = planned(&XPATHS, path, argument::xpath).filter(|argument| argument.gives_text());
    found(argument, contexts, page, |text| Text::Owned(Text::from_value(text).into_owned()))
}

/// The value at a JSON path.
pub fn json_path<'a>(path: &str, value: &Json<'a>) -> Json<'a> {
    let Some(argument) = planned(&JSON_PATHS, path, argument::json_path) else { return Json::MISSING };
    Json::from_value(run(&argument, Value::Json(value.clone()), Value::Unset)).detached()
}

/// A regex in Go's syntax.
pub fn regex(source: &str) -> Regex {
    if budget::have_run_out() {
        return Regex::default();
    }
    cached(&REGEXES, source, |source| {
        budget::spend(steps_to_compile(source));
        argument::regex(source)
    })
}

/// The engine copies what a count repeats, and a Unicode class is large.
fn steps_to_compile(source: &str) -> i64 {
    let counts = source.split(['{', ',', '}']).filter_map(|count| count.parse::<u16>().ok());
    let has_class = source.contains(r"\p") || source.contains(r"\P");
    counts.map(i64::from).sum::<i64>() * if has_class { 10_000 } else { 10 }
}
