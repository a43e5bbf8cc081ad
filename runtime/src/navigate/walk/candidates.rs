//! Finds children. Lists of candidates hold every child that matches, and may hold others.

use std::ops::Range;

use super::lookups::{self, By, FEW, NARROW, may_be_wide};
use super::relatives::Children;
use super::{as_str, fingerprint, has_key, root};
use crate::json::strict::Tokens;
use crate::{Datum, Node, Page, TagName, dom};

/// Exactly the children whose index is in `from..to`, in document order or backwards.
#[inline(always)]
pub fn children<'p, 'a>(
    parent: Node,
    from: i64,
    to: i64,
    backwards: bool,
    page: &'p Page<'a>,
) -> impl Iterator<Item = Node> + use<'p, 'a> {
    Candidates::at(parent, positions(from, to), backwards, page)
}

/// Exactly those of an element's [`children`] that have this name, which is in lower case.
#[inline(always)]
pub fn children_named<'p, 'a>(
    parent: Node,
    name: TagName<'p>,
    from: i64,
    to: i64,
    backwards: bool,
    page: &'p Page<'a>,
) -> impl Iterator<Item = Node> + use<'p, 'a> {
    let fingerprint = || Some(fingerprint::of_text(name.spelling));
    Named(Candidates::by(parent, By::Key, fingerprint, positions(from, to), backwards, page), name)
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
        &Datum::Int(index) if is_array => Candidates::at(
            parent,
            positions(from.max(index), to.min(index.saturating_add(1))),
            backwards,
            page,
        ),
        Datum::Text(key) if !is_array => {
            let fingerprint = || Some(fingerprint::of_text(key));
            Candidates::by(parent, By::Key, fingerprint, positions(from, to), backwards, page)
        }
        _ => Candidates::listed(&[], backwards, page),
    }
}

/// Those of the [`children`] whose [`property`](super::property) `name` may equal `value`. An integer
/// may equal a float, and in markup a number may equal its text. Null or a list rules out no child.
#[inline(always)]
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
    Candidates::by(parent, By::Property(name), fingerprint, positions(from, to), backwards, page)
}

/// The last child with this key.
#[inline(always)]
pub fn member(parent: Node, key: &Datum<'_>, page: &Page<'_>) -> Option<Node> {
    let found = match (&page.json, as_str(key)) {
        (Some(tokens), Some(name)) => {
            Node { entry: member_entry(parent, name, tokens, page), part: parent.entry }
        }
        _ => last_keyed(parent, key, page),
    };
    (found.entry != 0).then_some(found)
}

/// Finds the [`member`] for each of several text keys in one pass over a JSON object. `slot_of` gives the
/// place in `found` for a key that is wanted, and `found` starts with every place empty.
#[inline]
pub fn members_by_key(
    parent: Node,
    slot_of: impl Fn(&[u8]) -> Option<usize>,
    found: &mut [Option<Node>],
    page: &Page<'_>,
) {
    let Some(tokens) = &page.json else { return };
    let source = page.source.as_bytes();
    for entry in tokens.members(parent) {
        if let Some(slot) = tokens.slot_for(entry, &slot_of, source, page) {
            found[slot] = Some(Node { entry, part: parent.entry });
        }
    }
}

/// The root for none, since an option would come back through memory.
fn last_keyed(parent: Node, key: &Datum<'_>, page: &Page<'_>) -> Node {
    let mut candidates = children_keyed(parent, key, 0, i64::MAX, true, page);
    candidates.find(|&child| has_key(child, key, page)).unwrap_or(root(page))
}

#[inline(always)]
pub(super) fn member_named(parent: Node, name: &str, tokens: &Tokens, page: &Page<'_>) -> Option<Node> {
    let entry = member_entry(parent, name, tokens, page);
    (entry != 0).then_some(Node { entry, part: parent.entry })
}

/// 0 for none. A small object is passed in line, where each comparison with a constant name is a load or two.
#[inline(always)]
fn member_entry(parent: Node, name: &str, tokens: &Tokens, page: &Page<'_>) -> u32 {
    let (mut found, source) = (0, page.source.as_bytes());
    for (passed, member) in tokens.members(parent).enumerate() {
        if passed == FEW {
            return entry_among_many(parent, name, tokens, page);
        }
        if tokens.has_key(member, name, source, page) {
            found = member;
        }
    }
    found
}

