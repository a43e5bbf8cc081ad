//! Finds children. Lists of candidates hold every child that matches, and may hold others.

use std::ops::Range;

use super::lookups::{self, By, Index, NARROW};
use super::relatives::Children;
use super::{as_str, fingerprint, has_key};
use crate::json::strict::Tokens;
use crate::{Datum, Node, Page};

/// Exactly the children whose index is in `from..to`, in document order or backwards.
#[inline]
pub fn children<'p, 'a>(
    parent: Node,
    from: i64,
    to: i64,
    backwards: bool,
    page: &'p Page<'a>,
) -> impl Iterator<Item = Node> + use<'p, 'a> {
    Candidates::at(parent, positions(from, to), backwards, page)
}

/// Those of the [`children`] that may have this key.
#[inline]
pub fn children_keyed<'p, 'a>(
    parent: Node,
    key: &Datum<'_>,
    from: i64,
    to: i64,
    backwards: bool,
    page: &'p Page<'a>,
) -> impl Iterator<Item = Node> + use<'p, 'a> {
    let is_array = page.json.as_ref().is_some_and(|tokens| tokens.is_array(parent));
    match key {
        &Datum::Int(index) if is_array => {
            Candidates::at(parent, positions(from.max(index), to.min(index.saturating_add(1))), false, page)
        }
        Datum::Text(key) if !is_array => Candidates::by(
            parent,
            &By::Key,
            || Some(fingerprint::of_text(key)),
            positions(from, to),
            backwards,
            page,
        ),
        _ => Candidates::at(parent, 0..0, false, page),
    }
}

/// Those of the [`children`] whose [`property`](super::property) `name` may equal `value`. An integer
/// may equal a float, and in markup a number may equal its text. Null or a list rules out no child.
#[inline]
pub fn children_having<'p, 'a>(
    parent: Node,
    name: &str,
    value: &Datum<'_>,
    from: i64,
    to: i64,
    backwards: bool,
    page: &'p Page<'a>,
) -> impl Iterator<Item = Node> + use<'p, 'a> {
    let fingerprint = || fingerprint::of_value(value, page.json.is_none());
    Candidates::by(parent, &By::Property(name.into()), fingerprint, positions(from, to), backwards, page)
}

/// The child at `index`. A negative index has none.
#[inline]
pub fn child(parent: Node, index: i64, page: &Page<'_>) -> Option<Node> {
    children(parent, index, index.saturating_add(1), false, page).next()
}

/// The last child with this key.
#[inline]
pub fn member(parent: Node, key: &Datum<'_>, page: &Page<'_>) -> Option<Node> {
    match (&page.json, as_str(key)) {
        (Some(tokens), Some(name)) => member_named(parent, name, tokens, page),
        _ => children_keyed(parent, key, 0, i64::MAX, true, page).find(|&child| has_key(child, key, page)),
    }
}

/// It learns that an object is wide by looping, so that a narrow one is passed only once.
pub(super) fn member_named(parent: Node, name: &str, tokens: &Tokens, page: &Page<'_>) -> Option<Node> {
    if !tokens.is_object(parent) {
        return None;
    }
    let (mut next, mut found, mut passed) = (tokens.first_child(parent), None, 0);
    while let Some(member) = next {
        if passed == NARROW
            && let Some((index, part)) =
                lookups::find(parent, &By::Key, || Some(fingerprint::of_text(name)), 0..usize::MAX, page)
        {
            return index[part]
                .iter()
                .map(|listed| listed.child)
                .rfind(|&member| tokens.has_key(member, name, page));
        }
        if tokens.has_key(member, name, page) {
            found = Some(member);
        }
        (next, passed) = (tokens.next_sibling(member), passed + 1);
    }
    found
}

#[inline]
fn positions(from: i64, to: i64) -> Range<usize> {
    let clamped = |index: i64| index.clamp(0, u32::MAX.into()) as usize;
    if from < to { clamped(from)..clamped(to) } else { 0..0 }
}

enum Candidates<'p, 'a> {
    Forwards(std::iter::Take<Children<'p, 'a>>),
    /// Taken from the end.
    Backwards(crate::Nodes),
    Indexed {
        index: Index,
        part: Range<usize>,
        backwards: bool,
    },
}

impl<'p, 'a> Candidates<'p, 'a> {
    #[inline]
    fn at(parent: Node, positions: Range<usize>, backwards: bool, page: &'p Page<'a>) -> Self {
        let first_wanted = if backwards { positions.end } else { positions.start };
        if first_wanted > NARROW
            && let Some((index, part)) =
                lookups::find(parent, &By::Position, || Some(0), positions.clone(), page)
        {
            return Candidates::Indexed { index, part, backwards };
        }
        let mut children = Children::of(parent, page);
        if let Some(previous) = positions.start.checked_sub(1) {
            children.nth(previous);
        }
        let wanted = children.take(positions.len());
        if backwards { Candidates::Backwards(wanted.collect()) } else { Candidates::Forwards(wanted) }
    }

    #[inline]
    fn by(
        parent: Node,
        by: &By<'_>,
        fingerprint: impl FnOnce() -> Option<u64>,
        positions: Range<usize>,
        backwards: bool,
        page: &'p Page<'a>,
    ) -> Self {
        if positions.len() > NARROW
            && let Some((index, part)) = lookups::find(parent, by, fingerprint, positions.clone(), page)
        {
            return Candidates::Indexed { index, part, backwards };
        }
        Candidates::at(parent, positions, backwards, page)
    }
}

impl Iterator for Candidates<'_, '_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        match self {
            Candidates::Forwards(children) => children.next(),
            Candidates::Backwards(children) => children.pop(),
            Candidates::Indexed { index, part, backwards } => {
                Some(index[if *backwards { part.next_back() } else { part.next() }?].child)
            }
        }
    }
}
