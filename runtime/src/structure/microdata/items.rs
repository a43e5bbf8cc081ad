//! Finds items and their properties, as the HTML standard defines them.

use std::iter::once;

use crate::navigate::{in_document_order, outermost};
use crate::{Name, Node, Page, Text, budget, dom};

/// Each element that a search meets has its tag read several times.
const STEPS_PER_ENTRY: usize = 4 * budget::NODE;

pub(super) fn is_item(element: Node, page: &Page<'_>) -> bool {
    dom::has_attribute(element, "itemscope", page)
}

/// The value of an attribute that lists words, or nothing if there is none.
pub(super) fn word_list<'a>(element: Node, attribute: &str, page: &Page<'a>) -> Text<'a> {
    budget::copied_text(dom::attribute_value(element, attribute, page).unwrap_or_default())
}

/// Of the items that are `wanted`, the first of those that are properties of the fewest others.
pub(super) fn shallowest(
    nodes: impl IntoIterator<Item = Node>,
    is_wanted: impl Fn(Node) -> bool,
    page: &Page<'_>,
) -> Option<Node> {
    let (mut found, mut least_depth) = (None, usize::MAX);
    for root in outermost(nodes, page) {
        let mut open: Vec<(Node, usize)> = Vec::new();
        for item in once(root).chain(inside(root, |_| true, page)).filter(|&node| is_item(node, page)) {
            while open.pop_if(|(outer, _)| !dom::contains(*outer, item, page)).is_some() {}
            let is_property = item != root && dom::has_attribute(item, "itemprop", page);
            let depth = if is_property { 1 + open.last().map_or(0, |&(_, depth)| depth) } else { 0 };
            if depth < least_depth && is_wanted(item) {
                (found, least_depth) = (Some(item), depth);
            }
            if least_depth == 0 {
                return found;
            }
            open.push((item, depth));
        }
    }
    found
}

/// The elements with an `itemprop` that are in `item` or in what its `itemref` names, but in no other item there.
pub(super) fn properties(item: Node, page: &Page<'_>) -> Vec<Node> {
    let own = |root| inside(root, |element| !is_item(element, page), page);
    let ids = word_list(item, "itemref", page);
    let named = in_document_order(ids.split_ascii_whitespace().filter_map(|id| page.element_by_id(id)));
    let lent = named
        .flat_map(|root| once(root).chain((!is_item(root, page)).then(|| own(root)).into_iter().flatten()));
    in_document_order(own(item).chain(lent).filter(|&element| dom::has_attribute(element, "itemprop", page)))
        .collect()
}

/// The elements inside `root`, less the content of those that it does not `enter`. That of a template is no
/// part of the document.
fn inside(root: Node, enters: impl Fn(Node) -> bool, page: &Page<'_>) -> impl Iterator<Item = Node> {
    let (mut passed, end) = (root.entry, dom::content_end(root, page));
    std::iter::from_fn(move || {
        while passed + 1 < end && budget::take(STEPS_PER_ENTRY) {
            passed += 1;
            let node = Node::at(passed);
            if dom::kind(node, page) == dom::Kind::Element {
                if dom::name(node, page) == Name::TEMPLATE || !enters(node) {
                    passed = dom::content_end(node, page);
                }
                return Some(node);
            }
        }
        None
    })
}
