//! Places in a page.

use crate::html::tape::Entry;

/// A place between two tags or characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// The first entry after it.
    pub entry: u32,
    pub offset: u32,
}

impl Position {
    #[inline]
    pub fn before(index: u32, entry: &Entry) -> Position {
        Position { entry: index, offset: entry.start }
    }

    #[inline]
    pub fn after(index: u32, entry: &Entry) -> Position {
        Position { entry: index + 1, offset: entry.end }
    }
}

/// A stretch of a page. It may start inside one element and end inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub(crate) start: Position,
    pub(crate) end: Position,
}

impl Area {
    /// Stands in for the entries around an attribute's value, which lies inside a tag.
    const IN_ATTRIBUTE: u32 = 0;

    #[inline]
    pub(crate) fn of_attribute(range: std::ops::Range<usize>) -> Area {
        let position = |offset: usize| Position { entry: Area::IN_ATTRIBUTE, offset: offset as u32 };
        Area { start: position(range.start), end: position(range.end) }
    }

    #[inline]
    pub(crate) fn is_in_attribute(self) -> bool {
        self.start.entry == Area::IN_ATTRIBUTE
    }

    /// The part that follows `found`.
    #[inline]
    #[must_use]
    pub fn after(self, found: Area) -> Area {
        Area { start: found.end, end: self.end }
    }

    /// The part that precedes `found`.
    #[inline]
    #[must_use]
    pub fn before(self, found: Area) -> Area {
        Area { start: self.start, end: found.start }
    }
}
