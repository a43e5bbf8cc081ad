//! Narrows down the elements of a page that a set shares, by a search's [`Constraint`]s.
//!
//! The index only ever rules elements out, and the matcher's own tests decide about the rest, so it cannot add
//! to a result. Each part of it is built when it is first needed.

mod constraint;
mod entries;
mod offsets;
mod tags;
mod text;
mod values;

use std::cell::{OnceCell, RefCell};
use std::ops::{Range, RangeInclusive};

use crate::html::tape::EntryKind;
use crate::prefilter::occurrences;
use crate::{Name, NameSet, Node, Page, dom};
pub use constraint::Constraint;
use entries::Entries;
use tags::Tags;
use text::Pieces;
pub(super) use values::Values;

/// A scan uses the index under a node with at least this fraction of the page, as it answers for all of it.
const SMALLEST_SHARE: u32 = 16;
/// A search of fewer entries reads them all.
const FEWEST_SEARCHED: u32 = 16;

#[derive(Default)]
pub(super) struct Index {
    values: RefCell<Values>,
    tags: OnceCell<Tags>,
    pieces: RefCell<Pieces>,
    /// What each search of the running matcher may find, by the addresses of its constraints.
    searches: RefCell<Vec<(Range<usize>, Option<Entries>)>>,
}

impl Index {
    #[inline(always)]
    fn of<'p>(page: &'p Page<'_>) -> Option<&'p Index> {
        page.cached.as_ref()?.index.as_ref()
    }

    pub fn swap_values(&mut self, values: &mut Values) {
        std::mem::swap(self.values.get_mut(), values);
    }

    pub fn forget_searches(&mut self) {
        self.searches.get_mut().clear();
    }

    /// What `constraints` leave of a complete tape. `None` is everything.
    fn narrow(&self, constraints: &[Constraint], page: &Page<'_>) -> Option<Entries> {
        let mut alternatives = constraints.split(|constraint| matches!(constraint, Constraint::Or));
        alternatives
            .try_fold(Entries::default(), |all, constraints| Some(all.union(self.follow(constraints, page)?)))
    }

    fn follow(&self, constraints: &[Constraint], page: &Page<'_>) -> Option<Entries> {
        let mut kept: Option<Entries> = None;
        for constraint in constraints {
            kept = match (constraint, kept) {
                (_, Some(none)) if none.is_empty() => return Some(none),
                (Constraint::Anywhere, _) => None,
                // It takes a pass over the source, which is slower than testing a few elements.
                (Constraint::Attribute(_), Some(few)) if few.count() < page.tape.len() / 32 => Some(few),
                (Constraint::Inside, kept) => kept.map(|kept| inside(&kept, page)),
                (test, kept) => match (self.passing(test, page), kept) {
                    (Some(passing), Some(kept)) => Some(passing.intersection(&kept)),
                    (passing, kept) => passing.or(kept),
                },
            };
        }
        kept
    }

    fn passing(&self, test: &Constraint, page: &Page<'_>) -> Option<Entries> {
        let (source, instructions) = (&*page.source, page.instructions);
        let (tags, mut values) = (self.tags.get_or_init(|| Tags::of(&page.tape)), self.values.borrow_mut());
        Some(match test {
            Constraint::Named(name) => tags.named(*name, instructions),
            Constraint::Attribute(name) => {
                tags.around(occurrences(name, source.as_bytes(), instructions).into_iter())
            }
            Constraint::Word(name, word) => {
                tags.around(values.column(name, source, instructions)?.with_word(word, instructions))
            }
            Constraint::Part(name, part) => {
                tags.around(values.column(name, source, instructions)?.with_part(part, instructions))
            }
            Constraint::Inside | Constraint::Anywhere | Constraint::Or => return None,
        })
    }

