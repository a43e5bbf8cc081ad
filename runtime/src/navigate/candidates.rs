//! The elements that a scan has to test.

use super::elements_named;
use crate::page::index::{Constraint, Indexed};
use crate::{Name, NameSet, Node, Page};

/// As [`elements_named`], but in a set it passes over elements that `constraints` rule out.
#[inline]
pub fn candidates<'p>(
    root: Node,
    names: &'p NameSet,
    constraints: &[Constraint],
    page: &'p Page<'_>,
) -> impl Iterator<Item = (Node, Name)> {
    let mut indexed = Indexed::under(root, constraints, page);
    let mut all = elements_named(root, names, page);
    std::iter::from_fn(move || match &mut indexed {
        None => all.next(),
        Some(indexed) => indexed.next(names, page),
    })
}

/// As [`candidates`], without their names.
#[inline]
pub fn elements_among<'p>(
    root: Node,
    (names, constraints): (&'p NameSet, &[Constraint]),
    page: &'p Page<'_>,
) -> impl Iterator<Item = Node> {
    candidates(root, names, constraints, page).map(|(element, _)| element)
}
