//! The axes that selectors use, over elements only. They never look at text.

use std::iter::successors;

use super::{content_end, parent, parents};
use crate::budget;
use crate::html::tables::LONG;
use crate::html::tape::EntryKind;
use crate::{Name, Node, Page};

/// The elements inside a node with their names, in document order.
#[inline]
pub fn named_descendants(node: Node, page: &Page<'_>) -> impl Iterator<Item = (Node, Name)> + Clone {
    let first = node.entry + 1;
    let entries = &page.tape.entries[first as usize..content_end(node, page).max(first) as usize];
    let indexed = entries.iter().enumerate().filter(|(_, entry)| entry.kind == EntryKind::Open);
    indexed.map(move |(index, entry)| (Node::at(first + index as u32), entry.name))
}

/// The elements inside a node, in document order.
#[inline]
pub fn descendant_elements(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    named_descendants(node, page).map(|(element, _)| element)
}

/// The elements directly inside a node.
#[inline]
pub fn child_elements(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    let first = if content_end(node, page) > node.entry { element_after(node.entry, page) } else { None };
    successors(first, move |&child| element_after(page.tape[child.entry].close, page))
}

/// A node's parent, unless that is the document.
#[inline]
pub fn parent_element(node: Node, page: &Page<'_>) -> Option<Node> {
    parent(node, page).filter(|parent| parent.entry > 0)
}

/// The elements around a node, nearest first.
#[inline]
pub fn ancestor_elements(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    successors(parent_element(node, page), move |&element| parent_element(element, page))
}

/// The nearest later sibling that is an element.
#[inline]
pub fn next_element_sibling(node: Node, page: &Page<'_>) -> Option<Node> {
    if node.is_attribute() { None } else { element_after(content_end(node, page), page) }
}

/// The nearest earlier sibling that is an element.
#[inline]
pub fn previous_element_sibling(node: Node, page: &Page<'_>) -> Option<Node> {
    if node.is_attribute() {
        return None;
    }
    let earlier = &page.tape.entries[..node.entry as usize + usize::from(node.part == Node::TEXT)];
    let index = earlier.iter().rposition(|entry| is_tag(entry.kind))?;
    pay_if_long(earlier.len() - index);
    match earlier[index].kind {
        EntryKind::Close => Some(Node::at(parents(page)[index])),
        _ => (earlier[index].close as usize == index).then_some(Node::at(index as u32)),
    }
}

/// The first element after an entry, unless an end comes first.
#[inline]
fn element_after(entry: u32, page: &Page<'_>) -> Option<Node> {
    let later = &page.tape.entries[entry as usize + 1..];
    let skipped = later.iter().position(|entry| is_tag(entry.kind))?;
    pay_if_long(skipped);
    (later[skipped].kind == EntryKind::Open).then_some(Node::at(entry + 1 + skipped as u32))
}

#[inline(always)]
fn pay_if_long(passed: usize) {
    if passed > LONG {
        budget::take_search(passed);
    }
}

#[inline(always)]
fn is_tag(kind: EntryKind) -> bool {
    matches!(kind, EntryKind::Open | EntryKind::Close)
}
