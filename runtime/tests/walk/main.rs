//! The trees of JSON and markup that `walk` steps through.

mod agreement;
#[path = "../checks/mod.rs"]
mod checks;
mod json;
mod lookups;
mod markup;

use checks::json_strict::{children, text};
use scrapec_runtime::navigate::walk;
use scrapec_runtime::{Context, Datum, Node, Page};

fn json(text: &str) -> Page<'_> {
    walk::open_json(text.into(), &Context::new()).unwrap()
}

fn markup(text: &str) -> Page<'_> {
    walk::open_markup(text.into(), &Datum::Null, &Context::new()).unwrap()
}

fn texts<'a>(items: &[&'a str]) -> Datum<'a> {
    Datum::List(items.iter().copied().map(text).collect())
}

fn child(parent: Node, index: i64, page: &Page<'_>) -> Option<Node> {
    walk::children(parent, index, index.saturating_add(1), false, page).next()
}

fn at(indexes: &[i64], page: &Page<'_>) -> Node {
    indexes.iter().fold(walk::root(page), |node, &index| child(node, index, page).unwrap())
}
