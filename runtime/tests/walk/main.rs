//! The trees of JSON and markup that `walk` steps through.

mod agreement;
mod json;
mod lookups;
mod markup;

use scrapec_runtime::{Context, Datum, Node, Page, walk};

fn json(text: &str) -> Page<'_> {
    walk::open_json(text.into(), &Context::new()).unwrap()
}

fn markup(text: &str) -> Page<'_> {
    walk::open_markup(text.into(), &Datum::Null, &Context::new()).unwrap()
}

fn text(text: &str) -> Datum<'_> {
    Datum::Text(text.into())
}

fn texts<'a>(items: &[&'a str]) -> Datum<'a> {
    Datum::List(items.iter().copied().map(text).collect())
}

fn children(parent: Node, page: &Page<'_>) -> Vec<Node> {
    walk::children(parent, 0, i64::MAX, false, page).collect()
}

fn at(indexes: &[i64], page: &Page<'_>) -> Node {
    indexes.iter().fold(walk::root(page), |node, &index| walk::child(node, index, page).unwrap())
}
