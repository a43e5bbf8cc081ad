//! XPath's axes from many nodes at once. The walks from neighbours overlap, and taking each in full
//! would be quadratic. A node comes once, in no set order unless that is said.

use std::collections::HashSet;

use super::{in_document_order, is_doctype, nodes_inside};
use crate::{Node, Nodes, Page, dom};

macro_rules! walks_that_merge {
    ($($name:ident = $axis:ident;)*) => {$(
        #[doc = concat!("What [`dom::", stringify!($axis), "`] gives for any of `nodes`.")]
        pub fn $name(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
            until_seen(nodes.into_iter(), move |node| dom::$axis(node, page))
        }
    )*};
}

walks_that_merge! {
    all_ancestors = ancestors;
    all_ancestors_or_self = ancestors_or_self;
    all_following_siblings = following_siblings;
    all_preceding_siblings = preceding_siblings;
}

/// Two walks along `axis` must go on together once they have met.
fn until_seen<Walk: Iterator<Item = Node>>(
    mut starts: impl Iterator<Item = Node>,
    axis: impl Fn(Node) -> Walk,
) -> impl Iterator<Item = Node> {
    let (mut seen, mut walk) = (HashSet::new(), None::<Walk>);
    std::iter::from_fn(move || {
        loop {
            match walk.as_mut().and_then(Iterator::next) {
                Some(node) if seen.insert(node) => return Some(node),
                _ => walk = Some(axis(starts.next()?)),
            }
        }
    })
}

/// What follows any of `nodes`, which is what follows the first to end.
pub fn all_following(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    let first_to_end =
        nodes.into_iter().min_by_key(|&node| (dom::last_entry(node, page), node.part == Node::TEXT));
    first_to_end.into_iter().flat_map(|node| dom::following(node, page))
}

/// What precedes any of `nodes`, which is what precedes the last.
pub fn all_preceding(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    nodes.into_iter().max().into_iter().flat_map(|last| dom::preceding(last, page))
}

/// `nodes` and all inside them but the doctype. Both are in document order.
pub fn all_descendants_or_self(
    nodes: impl IntoIterator<Item = Node>,
    page: &Page<'_>,
) -> impl Iterator<Item = Node> {
    let nodes: Nodes = nodes.into_iter().collect();
    let inside = nodes_inside(nodes.clone(), page).filter(|&node| !is_doctype(node, page));
    in_document_order(inside.chain(nodes))
}
