//! Places in a page.

use std::ops::Range;
use std::sync::Arc;

/// How much of a copied text is looked for in the page.
const SAMPLE_BYTES: usize = 120;
/// Repairs to a page move its parts by little, so they are first looked for this near.
const NEARBY_BYTES: usize = 4096;

/// The text that a location's offsets refer to.
#[derive(Clone)]
pub(super) enum LocatedIn {
    /// The page itself, from this offset on.
    Input(usize),
    /// A part of the page that was decoded or repaired.
    Copied(Arc<str>),
    /// A page that a link led to.
    Followed(Arc<str>),
}

/// A stretch of the page, or of a text that was made from it. It outlives the machine, so it borrows nothing.
#[derive(Clone)]
pub struct Location {
    within: LocatedIn,
    /// What stands for it: of an element, the start tag.
    head: Range<usize>,
    /// Where all of it ends.
    end: usize,
}

impl Location {
    pub(super) fn new(within: LocatedIn, head: Range<usize>, end: usize) -> Location {
        let (within, shift) = match within {
            LocatedIn::Input(offset) => (LocatedIn::Input(0), offset),
            other => (other, 0),
        };
        Location { within, end: end.max(head.end) + shift, head: head.start + shift..head.end + shift }
    }

    pub(super) fn len(&self) -> usize {
        self.end - self.head.start
    }

    pub(super) fn contains(&self, other: &Location) -> bool {
        self.head.start <= other.head.start && other.end <= self.end
    }

    /// The text of its head.
    pub(super) fn sample<'s>(&'s self, input: &'s str) -> &'s str {
        match &self.within {
            LocatedIn::Input(_) => input.get(self.head.clone()),
            LocatedIn::Copied(text) | LocatedIn::Followed(text) => text.get(self.head.clone()),
        }
        .unwrap_or_default()
    }

    /// All its bytes in the page, if it is there.
    pub fn whole_in(&self, input: &str) -> Option<Range<usize>> {
        self.head_in(input).map(|head| head.start..input.floor_char_boundary(head.start + self.len()))
    }

    /// The bytes of its head in the page, if it is there.
    pub(super) fn head_in(&self, input: &str) -> Option<Range<usize>> {
        match self.within {
            LocatedIn::Input(_) => return Some(self.head.clone()),
            LocatedIn::Followed(_) => return None,
            LocatedIn::Copied(_) => {}
        }
        let line = self.sample(input).trim_start().lines().next()?;
        let (sample, at) = (&line[..line.floor_char_boundary(SAMPLE_BYTES)], self.head.start);
        let nearest = |reach: usize| {
            let from = input.floor_char_boundary(at.saturating_sub(reach));
            let near = &input[from..input.floor_char_boundary(at.saturating_add(reach))];
            near.match_indices(sample).map(|(found, _)| from + found).min_by_key(|found| found.abs_diff(at))
        };
        let start = nearest(NEARBY_BYTES).or_else(|| nearest(usize::MAX))?;
        Some(start..input.floor_char_boundary(start + self.head.len()))
    }

    /// A text to show it in, its bytes there, and what that text is if it is not the page.
    pub(super) fn shown<'s>(&'s self, input: &'s str) -> (&'s str, Range<usize>, Option<&'static str>) {
        match (self.head_in(input), &self.within) {
            (None, LocatedIn::Followed(text)) => (text, self.head.clone(), Some("a page linked from")),
            (None, LocatedIn::Copied(text)) => (text, self.head.clone(), Some("text taken from")),
            (head, _) => (input, head.unwrap_or_default(), None),
        }
    }
}
