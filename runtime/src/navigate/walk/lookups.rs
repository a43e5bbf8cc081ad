//! Indexes of the children of wide parents, built once a question keeps coming back.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use super::relatives::{Children, last_entry};
use super::{as_str, fingerprint, key, property, root};
pub(super) use crate::page::lookups::By;
use crate::page::lookups::{Chain, Index, Lookups, Parent, Question};
use crate::{Node, Page};

/// Up to this many children, a loop is about as fast as an index.
pub(super) const NARROW: usize = 64;
/// A child's position is mostly asked of each child in turn, so their list pays off for fewer of them.
pub(super) const FEW: usize = 8;
/// Building an index costs about as much as this many loops.
const LOOPS_BEFORE_INDEX: u32 = 8;

/// False if a node has too few entries inside it to be wide.
#[inline(always)]
pub(super) fn may_be_wide(parent: Node, page: &Page<'_>) -> bool {
    (last_entry(parent, page) - parent.entry) as usize > NARROW
}

/// What is remembered of a node, if there is anything or it `is_wide`.
#[inline(always)]
fn remembered<'p>(parent: Node, is_wide: impl Fn() -> bool, page: &'p Page<'_>) -> Option<&'p Parent> {
    let known = page.lookups.get().and_then(|lookups| {
        lookups.parents[parent.entry as usize / NARROW]
            .find_or_add(|known| known.entry == parent.entry, || None)
    });
    known.or_else(|| is_wide().then(|| remember(parent, page))?)
}

#[inline(never)]
fn has_more_children(parent: Node, count: usize, page: &Page<'_>) -> bool {
    Children::of(parent, page).pass(count + 1) > count
}

#[cold]
fn remember<'p>(parent: Node, page: &'p Page<'_>) -> Option<&'p Parent> {
    let lookups = page.lookups.get_or_init(|| {
        let count = last_entry(root(page), page) as usize / NARROW + 1;
        Box::new(Lookups { parents: (0..count).map(|_| Chain(OnceCell::new())).collect() })
    });
    let new = || Parent {
        entry: parent.entry,
        children: OnceCell::new(),
        last_position: Cell::new(0),
        questions: Chain(OnceCell::new()),
    };
    let near = &lookups.parents[parent.entry as usize / NARROW];
    near.find_or_add(|known| known.entry == parent.entry, || Some(new()))
}

impl Parent {
    #[inline]
    fn children(&self, itself: Node, page: &Page<'_>) -> &[Node] {
        self.children.get_or_init(|| Children::of(itself, page).collect())
    }
}

/// All children of a parent, if they are remembered or too many stand before the `first_wanted`.
pub(super) fn children<'p>(parent: Node, first_wanted: usize, page: &'p Page<'_>) -> Option<&'p [Node]> {
    let is_wide = || first_wanted > NARROW && has_more_children(parent, NARROW, page);
    Some(remembered(parent, is_wide, page)?.children(parent, page))
}

/// The index of a child of a wide parent.
pub(super) fn position(child: Node, parent: Node, page: &Page<'_>) -> Option<usize> {
    let known = remembered(parent, || has_more_children(parent, 2 * FEW, page), page)?;
    let (children, last) = (known.children(parent, page), known.last_position.get());
    let near = [last + 1, last].into_iter().find(|&position| children.get(position) == Some(&child));
    near.or_else(|| children.binary_search(&child).ok())
        .inspect(|&position| known.last_position.set(position))
}

/// The children at `positions` that have this fingerprint. `None` while a loop is the cheaper way.
#[inline(always)]
pub(super) fn find<'p>(
    parent: Node,
    by: By<&str>,
    fingerprint: impl Fn() -> Option<u64>,
    positions: Range<usize>,
    page: &'p Page<'_>,
) -> Option<&'p [Node]> {
    Some(index(parent, by, page)?.part(fingerprint()?, positions))
}

#[inline(never)]
fn index<'p>(parent: Node, by: By<&str>, page: &'p Page<'_>) -> Option<&'p Index> {
    let is_same = |question: &Question| match (&question.by, by) {
        (By::Property(asked), By::Property(name)) => asked.bytes().eq(name.bytes()),
        (asked, by) => *asked == By::Key && by == By::Key,
    };
    let question = remembered(parent, || has_more_children(parent, NARROW, page), page)?
        .questions
        .find_or_add(is_same, || {
            let by = if let By::Property(name) = by { By::Property(name.into()) } else { By::Key };
            Some(Question { by, times_asked: Cell::new(0), index: OnceCell::new() })
        })?;
    if question.times_asked.get() < LOOPS_BEFORE_INDEX {
        question.times_asked.update(|times| times + 1);
        return None;
    }
    Some(question.index.get_or_init(|| Index::build(parent, by, page)))
}

/// Which of `count` equal shares a fingerprint is in.
#[inline]
fn share(fingerprint: u64, count: usize) -> usize {
    ((u128::from(fingerprint) * count as u128) >> u64::BITS) as usize
}

impl Index {
    #[cold]
    fn build(parent: Node, by: By<&str>, page: &Page<'_>) -> Index {
        let listed = Children::of(parent, page).zip(0..).filter_map(|(child, position)| {
            let fingerprint = match by {
                By::Key => fingerprint::of_text(as_str(&key(child, page))?),
                By::Property(name) => {
                    fingerprint::of_value(&property(child, name, page)?, page.json.is_none())?
                }
            };
            Some(((fingerprint, position), child))
        });
        let mut listed: Vec<_> = listed.collect();
        listed.sort_unstable_by_key(|&(key, _)| key);
        let (keys, children): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let (count, mut starts) = (keys.len() + 1, Vec::new());
        for (place, &(fingerprint, _)) in (0..).zip(&keys) {
            starts.resize(share(fingerprint, count) + 1, place);
        }
        starts.resize(count + 1, keys.len() as u32);
        Index { children: children.into(), keys: keys.into(), starts: starts.into() }
    }

    #[inline]
    fn part(&self, fingerprint: u64, positions: Range<usize>) -> &[Node] {
        let share = share(fingerprint, self.starts.len() - 1);
        let near = self.starts[share] as usize..self.starts[share + 1] as usize;
        // Most shares hold one child or none.
        if let [(only, position)] = self.keys[near.clone()] {
            let is_wanted = only == fingerprint && positions.contains(&(position as usize));
            return &self.children[near][..usize::from(is_wanted)];
        }
        let place =
            |position| self.keys[near.clone()].partition_point(|&key| key < (fingerprint, position as u32));
        &self.children[near.clone()][place(positions.start)..place(positions.end)]
    }
}
