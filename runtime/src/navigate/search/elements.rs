//! Finds elements and their attributes.

use crate::budget;
use crate::case::same_name;
use crate::html::tape::EntryKind;
use crate::html::tokenizer::{Attributes, name_range};
use crate::page::Position;
use crate::page::index::{self, Constraint};
use crate::prefilter::{End, Prefilter};
use crate::{Area, Node, Page, TagName};

/// The first element called `wanted` that starts in `rest`, which then begins after its start tag.
#[inline]
pub fn next_element(wanted: TagName<'_>, rest: &mut Area, page: &mut Page<'_>) -> Option<Node> {
    next_with_prefilter(wanted, None, rest, page)
}

/// As [`next_element`], but it fills the tape no further than to the last match of the prefilter.
#[inline(always)]
fn next_with_prefilter(
    wanted: TagName<'_>,
    prefilter: Option<&Prefilter>,
    rest: &mut Area,
    page: &mut Page<'_>,
) -> Option<Node> {
    let mut index = rest.start.entry;
    while index < rest.end.entry {
        if let (Some(prefilter), true) = (prefilter, index >= page.tape.len()) {
            index = fill_to_prefilter(prefilter, page)?;
        }
        if !page.reach(index) {
            break;
        }
        let filled = &page.tape.entries[index as usize..rest.end.entry.min(page.tape.len()) as usize];
        let Some(skipped) =
            filled.iter().position(|entry| (entry.name == wanted.name) & (entry.kind == EntryKind::Open))
        else {
            index += filled.len() as u32;
            continue;
        };
        index += skipped as u32;
        let (entry, source) = (&filled[skipped], page.source.as_bytes());
        if wanted.name.is_known()
            || same_name(&source[name_range(source, entry.start as usize)], wanted.spelling.as_bytes())
        {
            rest.start = Position::after(index, entry);
            return Some(Node::at(index));
        }
        index += 1;
    }
    None
}

/// Fills the tape to the next entry that `prefilter` matches in, or in the text before, and gives its index.
#[inline(never)]
fn fill_to_prefilter(prefilter: &Prefilter, page: &mut Page<'_>) -> Option<u32> {
    let (mut index, unread) =
        (page.tape.len(), page.tape[page.tape.len() - 1].end as usize..page.source.len());
    let Some(at) = prefilter.find(&page.source, unread, End::First, page.instructions) else {
        page.pass_rest();
        return None;
    };
    while page.reach(index) && page.tape[index].end as usize <= at {
        let last = page.tape.len() - 1;
        index = if page.tape[last].end as usize <= at { last } else { index } + 1;
    }
    Some(index)
}

/// As [`next_element`], but it may pass over elements that `prefilter` rule out, or in a set
/// `constraints`.
#[inline]
pub fn next_candidate(
    wanted: TagName<'_>,
    constraints: &[Constraint],
    prefilter: Option<&Prefilter>,
    rest: &mut Area,
    page: &mut Page<'_>,
) -> Option<Node> {
    const BYTES_PER_ENTRY: usize = 8;
    let from = rest.start.offset;
    let found = if index::is_indexed(page) {
        next_by_index(wanted, constraints, rest, page)
    } else {
        next_with_prefilter(wanted, prefilter, rest, page)
    };
    let passed = if found.is_some() { rest.start } else { rest.end }.offset.saturating_sub(from);
    if budget::take_search(passed as usize / BYTES_PER_ENTRY) { found } else { None }
}

#[inline(never)]
fn next_by_index(
    wanted: TagName<'_>,
    constraints: &[Constraint],
    rest: &mut Area,
    page: &mut Page<'_>,
) -> Option<Node> {
    // Only the entry of this start is read before an element replaces it.
    rest.start.entry = index::next_indexed(constraints, rest.start.entry..rest.end.entry, page)?;
    next_element(wanted, rest, page)
}

/// The whole of an element that [`next_element`] found in `rest`, and its content. Both are cut off
/// at the end of `rest`, which then begins after them.
#[inline]
pub fn enter(element: Node, rest: &mut Area, page: &mut Page<'_>) -> (Area, Area) {
    let close = page.close_of(element);
    let open = &page.tape[element.entry];
    let inside = Position::after(element.entry, open);
    let (content_end, end) = if close == element.entry {
        (inside, inside)
    } else if close >= rest.end.entry {
        (rest.end, rest.end)
    } else {
        (Position::before(close, &page.tape[close]), Position::after(close, &page.tape[close]))
    };
    rest.start = end;
    (Area { start: Position::before(element.entry, open), end }, Area { start: inside, end: content_end })
}

/// Stands for [`enter`] where nothing reads its areas. Only in XML does that still matter, since the
/// element may be cut off.
#[inline]
pub fn pass(element: Node, page: &mut Page<'_>) {
    if page.is_xml {
        page.close_of(element);
    }
}

/// The value of an element's first attribute called `name`, in any case.
#[inline]
pub fn attribute(element: Node, name: &str, page: &Page<'_>) -> Option<Area> {
    let mut attributes = Attributes::of_tag(page.source.as_bytes(), page.tape[element.entry].start as usize);
    Some(Area::of_attribute(attributes.named::<true>(name)?.value))
}
