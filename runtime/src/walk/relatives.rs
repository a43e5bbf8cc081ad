//! Steps from a node to its neighbours.

use super::lookups::{self, NARROW};
use crate::{Node, Page, dom};

/// The whole JSON value, or the node whose children are the top-level elements.
#[inline]
pub fn root(_page: &Page<'_>) -> Node {
    Node::at(0)
}

/// The node that holds this one. The root has none.
#[inline(always)]
pub fn parent(node: Node, page: &Page<'_>) -> Option<Node> {
    match &page.json {
        Some(tokens) => tokens.parent(node),
        None => dom::parent(node, page),
    }
}

/// A node's place among its parent's children, from 0. The root's is 0.
pub fn index(node: Node, page: &Page<'_>) -> i64 {
    let Some(parent) = parent(node, page) else { return 0 };
    let is_far = (node.entry - parent.entry) as usize > NARROW;
    is_far
        .then(|| lookups::position(node, parent, page))
        .flatten()
        .unwrap_or_else(|| Children::of(parent, page).take_while(|&child| child != node).count()) as i64
}

/// All children of a node, in order.
#[derive(Clone)]
pub(super) struct Children<'p, 'a> {
    next: Option<Node>,
    pub page: &'p Page<'a>,
}

impl<'p, 'a> Children<'p, 'a> {
    #[inline(always)]
    pub fn of(parent: Node, page: &'p Page<'a>) -> Self {
        let next = match &page.json {
            Some(tokens) => tokens.first_child(parent),
            None => dom::child_elements(parent, page).next(),
        };
        Children { next, page }
    }

    #[inline(always)]
    pub fn none(page: &'p Page<'a>) -> Self {
        Children { next: None, page }
    }
}

impl Iterator for Children<'_, '_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let child = self.next?;
        self.next = match &self.page.json {
            Some(tokens) => tokens.next_sibling(child),
            None => dom::next_element_sibling(child, self.page),
        };
        Some(child)
    }
}

/// The last token or tape entry of a node.
#[inline(always)]
pub(super) fn last_entry(node: Node, page: &Page<'_>) -> u32 {
    match &page.json {
        Some(tokens) => tokens.last(node.entry),
        None => dom::content_end(node, page),
    }
}

/// A node's parent, or the root itself.
#[inline(always)]
pub fn parent_or_self(node: Node, page: &Page<'_>) -> Node {
    parent(node, page).unwrap_or(node)
}
