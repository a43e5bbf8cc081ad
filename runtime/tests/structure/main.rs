//! Tables, pairs, microdata and images, and copies of a page that lack some elements.

#[path = "../checks/mod.rs"]
mod checks;
mod images;
mod microdata;
mod pairs;
mod removal;
mod table;

use scrapec_runtime::json::{self, Json};
use scrapec_runtime::{
    Context, Document, Error, Limit, Limits, Node, Page, Reading, TreeRule, dom, extraction,
};

fn open<'a>(html: impl Into<Document<'a>>) -> Page<'a> {
    Page::open(html.into(), Reading { tree: TreeRule::Browser, ..Reading::default() }, &Context::new())
        .unwrap()
}

/// The elements with one of `names`, which have spaces between them. With none, the document.
fn select(names: &str, page: &Page<'_>) -> Vec<Node> {
    let root = dom::document(page);
    let is_named = |&element: &Node| names.split(' ').any(|name| name == dom::markup_name(element, page));
    if names.is_empty() {
        vec![root]
    } else {
        dom::descendant_elements(root, page).filter(is_named).collect()
    }
}

/// With single quotes for double ones, which spares the tests their escapes.
fn spelled(value: &Json<'_>) -> String {
    let spelling = json::spelling(value).unwrap_or("null".into());
    serde_json::from_str::<serde::de::IgnoredAny>(&spelling).unwrap();
    spelling.replace('"', "'")
}

/// Reads a page with a quarter of the default steps, so that running out of them takes less long.
fn metered<T>(html: &str, read: impl FnOnce(&Page<'_>) -> T) -> Result<T, Error> {
    let limits = Limits::new().with(Limit::StepsPerByte, Limit::StepsPerByte.current() / 4);
    limits.apply(|| {
        extraction::run(html.into(), None, 1, &mut Context::new(), |document, _| Ok(read(&open(document))))
    })
}

fn numbered(count: usize, markup: impl Fn(usize) -> String) -> String {
    (0..count).map(markup).collect()
}
