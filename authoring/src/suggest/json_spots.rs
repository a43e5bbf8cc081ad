//! Finds a value in JSON-LD, and in other scripts that hold JSON.

use scrapec::Context;
use scrapec::runtime::json::{self, Json};
use scrapec::runtime::{TextKind, decode};

use super::names::{Quality, is_plain, quality};
use super::spots::{Finder, Part};
use super::tree::{Element, Id};

const MAX_DEPTH: usize = 10;
/// One site gives its articles any of these types.
const ARTICLES: [&str; 3] = ["Article", "NewsArticle", "BlogPosting"];

/// The way to a JSON value.
#[derive(Clone, Default)]
struct Way {
    /// Of the JSON-LD object that it starts from.
    types: Option<String>,
    path: Vec<String>,
    cost: f32,
}

pub fn find(finder: &mut Finder<'_>, id: Id, script: &Element, code: &str) {
    let kind = script.attribute("type").unwrap_or_default().to_ascii_lowercase();
    if kind.contains("ld+json") {
        let start = code.find(['{', '[']).unwrap_or(0);
        in_graph(finder, id, &json::read(code[start..].into(), &Context::new()), 0);
    } else if kind.contains("json") {
        walk(finder, id, &json::read(code.into(), &Context::new()), Way { cost: 5.0, ..Way::default() });
    }
}

/// Visits the objects that `jsonld()` can find.
fn in_graph(finder: &mut Finder<'_>, script: Id, value: &Json<'_>, depth: usize) {
    if depth == MAX_DEPTH || !json::exists(value) {
        return;
    }
    for inner in json::elements(value).chain([json::member(value, "@graph")]) {
        in_graph(finder, script, &inner, depth + 1);
    }
    let Some(declared) = json::items(&json::member(value, "@type")).next() else { return };
    let declared = json::string(&declared);
    let name = declared.rsplit(['/', ':']).next().unwrap_or_default();
    let cost = match name {
        "BreadcrumbList" | "ItemList" | "ImageObject" | "WebSite" => 5.0,
        "WebPage" | "Organization" | "Person" => 2.0,
        _ => -1.5,
    };
    let types = if ARTICLES.contains(&name) { ARTICLES.join(", ") } else { name.to_owned() };
    if is_plain(name) {
        *finder.types.entry(types.clone()).or_default() += 1;
        walk(finder, script, value, Way { types: Some(types), path: Vec::new(), cost });
    }
}

fn walk(finder: &mut Finder<'_>, script: Id, value: &Json<'_>, way: Way) {
    if way.path.len() > MAX_DEPTH {
        return;
    }
    let further = |part: String, cost: f32| {
        let mut way = Way { cost: way.cost + cost, ..way.clone() };
        way.path.push(part);
        way
    };
    for (index, item) in json::elements(value).enumerate() {
        walk(finder, script, &item, further(index.to_string(), if index == 0 { 1.5 } else { 6.0 }));
    }
    let mut is_object = false;
    for (key, member) in json::members(value) {
        is_object = true;
        if is_plain(key.trim_start_matches('@')) {
            let cost = if quality(&key) == Quality::Generated { 8.0 } else { 0.3 };
            walk(finder, script, &member, further(key.into_owned(), cost));
        }
    }
    let Some(key) = way.path.last().filter(|_| !is_object && !json::is_array(value)) else { return };
    let text = json::string(value);
    // The number 12.50 is read as 12.5, so the next page's price could lose a digit.
    let rounding = if !json::is_string(value) && text.contains('.') { 7.0 } else { 0.0 };
    let cost = way.cost
        + rounding
        + finder.topic.cost_of(key)
        + if finder.topic.is_named_by(key) { 0.0 } else { 1.5 };
    let path = way.path.join(".");
    let decoded = decode(&text, TextKind::Attribute);
    let part = match way.types {
        Some(types) => Part::LinkedData { types, path },
        None => Part::Json { path, is_markup: decoded != text },
    };
    finder.offer(script, part, &decoded, cost);
}