/// It learns that an object is wide by looping, which is all that a narrow one needs.
#[inline(never)]
fn entry_among_many(parent: Node, name: &str, tokens: &Tokens, page: &Page<'_>) -> u32 {
    let (mut found, source) = (0, page.source.as_bytes());
    for (passed, member) in tokens.members(parent).enumerate() {
        if passed == NARROW
            && let Some(listed) = lookups::find(
                parent,
                By::Key,
                || Some(fingerprint::of_text(name)),
                positions(0, i64::MAX),
                page,
            )
        {
            return listed
                .iter()
                .rfind(|member| tokens.has_key(member.entry, name, source, page))
                .map_or(0, |last| last.entry);
        }
        if tokens.has_key(member, name, source, page) {
            found = member;
        }
    }
    found
}

#[inline(always)]
fn positions(from: i64, to: i64) -> Range<usize> {
    let clamped = |index: i64| index.clamp(0, u32::MAX.into()) as usize;
    if from < to { clamped(from)..clamped(to) } else { 0..0 }
}

/// The first `count` of `siblings`, or else what an index has `listed`. It owns nothing, so a loop over it
/// keeps it in registers.
struct Candidates<'p, 'a> {
    siblings: Children<'p, 'a>,
    count: usize,
    listed: &'p [Node],
    backwards: bool,
}

impl<'p, 'a> Candidates<'p, 'a> {
    #[inline(always)]
    fn listed(listed: &'p [Node], backwards: bool, page: &'p Page<'a>) -> Self {
        Candidates { siblings: Children::none(page), count: 0, listed, backwards }
    }

    #[inline(always)]
    fn at(parent: Node, positions: Range<usize>, backwards: bool, page: &'p Page<'a>) -> Self {
        let first_wanted = if backwards { positions.end } else { positions.start };
        if first_wanted > FEW
            && may_be_wide(parent, page)
            && let Some(all) = lookups::children(parent, first_wanted, page)
        {
            let wanted = all.get(positions.start..positions.end.min(all.len()));
            return Candidates::listed(wanted.unwrap_or_default(), backwards, page);
        }
        let (mut siblings, mut count) = (Children::of(parent, page), positions.len());
        siblings.pass(positions.start);
        if backwards {
            count = { siblings }.pass(count);
        }
        Candidates { siblings, count, listed: &[], backwards }
    }

    #[inline(always)]
    fn by(
        parent: Node,
        by: By<&str>,
        fingerprint: impl Fn() -> Option<u64>,
        positions: Range<usize>,
        backwards: bool,
        page: &'p Page<'a>,
    ) -> Self {
        if positions.len() > NARROW
            && may_be_wide(parent, page)
            && let Some(listed) = lookups::find(parent, by, fingerprint, positions.clone(), page)
        {
            return Candidates::listed(listed, backwards, page);
        }
        Candidates::at(parent, positions, backwards, page)
    }
}

impl Iterator for Candidates<'_, '_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        let Some(count) = self.count.checked_sub(1) else {
            return if self.backwards { self.listed.split_off_last() } else { self.listed.split_off_first() }
                .copied();
        };
        self.count = count;
        if !self.backwards {
            return self.siblings.next();
        }
        // There are at most `NARROW` to count past.
        let mut siblings = self.siblings;
        siblings.pass(count);
        siblings.next()
    }
}

struct Named<'p, 'a>(Candidates<'p, 'a>, TagName<'p>);

impl Iterator for Named<'_, '_> {
    type Item = Node;

    #[inline(always)]
    fn next(&mut self) -> Option<Node> {
        loop {
            let (child, wanted, page) = (self.0.next()?, self.1, self.0.siblings.page);
            if page.tape[child.entry].name == wanted.name
                && (wanted.name.is_known() || dom::has_name(child, wanted, page))
            {
                return Some(child);
            }
        }
    }
}