    /// The first entry in `range` that a search may find. Its constraints are followed only once.
    fn first_for(&self, constraints: &[Constraint], range: Range<u32>, page: &Page<'_>) -> Option<u32> {
        let key = constraints.as_ptr().addr()..constraints.as_ptr_range().end.addr();
        let mut searches = self.searches.borrow_mut();
        let place = searches.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            searches.push((key, self.narrow(constraints, page)));
            searches.len() - 1
        });
        match &searches[place].1 {
            Some(entries) => entries.first_in(range),
            None => range.into_iter().next(),
        }
    }
}

fn inside(elements: &Entries, page: &Page<'_>) -> Entries {
    let (mut inside, mut from, length) = (Entries::default(), 0, page.tape.len());
    while let Some(outer) = elements.first_in(from..length) {
        let end = dom::content_end(Node::at(outer), page);
        inside.insert(outer + 1..end, length);
        from = end + 1;
    }
    inside
}

/// Whether a page is lent by a set that keeps an index of it.
#[inline(always)]
pub fn is_indexed(page: &Page<'_>) -> bool {
    Index::of(page).is_some()
}

/// The elements under a node that some constraints do not rule out.
pub(crate) struct Indexed {
    entries: Entries,
    rest: Range<u32>,
}

impl Indexed {
    /// `None` if the page has no index, or it is not worth asking.
    #[inline(always)]
    pub fn under(root: Node, constraints: &[Constraint], page: &Page<'_>) -> Option<Indexed> {
        Indexed::by(Index::of(page)?, root, constraints, page)
    }

    fn by(index: &Index, root: Node, constraints: &[Constraint], page: &Page<'_>) -> Option<Indexed> {
        let rest = root.entry + 1..dom::content_end(root, page);
        if (rest.len() as u32) < page.tape.len() / SMALLEST_SHARE {
            return None;
        }
        Some(Indexed { entries: index.narrow(constraints, page)?, rest })
    }

    pub fn next(&mut self, names: &NameSet, page: &Page<'_>) -> Option<(Node, Name)> {
        loop {
            let found = self.entries.first_in(self.rest.clone())?;
            self.rest.start = found + 1;
            let entry = &page.tape[found];
            if entry.kind == EntryKind::Open && names.contains(entry.name) {
                return Some((Node::at(found), entry.name));
            }
        }
    }
}

/// The first entry in `range` that `constraints` do not rule out.
pub(crate) fn next_indexed(
    constraints: &[Constraint],
    range: Range<u32>,
    page: &mut Page<'_>,
) -> Option<u32> {
    // A search by name alone often ends early, and is not worth reading the rest of the page for.
    let is_worthwhile =
        range.len() as u32 >= FEWEST_SEARCHED && (constraints.len() > 1 || page.tape.is_complete());
    match completed_index(is_worthwhile, page) {
        Some((index, page)) => index.first_for(constraints, range, page),
        None => range.into_iter().next(),
    }
}

/// The first of `entries` before which `words` may start, or all of them if the index cannot tell.
pub(crate) fn pieces_with(
    words: &str,
    entries: RangeInclusive<u32>,
    page: &mut Page<'_>,
) -> Option<RangeInclusive<u32>> {
    let range = *entries.start()..entries.end().saturating_add(1);
    let is_large = range.len() as u32 >= FEWEST_SEARCHED.max(page.tape.len() / SMALLEST_SHARE);
    let Some(part) = is_large.then(|| text::telling_part(words)).flatten() else { return Some(entries) };
    let Some((index, page)) = completed_index(true, page) else { return Some(entries) };
    index.pieces.borrow_mut().with(part, page).first_in(range).map(|entry| entry..=entry)
}

#[inline]
fn completed_index<'p, 'a>(is_wanted: bool, page: &'p mut Page<'a>) -> Option<(&'p Index, &'p Page<'a>)> {
    if !is_wanted || !is_indexed(page) {
        return None;
    }
    page.reach(u32::MAX);
    Some((Index::of(page)?, page))
}
