//! Reads a complete tape as a tree, for selectors and paths.
//!
//! The tape must be complete, as it always is under [`TreeRule::Browser`](crate::TreeRule::Browser), and a node
//! must come from the page that it is used with. A template's content counts as its children.

mod attributes;
mod axes;
mod elements;
mod foreign_case;
mod markup;
mod text;

use std::borrow::Cow;

pub use attributes::{
    FoundValue, attribute, attribute_value, attributes, attributes_by_name, found_value, has_attribute,
    may_mention,
};
pub(crate) use attributes::{class_that_may_hold, written_attribute};
pub use axes::{
    ancestors, ancestors_or_self, children, descendants, descendants_or_self, following, following_siblings,
    parent, preceding, preceding_siblings,
};
pub use elements::{
    ancestor_elements, child_elements, descendant_elements, named_descendants, next_element_sibling,
    parent_element, previous_element_sibling,
};
pub use markup::push_markup;
pub(crate) use markup::{Spelling, push_markup_as};
pub(crate) use text::text_between;
pub use text::{push_text, text, text_start};

use crate::case::same_name;
pub use crate::html::tape::Namespace;
use crate::html::tape::{Entry, EntryKind};
use crate::html::tokenizer::{Doctype, name_range};
use crate::{Name, Node, Page, TagName, TextKind, decode};

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The root.
    Document,
    /// An element.
    Element,
    /// An attribute of an element.
    Attribute,
    /// All the text between two other nodes or tags. It is never empty.
    Text,
    /// A comment.
    Comment,
    /// A processing instruction in XML.
    Instruction,
    /// The doctype.
    Doctype,
}

/// The root of a page.
#[inline]
pub fn document(page: &Page<'_>) -> Node {
    debug_assert!(page.tape.is_complete(), "the tape is not complete");
    Node::at(0)
}

/// What a node is.
#[inline]
pub fn kind(node: Node, page: &Page<'_>) -> Kind {
    match (node.part, page.tape[node.entry].kind) {
        (Node::ITSELF, EntryKind::Open) => Kind::Element,
        (Node::ITSELF, EntryKind::Comment) => Kind::Comment,
        (Node::ITSELF, EntryKind::Instruction) => Kind::Instruction,
        (Node::ITSELF, EntryKind::Doctype) => Kind::Doctype,
        (Node::ITSELF, _) => Kind::Document,
        (Node::TEXT, _) => Kind::Text,
        _ => Kind::Attribute,
    }
}

/// An element's name, and [`Name::NONE`] for any other node.
#[inline]
pub fn name(node: Node, page: &Page<'_>) -> Name {
    if node.part == Node::ITSELF { page.tape[node.entry].name } else { Name::NONE }
}

/// Whether a node is an element or attribute called `wanted`, in any case.
#[inline]
pub fn has_name(node: Node, wanted: TagName<'_>, page: &Page<'_>) -> bool {
    let is_spelled_so = || same_name(written_name(node, page).as_bytes(), wanted.spelling.as_bytes());
    if node.is_attribute() {
        return is_spelled_so();
    }
    name(node, page) == wanted.name && (wanted.name.is_known() || is_spelled_so())
}

/// The namespace of an element, or of an attribute's element. Anything else, XML too, counts as HTML.
#[inline]
pub fn namespace(node: Node, page: &Page<'_>) -> Namespace {
    let entry = &page.tape[node.entry];
    let has_tag = node.part != Node::TEXT && entry.kind == EntryKind::Open;
    if has_tag { page.tape[entry.close].namespace() } else { Namespace::Html }
}

