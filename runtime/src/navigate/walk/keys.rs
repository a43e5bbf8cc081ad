//! What a node is called: its key in JSON, its tag in markup.

use std::ops::Range;

use super::{as_str, index, root};
use crate::case::{fold, folded};
use crate::html::tokenizer::name_range;
use crate::{Datum, Node, Page, dom};

fn root_key(page: &Page<'_>) -> &'static str {
    if page.json.is_some() { "ROOT" } else { "root" }
}

/// A member's name, an item's index, or an element's tag in lower case. The root has `ROOT` in JSON
/// and `root` in markup.
pub fn key<'a>(node: Node, page: &Page<'a>) -> Datum<'a> {
    Datum::Text(match &page.json {
        _ if node == root(page) => root_key(page).into(),
        Some(tokens) if tokens.is_member(node) => tokens.key(node, page),
        Some(_) => return Datum::Int(index(node, page)),
        None if dom::name(node, page).is_known() => dom::name(node, page).spelling().into(),
        None => {
            let written = written_tag(node, page);
            let tag = &page.source[written.clone()];
            if tag.chars().all(|c| fold(c) == c) { page.slice(written) } else { folded(tag).into() }
        }
    })
}

/// Whether a node's [`key`] is this one, by type.
#[inline]
pub fn has_key(node: Node, key: &Datum<'_>, page: &Page<'_>) -> bool {
    let is = |name: &str| as_str(key) == Some(name);
    match &page.json {
        _ if node == root(page) => is(root_key(page)),
        Some(tokens) if tokens.is_member(node) => {
            as_str(key).is_some_and(|key| tokens.has_key(node.entry, key, page.source.as_bytes(), page))
        }
        Some(_) => matches!(key, &Datum::Int(key) if key == index(node, page)),
        None if dom::name(node, page).is_known() => is(dom::name(node, page).spelling()),
        None => as_str(key).is_some_and(|key| {
            let tag = &page.source[written_tag(node, page)];
            tag.chars().map(fold).eq(key.chars()) && tag.is_ascii() == key.is_ascii()
        }),
    }
}

fn written_tag(element: Node, page: &Page<'_>) -> Range<usize> {
    name_range(page.source.as_bytes(), page.tape[element.entry].start as usize)
}
