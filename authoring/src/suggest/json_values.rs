//! Lists the values in JSON-LD, and in other scripts that hold JSON.

use std::collections::HashMap;

use scrapec::Context;
use scrapec::runtime::json::{self, Json};
use scrapec::runtime::{TextKind, decode};

use super::names::{Keywords, Quality, is_plain, quality};
use super::occurrence::Part;

const MAX_DEPTH: usize = 10;
/// One site gives its articles any of these types.
const ARTICLES: [&str; 3] = ["Article", "NewsArticle", "BlogPosting"];

/// The path to a JSON value.
#[derive(Clone, Default)]
struct JsonPath {
    /// Of the JSON-LD object that it starts from.
    types: Option<String>,
    path: Vec<String>,
    cost: f32,
}

/// Lists the values of one page's scripts.
pub struct JsonValues<'t, 'p> {
    keywords: &'t Keywords,
    /// Whether the digits that a number is written with matter.
    is_spelled: bool,
    /// How many JSON-LD objects have had each type.
    pub types: HashMap<String, usize>,
    found: Vec<(Part<'p>, String, f32)>,
}

impl<'t, 'p> JsonValues<'t, 'p> {
    pub fn new(keywords: &'t Keywords, is_spelled: bool) -> Self {
        JsonValues { keywords, is_spelled, types: HashMap::new(), found: Vec::new() }
    }

    /// Each string and number in a script whose `type` is `kind`: how to read it, its text, and the cost.
    pub fn of_script(&mut self, code: &str, kind: &str) -> Vec<(Part<'p>, String, f32)> {
        let kind = kind.to_ascii_lowercase();
        if kind.contains("ld+json") {
            let start = code.find(['{', '[']).unwrap_or(0);
            self.in_graph(&json::read(code[start..].into(), &Context::new()), 0);
        } else if kind.contains("json") {
            self.walk(
                &json::read(code.into(), &Context::new()),
                JsonPath { cost: 5.0, ..JsonPath::default() },
            );
        }
        std::mem::take(&mut self.found)
    }

    /// Visits the objects that `jsonld()` can find.
    fn in_graph(&mut self, value: &Json<'_>, depth: usize) {
        if depth == MAX_DEPTH || !json::exists(value) {
            return;
        }
        for inner in json::elements(value).chain([json::member(value, "@graph")]) {
            self.in_graph(&inner, depth + 1);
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
            *self.types.entry(types.clone()).or_default() += 1;
            self.walk(value, JsonPath { types: Some(types), path: Vec::new(), cost });
        }
    }

    fn walk(&mut self, value: &Json<'_>, at: JsonPath) {
        if at.path.len() > MAX_DEPTH {
            return;
        }
        let further = |part: String, cost: f32| {
            let mut at = JsonPath { cost: at.cost + cost, ..at.clone() };
            at.path.push(part);
            at
        };
        for (index, item) in json::elements(value).enumerate() {
            self.walk(&item, further(index.to_string(), if index == 0 { 1.5 } else { 6.0 }));
        }
        let mut is_object = false;
        for (key, member) in json::members(value) {
            is_object = true;
            if is_plain(key.trim_start_matches('@')) {
                let cost = if quality(&key) == Quality::Generated { 8.0 } else { 0.3 };
                self.walk(&member, further(key.into_owned(), cost));
            }
        }
        let Some(key) = at.path.last().filter(|_| !is_object && !json::is_array(value)) else { return };
        let text = json::string(value);
        // The number 12.50 is read as 12.5, so the next page's price could lose a digit.
        let rounding =
            if self.is_spelled && !json::is_string(value) && text.contains('.') { 7.0 } else { 0.0 };
        let cost = at.cost
            + rounding
            + self.keywords.cost_of(key)
            + if self.keywords.is_named_by(key) { 0.0 } else { 1.5 };
        let path = at.path.join(".");
        let decoded = decode(&text, TextKind::Attribute);
        let part = match at.types {
            Some(types) => Part::LinkedData { types, path },
            None => Part::Json { path, is_markup: decoded != text },
        };
        self.found.push((part, decoded.into_owned(), cost));
    }
}
