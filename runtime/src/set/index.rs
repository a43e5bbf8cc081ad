//! Narrows a lent page's elements down by clues. Each part of the index is built when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::ops::{Range, RangeInclusive};

use super::Clue;
use super::entries::Entries;
use super::offsets::occurrences;
use super::tags::Tags;
use super::text::{self, Pieces};
use super::values::Values;
use crate::html::tape::EntryKind;
use crate::navigate::elements_named;
use crate::{Name, NameSet, Node, Page, dom};

/// A scan uses the index under a node with at least this fraction of the page, as it answers for all of it.
const SMALLEST_SHARE: u32 = 16;
/// A search of fewer entries reads them all.
const FEWEST_SEARCHED: u32 = 16;

#[derive(Default)]
pub(super) struct Index {
    values: RefCell<Values>,
    tags: OnceCell<Tags>,
    pieces: RefCell<Pieces>,
    /// What each search of the running matcher may find, by the addresses of its clues.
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

    /// What `clues` leave of a complete tape. `None` is everything.
    fn narrow(&self, clues: &[Clue], page: &Page<'_>) -> Option<Entries> {
        let mut alternatives = clues.split(|clue| matches!(clue, Clue::Or));
        alternatives.try_fold(Entries::default(), |all, clues| Some(all.union(self.follow(clues, page)?)))
    }

    fn follow(&self, clues: &[Clue], page: &Page<'_>) -> Option<Entries> {
        let mut kept: Option<Entries> = None;
        for clue in clues {
            kept = match (clue, kept) {
                (_, Some(none)) if none.is_empty() => return Some(none),
                (Clue::Anywhere, _) => None,
                // It takes a pass over the source, which is slower than testing a few elements.
                (Clue::Attribute(_), Some(few)) if few.count() < page.tape.len() / 32 => Some(few),
                (Clue::Inside, kept) => kept.map(|kept| inside(&kept, page)),
                (test, kept) => match (self.passing(test, page), kept) {
                    (Some(passing), Some(kept)) => Some(passing.intersection(&kept)),
                    (passing, kept) => passing.or(kept),
                },
            };
        }
        kept
    }

    fn passing(&self, test: &Clue, page: &Page<'_>) -> Option<Entries> {
        let (source, instructions) = (&*page.source, page.instructions);
        let (tags, mut values) = (self.tags.get_or_init(|| Tags::of(&page.tape)), self.values.borrow_mut());
        Some(match test {
            Clue::Named(name) => tags.named(*name, instructions),
            Clue::Attribute(name) => {
                tags.around(occurrences(name, source.as_bytes(), instructions).into_iter())
            }
            Clue::Word(name, word) => {
                tags.around(values.column(name, source, instructions)?.with_word(word, instructions))
            }
            Clue::Part(name, part) => {
                tags.around(values.column(name, source, instructions)?.with_part(part, instructions))
            }
            Clue::Inside | Clue::Anywhere | Clue::Or => return None,
        })
    }

    /// The first entry in `range` that a search may find. Its clues are followed only once.
    fn first_for(&self, clues: &[Clue], range: Range<u32>, page: &Page<'_>) -> Option<u32> {
        let key = clues.as_ptr().addr()..clues.as_ptr_range().end.addr();
        let mut searches = self.searches.borrow_mut();
        let place = searches.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            searches.push((key, self.narrow(clues, page)));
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

/// As [`elements_named`], but in a set it passes over elements that `clues` rule out.
#[inline]
pub fn candidates<'p>(
    root: Node,
    names: &'p NameSet,
    clues: &[Clue],
    page: &'p Page<'_>,
) -> impl Iterator<Item = (Node, Name)> {
    let mut sifted = Index::of(page).and_then(|index| Sifted::under(root, clues, index, page));
    let mut all = elements_named(root, names, page);
    std::iter::from_fn(move || match &mut sifted {
        None => all.next(),
        Some(sifted) => sifted.next(names, page),
    })
}

struct Sifted {
    entries: Entries,
    rest: Range<u32>,
}

impl Sifted {
    fn under(root: Node, clues: &[Clue], index: &Index, page: &Page<'_>) -> Option<Sifted> {
        let rest = root.entry + 1..dom::content_end(root, page);
        if (rest.len() as u32) < page.tape.len() / SMALLEST_SHARE {
            return None;
        }
        Some(Sifted { entries: index.narrow(clues, page)?, rest })
    }

    fn next(&mut self, names: &NameSet, page: &Page<'_>) -> Option<(Node, Name)> {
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

/// The first entry in `range` that `clues` do not rule out.
pub(crate) fn next_sifted(clues: &[Clue], range: Range<u32>, page: &mut Page<'_>) -> Option<u32> {
    // A search by name alone often ends early, and is not worth reading the rest of the page for.
    let is_worthwhile = range.len() as u32 >= FEWEST_SEARCHED && (clues.len() > 1 || page.tape.is_complete());
    match completed_index(is_worthwhile, page) {
        Some((index, page)) => index.first_for(clues, range, page),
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
