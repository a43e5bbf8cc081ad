//! A document's tree, as a flat list of offsets in document order.
//!
//! Only markup has entries. The text between two entries runs from the `end` of the first to the
//! `start` of the second. The first entry is the document and the last is its end.

use crate::{Name, TextKind};

/// What an entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum EntryKind {
    /// The start of an element.
    Open,
    /// The end of an element. It has no width if the end tag was left out.
    Close,
    /// An end tag that closes nothing.
    StrayTag,
    Document,
    End,
    Comment,
    /// Markup that is neither a tag nor a comment, such as a doctype or the marks around CDATA.
    Other,
}

impl EntryKind {
    /// Whether the text on its two sides is one run.
    #[inline]
    pub fn joins_text(self) -> bool {
        matches!(self, EntryKind::Comment | EntryKind::Other)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub start: u32,
    pub end: u32,
    /// For an element, the index of its `Close`: its own if it is empty and has none, and
    /// [`Entry::STILL_OPEN`] until the tape gets there.
    pub close: u32,
    pub name: Name,
    pub kind: EntryKind,
    /// How the text after it is decoded.
    pub text: TextKind,
}

impl Entry {
    pub const STILL_OPEN: u32 = u32::MAX;

    #[inline(always)]
    pub fn new(kind: EntryKind, name: Name, start: u32, end: u32) -> Entry {
        Entry { start, end, close: Entry::STILL_OPEN, name, kind, text: TextKind::Data }
    }
}

/// The entries so far.
pub(crate) struct Tape {
    pub entries: Vec<Entry>,
}

impl Tape {
    /// Enough for a page's head, so that a pattern that stops there allocates little.
    const FIRST_ROOM: usize = 60;
    /// Few pages have more than one tag in this many bytes.
    const BYTES_PER_TAG: usize = 48;

    /// A tape for a document that starts at `start`.
    pub fn new(start: u32) -> Tape {
        let mut entries = Vec::with_capacity(Tape::FIRST_ROOM);
        entries.push(Entry::new(EntryKind::Document, Name::NONE, start, start));
        Tape { entries }
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.entries.last().is_some_and(|entry| entry.kind == EntryKind::End)
    }

    /// Appends an entry and gives its index.
    #[inline]
    pub fn push(&mut self, entry: Entry, input_length: usize) -> u32 {
        if self.entries.len() == self.entries.capacity() {
            // Doubling could take more memory than the page itself.
            let room = (self.entries.len() * 3 / 2).max(input_length / Tape::BYTES_PER_TAG);
            self.entries.reserve_exact(room - self.entries.len());
        }
        self.entries.push(entry);
        self.len() - 1
    }
}

impl std::ops::Index<u32> for Tape {
    type Output = Entry;

    #[inline(always)]
    fn index(&self, index: u32) -> &Entry {
        &self.entries[index as usize]
    }
}