/// The name of an element or attribute as markup has it: in lower case in HTML, adjusted in SVG and
/// as written in XML. An instruction gives its target, a doctype its name, and other nodes `""`.
pub fn markup_name<'p>(node: Node, page: &'p Page<'_>) -> Cow<'p, str> {
    let known = name(node, page).spelling();
    let name = match kind(node, page) {
        Kind::Element if !page.is_xml && !known.is_empty() => known,
        Kind::Element | Kind::Attribute => written_name(node, page),
        Kind::Instruction => text::instruction(node, page).0,
        Kind::Doctype if page.is_xml => written(node, page)
            .split([' ', '\t', '\r', '\n', '[', '>'])
            .filter(|word| !word.is_empty())
            .nth(1)
            .unwrap_or_default(),
        Kind::Doctype => {
            return doctype(node, page).and_then(|doctype| doctype.name).unwrap_or_default().into();
        }
        Kind::Document | Kind::Text | Kind::Comment => "",
    };
    if page.is_xml {
        name.into()
    } else if let Some(adjusted) = foreign_case::adjusted(name, namespace(node, page), node.is_attribute()) {
        adjusted.into()
    } else if name.bytes().any(|byte| byte == 0 || byte.is_ascii_uppercase()) {
        decode(name, TextKind::Raw).to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

/// What a doctype node says.
pub fn doctype(node: Node, page: &Page<'_>) -> Option<Doctype> {
    (kind(node, page) == Kind::Doctype).then(|| Doctype::parse(written(node, page)))
}

/// Whether `node` is inside `ancestor`, or is an attribute of it. No node contains itself.
#[inline]
pub fn contains(ancestor: Node, node: Node, page: &Page<'_>) -> bool {
    let is_own_attribute =
        ancestor.part == Node::ITSELF && node.entry == ancestor.entry && node.is_attribute();
    is_own_attribute || (ancestor < node && node.entry < content_end(ancestor, page))
}

/// The entry that ends an element or the document. For what has no content, the node's own.
#[inline(always)]
pub(crate) fn content_end(node: Node, page: &Page<'_>) -> u32 {
    let entry = &page.tape[node.entry];
    match (node.part, entry.kind) {
        (Node::ITSELF, EntryKind::Open) => entry.close,
        (Node::ITSELF, EntryKind::Document) => page.tape.len() - 1,
        _ => node.entry,
    }
}

/// The last entry of a node. For text, the entry before its last piece.
#[inline]
pub(crate) fn last_entry(node: Node, page: &Page<'_>) -> u32 {
    if node.part != Node::TEXT {
        return content_end(node, page);
    }
    let later = &page.tape.entries[node.entry as usize + 1..];
    node.entry + later.iter().take_while(|entry| is_seam(entry.kind)).count() as u32
}

/// Whether an entry is no part of the tree, so that the text on its two sides is one node.
#[inline(always)]
fn is_seam(kind: EntryKind) -> bool {
    matches!(kind, EntryKind::Other | EntryKind::Amendment | EntryKind::StrayTag)
}

/// The source of a comment, instruction or doctype.
fn written<'p>(node: Node, page: &'p Page<'_>) -> &'p str {
    let entry = &page.tape[node.entry];
    &page.source[entry.start as usize..entry.end as usize]
}

/// The source of the name of an attribute, or of an element that is not implied.
#[inline]
fn written_name<'p>(node: Node, page: &'p Page<'_>) -> &'p str {
    &page.source[match node.part {
        Node::ITSELF => name_range(page.source.as_bytes(), page.tape[node.entry].start as usize),
        _ => written_attribute(node, page).name,
    }]
}

/// For each entry, the element or document that is open just before it. So a `Close` has its `Open`.
#[inline]
pub(super) fn parents<'p>(page: &'p Page<'_>) -> &'p [u32] {
    page.parents.get_or_init(|| {
        // Only the depth is carried from one entry to the next, so the loop need not wait for memory.
        let (mut open, mut depth) = (vec![0; 64], 0);
        let parent = |(index, entry): (usize, &Entry)| {
            if depth + 2 > open.len() {
                open.resize(2 * open.len(), 0);
            }
            let parent = open[depth];
            open[depth + 1] = index as u32;
            let opens = (entry.kind == EntryKind::Open) & (entry.close != index as u32);
            depth = depth + usize::from(opens) - usize::from(entry.kind == EntryKind::Close);
            parent
        };
        page.tape.entries.iter().enumerate().map(parent).collect()
    })
}
