//! Reads the data that markup lays out: tables, labelled values, microdata and responsive images.
//!
//! Each function takes nodes in document order, and reads those and all that is inside them. A node that lies
//! inside another is read once.

mod images;
mod microdata;
mod pairs;
mod table;
mod writer;

use std::iter::once;

pub use images::largest_images;
pub use microdata::microdata;
pub use pairs::pairs;
pub use table::table;

use crate::navigate::{child_elements, elements_named, outermost};
use crate::{Name, NameSet, Node, Page, dom};

/// The elements with one of the known `names` that are among `nodes` or inside them.
fn elements(
    nodes: impl IntoIterator<Item = Node>,
    names: &'static NameSet,
    page: &Page<'_>,
) -> impl Iterator<Item = Node> {
    outermost(nodes, page)
        .flat_map(move |root| once((root, dom::name(root, page))).chain(elements_named(root, names, page)))
        .filter_map(|(element, name)| (name.is_known() && names.contains(name)).then_some(element))
}

/// The cells of a table's row.
fn cells(row: Node, page: &Page<'_>) -> impl Iterator<Item = Node> {
    child_elements(row, page).filter(|&cell| matches!(dom::name(cell, page), Name::TD | Name::TH))
}
