//! A document as a walk sees it, for people who write paths.

use super::relatives::Children;
use super::{as_str, key, root, tail, value};
use crate::case::folded;
use crate::value::filter::trim;
use crate::{Datum, Node, Page, dom};

/// Deeper lines state their depth, so that the outline stays in proportion to the document.
const DEEPEST_INDENT: usize = 40;

/// One line for each node, indented by its depth: its index, then its key and value, or its tag,
/// attributes, text and tail. Control characters are escaped.
pub fn outline(page: &Page<'_>) -> String {
    let mut outline = describe(root(page), page) + "\n";
    let mut open = vec![Children::of(root(page), page).enumerate()];
    while let Some(siblings) = open.last_mut() {
        let Some((index, node)) = siblings.next() else {
            open.pop();
            continue;
        };
        let depth = open.len();
        outline.extend(std::iter::repeat_n("  ", depth.min(DEEPEST_INDENT)));
        if depth > DEEPEST_INDENT {
            outline += &format!("(depth {depth}) ");
        }
        outline += &format!("[{index}] {}\n", describe(node, page));
        open.push(Children::of(node, page).enumerate());
    }
    outline
}

fn describe(node: Node, page: &Page<'_>) -> String {
    let key = key(node, page);
    if let Some(tokens) = &page.json {
        let value = match value(node, page) {
            _ if tokens.is_array(node) => "list".into(),
            _ if tokens.is_object(node) => "object".into(),
            Datum::Text(text) => format!("{text:?}"),
            Datum::Int(number) => number.to_string(),
            Datum::Float(number) => format!("{number:?}"),
            Datum::Bool(truth) => truth.to_string(),
            _ => "null".into(),
        };
        // An item's key is its index.
        return as_str(&key).map(|key| format!("{key:?}: ")).unwrap_or_default() + &value;
    }
    let mut line = format!("<{}", as_str(&key).unwrap_or_default().escape_debug());
    for attribute in dom::attributes(node, page) {
        let name = folded(&dom::markup_name(attribute, page));
        line += &format!(" {}={:?}", name.escape_debug(), trim(dom::text(attribute, page)));
    }
    line.push('>');
    for (label, text) in [("text", value(node, page)), ("tail", tail(node, page))] {
        if let Some(text) = as_str(&text).filter(|text| !text.is_empty()) {
            line += &format!(" {label} {text:?}");
        }
    }
    line
}
