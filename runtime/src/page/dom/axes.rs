//! XPath's axes, each in its own order: the reverse axes give the nearest node first.

use std::iter::{once, successors};

use super::{contains, content_end, is_seam, last_entry, parents};
use crate::budget::{self, paid};
use crate::html::tape::EntryKind;
use crate::{Node, Page};

/// The element or document that holds a node. An attribute's parent is its element.
#[inline]
pub fn parent(node: Node, page: &Page<'_>) -> Option<Node> {
    Some(Node::at(match node.part {
        Node::ITSELF if node.entry == 0 => return None,
        Node::ITSELF => parents(page)[node.entry as usize],
        Node::TEXT => parents(page)[node.entry as usize + 1],
        _ => node.entry,
    }))
}

/// From the parent to the document.
#[inline]
pub fn ancestors(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    ancestors_or_self(node, page).skip(1)
}

/// From the node to the document.
#[inline]
pub fn ancestors_or_self(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    paid(successors(Some(node), move |&node| parent(node, page)))
}

/// The nodes directly inside a node.
#[inline]
pub fn children(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    let first = if content_end(node, page) > node.entry { sibling_after(node.entry, page) } else { None };
    paid(successors(first, move |&child| next_sibling(child, page)))
}

/// All nodes inside a node, but no attributes.
#[inline]
pub fn descendants(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    nodes_between(Node::text_after(node.entry), content_end(node, page), page)
}

/// The node, then its descendants.
#[inline]
pub fn descendants_or_self(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    once(node).chain(descendants(node, page))
}

/// The later children of a node's parent.
#[inline]
pub fn following_siblings(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    paid(successors(next_sibling(node, page), move |&sibling| next_sibling(sibling, page)))
}

/// The earlier children of a node's parent.
#[inline]
pub fn preceding_siblings(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    paid(successors(previous_sibling(node, page), move |&sibling| previous_sibling(sibling, page)))
}

/// All that starts after a node ends, but no attributes.
#[inline]
pub fn following(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    let last = last_entry(node, page);
    let from = if node.part == Node::TEXT { Node::at(last + 1) } else { Node::text_after(last) };
    nodes_between(from, page.tape.len() - 1, page)
}

/// All that ends before a node starts, but no attributes.
#[inline]
pub fn preceding(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    let mut place = if node.is_attribute() { Node::at(node.entry) } else { node };
    let earlier = std::iter::from_fn(move || {
        while place > Node::text_after(0) && budget::take(1) {
            place = step_back(place, page);
            if is_node(place, page) {
                return Some(place);
            }
        }
        None
    });
    earlier.filter(move |&earlier| !contains(earlier, node, page))
}

/// The nodes from a place to just before the entry at `end`. A place is an entry or the text after it.
#[inline]
fn nodes_between(mut place: Node, end: u32, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    std::iter::from_fn(move || {
        while place.entry < end && budget::take(1) {
            let (found, next) = if place.part == Node::TEXT {
                let (text, next) = text_from(place.entry, page);
                (text, Node::at(next))
            } else {
                (Some(place).filter(|&place| is_node(place, page)), Node::text_after(place.entry))
            };
            place = next;
            if found.is_some() {
                return found;
            }
        }
        None
    })
}

#[inline]
fn next_sibling(node: Node, page: &Page<'_>) -> Option<Node> {
    let last = last_entry(node, page);
    match node.part {
        Node::TEXT => Some(Node::at(last + 1)).filter(|&next| is_node(next, page)),
        Node::ITSELF if node.entry > 0 => sibling_after(last, page),
        _ => None,
    }
}

/// The node that comes directly after an entry, unless an end comes first.
#[inline]
fn sibling_after(entry: u32, page: &Page<'_>) -> Option<Node> {
    let (text, next) = text_from(entry, page);
    text.or(Some(Node::at(next)).filter(|&next| is_node(next, page)))
}

#[inline]
fn previous_sibling(node: Node, page: &Page<'_>) -> Option<Node> {
    if node.is_attribute() || node == Node::at(0) {
        return None;
    }
    let mut place = step_back(node, page);
    if place.part == Node::TEXT {
        return Some(place);
    }
    let entry = &page.tape[place.entry];
    if entry.kind == EntryKind::Close {
        place.entry = parents(page)[place.entry as usize];
    } else if content_end(place, page) > place.entry {
        return None;
    }
    Some(place)
}

/// The text node, or else the entry that is no seam, just before a text node or such an entry.
#[inline]
fn step_back(place: Node, page: &Page<'_>) -> Node {
    let is_text = place.part == Node::TEXT;
    let mut entry = place.entry - u32::from(!is_text);
    while is_seam(page.tape[entry].kind) {
        entry -= 1;
    }
    budget::take((place.entry - entry) as usize / 2);
    if is_text { Node::at(entry) } else { text_from(entry, page).0.unwrap_or(Node::at(entry)) }
}

/// The text node that follows an entry, if any, and the next entry that is no seam.
#[inline]
fn text_from(entry: u32, page: &Page<'_>) -> (Option<Node>, u32) {
    let last = last_entry(Node::text_after(entry), page);
    budget::take((last - entry) as usize);
    let has_text = |&index: &u32| {
        let before = &page.tape[index];
        let text = &page.source.as_bytes()[before.end as usize..page.tape[index + 1].start as usize];
        text.iter().any(|&byte| byte != 0 || !before.text.drops_nuls())
    };
    ((entry..last + 1).find(has_text).map(Node::text_after), last + 1)
}

#[inline(always)]
fn is_node(place: Node, page: &Page<'_>) -> bool {
    use EntryKind::*;
    place.part == Node::TEXT || matches!(page.tape[place.entry].kind, Open | Comment | Instruction | Doctype)
}
