//! Indexes of the children of wide parents, built once a question keeps coming back.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::relatives::{Children, is_wide, last_entry};
use super::{as_str, fingerprint, key, property, root};
use crate::{Node, Page, Text};

/// Up to this many children, a loop is about as fast as an index.
pub(super) const NARROW: usize = 64;
/// Building an index costs about as much as this many loops.
const LOOPS_BEFORE_INDEX: u32 = 8;

/// What children are looked up by.
#[derive(PartialEq)]
pub(super) enum By<'n> {
    Position,
    Key,
    Property(Text<'n>),
}

/// What a page remembers of the questions asked of it.
#[derive(Default)]
pub(crate) struct Lookups {
    /// By the parent's entry.
    questions: RefCell<BTreeMap<u32, Vec<Question>>>,
    /// By entry: one more than the node's index, or 0 until that is worked out.
    positions: RefCell<Vec<u32>>,
}

struct Question {
    by: By<'static>,
    times_asked: u32,
    index: Option<Index>,
}

/// Sorted. It is shared so that a walk can hold it while other indexes are built.
pub(super) type Index = Arc<[Listed]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listed {
    fingerprint: u64,
    position: u32,
    pub child: Node,
}

/// An index, and its part that has the children at `positions` with this fingerprint.
/// `None` while a loop is the cheaper way.
#[inline]
pub(super) fn find(
    parent: Node,
    by: &By<'_>,
    fingerprint: impl FnOnce() -> Option<u64>,
    positions: Range<usize>,
    page: &Page<'_>,
) -> Option<(Index, Range<usize>)> {
    // Only wide parents are on record, which saves counting their children again.
    let is_on_record =
        page.lookups.get().is_some_and(|lookups| lookups.questions.borrow().contains_key(&parent.entry));
    let index = (is_on_record || is_wide(parent, page)).then(|| index_if_due(parent, by, page))??;
    let fingerprint = fingerprint()?;
    let place = |position: usize| match by {
        By::Position => position.min(index.len()),
        _ => index.partition_point(|listed| {
            (listed.fingerprint, listed.position as usize) < (fingerprint, position)
        }),
    };
    let part = place(positions.start)..place(positions.end);
    Some((index, part))
}

fn index_if_due(parent: Node, by: &By<'_>, page: &Page<'_>) -> Option<Index> {
    let questions = &page.lookups.get_or_init(Box::default).questions;
    let place = {
        let mut questions = questions.borrow_mut();
        let asked = questions.entry(parent.entry).or_default();
        let place = asked.iter().position(|question| question.by == *by).unwrap_or_else(|| {
            let by = match by {
                By::Position => By::Position,
                By::Key => By::Key,
                By::Property(name) => By::Property(name.to_string().into()),
            };
            asked.push(Question { by, times_asked: 0, index: None });
            asked.len() - 1
        });
        let question = &mut asked[place];
        if question.times_asked < LOOPS_BEFORE_INDEX || question.index.is_some() {
            question.times_asked = question.times_asked.saturating_add(1);
            return question.index.clone();
        }
        place
    };
    // Building asks questions of the children, so nothing may be borrowed meanwhile.
    let index = build(parent, by, page);
    questions.borrow_mut().get_mut(&parent.entry)?[place].index = Some(index.clone());
    Some(index)
}

fn build(parent: Node, by: &By<'_>, page: &Page<'_>) -> Index {
    let listed = Children::of(parent, page).zip(0..).filter_map(|(child, position)| {
        let fingerprint = match by {
            By::Position => 0,
            By::Key => fingerprint::of_text(as_str(&key(child, page))?),
            By::Property(name) => fingerprint::of_value(&property(child, name, page)?, page.json.is_none())?,
        };
        Some(Listed { fingerprint, position, child })
    });
    let mut listed: Vec<_> = listed.collect();
    listed.sort_unstable();
    listed.into()
}

/// The index of a child of `parent`. `None` if it is so near the start that counting is cheaper.
pub(super) fn position(child: Node, parent: Node, page: &Page<'_>) -> Option<usize> {
    let known = |lookups: &Lookups| lookups.positions.borrow().get(child.entry as usize)?.checked_sub(1);
    if let Some(position) = page.lookups.get().and_then(|lookups| known(lookups)) {
        return Some(position as usize);
    }
    if (child.entry - parent.entry) as usize <= NARROW || !is_wide(parent, page) {
        return None;
    }
    let mut positions = page.lookups.get_or_init(Box::default).positions.borrow_mut();
    if positions.is_empty() {
        *positions = vec![0; last_entry(root(page), page) as usize + 1];
    }
    for (sibling, number) in Children::of(parent, page).zip(1..) {
        positions[sibling.entry as usize] = number;
    }
    Some(positions[child.entry as usize].checked_sub(1)? as usize)
}
