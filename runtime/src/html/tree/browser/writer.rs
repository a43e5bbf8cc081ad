//! Appends entries in the order of their making, with seams around what is dropped or put elsewhere.

use super::repair::{Place, Repairs};
use crate::html::tape::{Entry, EntryKind, Namespace, Tape};
use crate::html::tokenizer::Token;
use crate::{Name, TextKind};

pub(super) struct Writer {
    pub tape: Tape,
    pub repairs: Repairs,
    /// Where the text after the last entry ends so far, and so where the next entry starts.
    pub at: u32,
    input_length: usize,
}

/// A stretch that is being written here and belongs elsewhere.
pub(super) struct Detour {
    first_entry: u32,
    left_at: u32,
    place: Place,
}

impl Writer {
    pub fn new(tape: Tape, input_length: usize) -> Writer {
        Writer { at: tape[0].end, tape, repairs: Repairs::default(), input_length }
    }

    #[inline]
    fn append(&mut self, entry: Entry) -> u32 {
        self.at = entry.end;
        self.tape.push(entry, self.input_length)
    }

    /// Appends an entry from anywhere in the source.
    #[inline]
    pub fn push(&mut self, entry: Entry) -> u32 {
        self.skip_to(entry.start);
        self.append(entry)
    }

    #[inline]
    pub fn push_token(&mut self, kind: EntryKind, token: Token) -> u32 {
        self.push(Entry::of_token(kind, token))
    }

    /// Makes the text go on from `offset`.
    #[inline]
    pub fn skip_to(&mut self, offset: u32) {
        if offset != self.at {
            self.append(Entry::seam(self.at, offset));
        }
    }

    /// Makes the source up to `end` text.
    #[inline]
    pub fn keep_text(&mut self, end: u32, kind: TextKind) {
        if let Some(last) = self.tape.entries.last_mut() {
            last.text = kind;
        }
        self.at = end;
    }

    /// Opens a copy of the element whose tag is written at `tag`.
    pub fn open_copy(&mut self, name: Name, tag: u32) -> u32 {
        self.push(Entry::new(EntryKind::Open, name, tag, self.at))
    }

    /// Ends the element that opens at `entry`, with a `Close` that reaches to `end`.
    #[inline]
    pub fn close(&mut self, entry: u32, name: Name, namespace: Namespace, end: u32) {
        self.tape.entries[entry as usize].close = self.append(Entry::close_in(namespace, name, self.at, end));
    }

    /// Gives the element at `entry` the attributes of `tag` that it lacks.
    pub fn amend(&mut self, entry: u32, tag: Token) {
        let amendment = Entry { close: tag.start as u32, ..Entry::of_token(EntryKind::Amendment, tag) };
        self.repairs.add(Place::AtStartOf(entry), [amendment]);
    }

    pub fn begin_detour(&mut self, place: Place) -> Detour {
        Detour { first_entry: self.append(Entry::seam(self.at, self.at)), left_at: self.at, place }
    }

    pub fn end_detour(&mut self, detour: Detour) {
        self.append(Entry::seam(self.at, self.at));
        let end = self.append(Entry::seam(detour.left_at, self.at));
        self.repairs.relocate(detour.first_entry..end, detour.place);
    }

    /// Drops the element at `entry` and all that follows.
    pub fn discard_from(&mut self, entry: u32) {
        self.at = self.tape[entry].start;
        self.tape.entries.truncate(entry as usize);
        self.repairs.cancel_from(entry);
    }
}
