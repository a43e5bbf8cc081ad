//! Steps from a node to its neighbours.

use super::lookups::{self, NARROW};
use crate::html::tape::EntryKind;
use crate::{Node, Page, dom};

/// The whole JSON value, or the node whose children are the top-level elements.
#[inline(always)]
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
#[derive(Clone, Copy)]
pub(super) struct Children<'p, 'a> {
    /// The root, which is no one's child, once there are no more. An option would be kept in memory.
    next: Node,
    pub page: &'p Page<'a>,
}

impl<'p, 'a> Children<'p, 'a> {
    #[inline(always)]
    pub fn of(parent: Node, page: &'p Page<'a>) -> Self {
        let next = match &page.json {
            Some(tokens) => tokens.first_child(parent).unwrap_or(root(page)),
            None if dom::content_end(parent, page) == parent.entry => root(page),
            None => element_after(parent.entry, page, || first_element(parent, page)),
        };
        Children { next, page }
    }

    #[inline(always)]
    pub fn none(page: &'p Page<'a>) -> Self {
        Children { next: root(page), page }
    }

    /// Passes over up to `count` children, and says how many there were.
    #[inline(always)]
    pub fn pass(&mut self, count: usize) -> usize {
        let mut passed = 0;
        while passed < count && self.next().is_some() {
            passed += 1;
        }
        passed
    }
}

impl Iterator for Children<'_, '_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let Children { next: child, page } = *self;
        if child.entry == root(page).entry {
            return None;
        }
        self.next = match &page.json {
            Some(tokens) => tokens.next_sibling(child).unwrap_or(root(page)),
            None => element_after(page.tape[child.entry].close, page, || next_element(child, page)),
        };
        Some(child)
    }
}

/// A tag mostly follows at once. `search` is for when something else does.
#[inline(always)]
fn element_after(entry: u32, page: &Page<'_>, search: impl FnOnce() -> u32) -> Node {
    Node::at(match page.tape.entries.get(entry as usize + 1).map(|next| next.kind) {
        Some(EntryKind::Open) => entry + 1,
        Some(EntryKind::Close) | None => 0,
        _ => search(),
    })
}

fn first_element(parent: Node, page: &Page<'_>) -> u32 {
    dom::child_elements(parent, page).next().map_or(0, |first| first.entry)
}

fn next_element(sibling: Node, page: &Page<'_>) -> u32 {
    dom::next_element_sibling(sibling, page).map_or(0, |next| next.entry)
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
