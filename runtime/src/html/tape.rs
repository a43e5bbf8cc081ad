//! A document's tree, as a flat list of offsets in document order.
//!
//! Only markup has entries. The text between two entries runs from the `end` of the first to the
//! `start` of the second. The first entry is the document and the last is its end.

use crate::html::tables::Tables;
use crate::html::tokenizer::Token;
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
    Doctype,
    /// An XML processing instruction.
    Instruction,
    /// A repeated `<html>` or `<body>`, which starts at offset `close`. It follows the element that
    /// gets its attributes.
    Amendment,
    /// Markup that stands for nothing, such as the marks around CDATA, or a seam: a jump from where
    /// one piece of text ends to where the next starts, which may be backwards.
    Other,
}

impl EntryKind {
    /// Whether the text on its two sides is one run.
    #[inline]
    pub fn joins_text(self) -> bool {
        use EntryKind::*;
        matches!(self, Comment | Doctype | Instruction | Amendment | Other)
    }
}

/// The vocabulary that the browser rule puts an element in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// HTML.
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}

/// An `Open` has no width if its tag is implied. Otherwise its tag is written at `start`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub start: u32,
    pub end: u32,
    /// For an element, the index of its `Close`: its own if it is empty and has none, and
    /// [`Entry::STILL_OPEN`] until the tape gets there. A `Close` keeps its namespace here.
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

    #[inline]
    pub fn of_token(kind: EntryKind, token: Token) -> Entry {
        Entry::new(kind, token.name, token.start as u32, token.end as u32)
    }

    #[inline]
    pub fn seam(start: u32, end: u32) -> Entry {
        Entry::new(EntryKind::Other, Name::NONE, start, end)
    }

    #[inline]
    pub fn close_in(namespace: Namespace, name: Name, start: u32, end: u32) -> Entry {
        Entry { close: namespace as u32, ..Entry::new(EntryKind::Close, name, start, end) }
    }

    /// The namespace of the element that ends with this entry. SVG and MathML always have a `Close`.
    #[inline]
    pub fn namespace(&self) -> Namespace {
        match (self.kind, self.close) {
            (EntryKind::Close, code) if code == Namespace::Svg as u32 => Namespace::Svg,
            (EntryKind::Close, code) if code == Namespace::MathMl as u32 => Namespace::MathMl,
            _ => Namespace::Html,
        }
    }
}

/// The entries so far.
#[derive(Default)]
pub(crate) struct Tape {
    pub entries: Vec<Entry>,
    pub tables: Tables,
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
        Tape { entries, tables: Tables::default() }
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

    /// Appends entries of another tape, with the text between them and none before. Elements that
    /// they do not hold whole need [`Tape::link_elements`].
    pub fn copy(&mut self, other: &Tape, range: std::ops::Range<u32>) {
        if range.is_empty() {
            return;
        }
        self.entries.push(Entry::seam(self[self.len() - 1].end, other[range.start].start));
        let shift = self.len().wrapping_sub(range.start);
        self.entries.extend(other.entries[range.start as usize..range.end as usize].iter().map(|&entry| {
            let close =
                if entry.kind == EntryKind::Open { entry.close.wrapping_add(shift) } else { entry.close };
            Entry { close, ..entry }
        }));
    }

    /// Appends what lies between two entries of another tape.
    pub fn copy_between(&mut self, other: &Tape, first: u32, last: u32) {
        self.push_text(other[first].end..other[first + 1].start, other[first].text);
        if first + 1 < last {
            self.copy(other, first + 1..last);
            self.push_text(other[last - 1].end..other[last].start, other[last - 1].text);
        }
    }

    /// Appends text from anywhere in the source.
    pub fn push_text(&mut self, range: std::ops::Range<u32>, text: TextKind) {
        if !range.is_empty() {
            self.entries.push(Entry { text, ..Entry::seam(self[self.len() - 1].end, range.start) });
            self.entries.push(Entry::seam(range.end, range.end));
        }
    }

    /// Turns the entries of an element into seams with no text between them. No other entry moves.
    pub fn blank_out(&mut self, element: u32) {
        let (first, close) = (self[element], self[element].close);
        let Entry { end, text, .. } = self[close];
        let entries = &mut self.entries[element as usize..=close as usize];
        entries.fill(Entry { text, ..Entry::seam(end, end) });
        entries[0].start = first.start;
    }

    /// Drops the tables that answer for each entry, which an edit has made stale.
    pub fn forget_answers(&mut self) {
        let Tables { attributes, is_quirky, .. } = std::mem::take(&mut self.tables);
        (self.tables.attributes, self.tables.is_quirky) = (attributes, is_quirky);
    }

    /// Works out the `close` of every element but the empty ones, whose `close` is their own index.
    pub fn link_elements(&mut self) {
        // Until an element ends, its `close` is its parent.
        let mut innermost = 0;
        for index in 0..self.len() {
            let entry = &mut self.entries[index as usize];
            if entry.kind == EntryKind::Open && entry.close != index {
                entry.close = std::mem::replace(&mut innermost, index);
            } else if entry.kind == EntryKind::Close {
                innermost = std::mem::replace(&mut self.entries[innermost as usize].close, index);
            }
        }
    }
}

impl std::ops::Index<u32> for Tape {
    type Output = Entry;

    #[inline(always)]
    fn index(&self, index: u32) -> &Entry {
        &self.entries[index as usize]
    }
}
