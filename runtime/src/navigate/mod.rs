//! Tests of nodes, and sets of them, on a complete tape.

mod candidates;
mod containing;
mod css;
mod memo;
mod named_relatives;
mod relatives;
pub mod search;
mod sets;
mod shared_axes;
pub mod walk;

pub use candidates::{candidates, elements_among};
pub use containing::{text_contains, text_holds};
pub use css::{has_class, has_language, is_caseless_attribute, is_html, is_in_quirks_mode, is_scope};
pub use memo::Memo;
pub use named_relatives::{count_named, farthest_named, nearest_named};
pub use relatives::{
    any_ancestor, any_child, any_descendant, any_earlier_sibling, any_later_sibling, fits_series,
    later_siblings, position, position_among, position_among_from_end, position_from_end, type_position,
    type_position_from_end,
};
pub use sets::{
    child_elements, children_within, count, elements_inside, elements_named, in_document_order,
    namesakes_inside, nodes_inside, outermost, reversed, with_ids,
};
pub use shared_axes::{
    all_ancestors, all_ancestors_or_self, all_descendants_or_self, all_following, all_following_siblings,
    all_preceding, all_preceding_siblings,
};

use crate::dom::{self, Kind};
pub use crate::html::tables::ElementAxis;
use crate::{Node, Page};

/// Whether a node is an element.
#[inline]
pub fn is_element(node: Node, page: &Page<'_>) -> bool {
    dom::kind(node, page) == Kind::Element
}

/// Whether a node is text.
#[inline]
pub fn is_text(node: Node, page: &Page<'_>) -> bool {
    dom::kind(node, page) == Kind::Text
}

/// Whether a node is a comment.
#[inline]
pub fn is_comment(node: Node, page: &Page<'_>) -> bool {
    dom::kind(node, page) == Kind::Comment
}

/// Whether a node is a processing instruction.
#[inline]
pub fn is_instruction(node: Node, page: &Page<'_>) -> bool {
    dom::kind(node, page) == Kind::Instruction
}

/// Whether a node is the doctype.
#[inline]
pub fn is_doctype(node: Node, page: &Page<'_>) -> bool {
    dom::kind(node, page) == Kind::Doctype
}
