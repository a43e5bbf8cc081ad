//! Reads a run of text one decoded character at a time, keeping track of its place in the source.

use crate::html::decode::decode_first;
use crate::page::{Piece, Position};
use crate::{Area, Page};

/// The characters from some position to the next tag or the end of an area. Comments and CDATA
/// marks are passed over.
#[derive(Clone)]
pub(super) struct Run<'p, 'a> {
    page: &'p Page<'a>,
    area: Area,
    entry: u32,
    piece: Piece,
    /// The second character of a reference that stands for two.
    pending: Option<char>,
}

impl<'p, 'a> Run<'p, 'a> {
    /// The run at the start of `area`. The tape must have the entry after that start.
    #[inline]
    pub fn new(area: Area, page: &'p Page<'a>) -> Self {
        Run { page, area, entry: area.start.entry, piece: page.piece(area, area.start.entry), pending: None }
    }

    /// Just after the last character read.
    #[inline]
    pub fn position(&self) -> Position {
        Position { entry: self.entry, offset: self.piece.range.start as u32 }
    }
}

impl Iterator for Run<'_, '_> {
    type Item = char;

    #[inline]
    fn next(&mut self) -> Option<char> {
        if let Some(second) = self.pending.take() {
            return Some(second);
        }
        while self.piece.range.is_empty() {
            if self.entry == self.area.end.entry || !self.page.tape[self.entry].kind.joins_text() {
                return None;
            }
            self.entry += 1;
            self.piece = self.page.piece(self.area, self.entry);
        }
        let decoded = decode_first(&self.page.source[self.piece.range.start..], self.piece.kind);
        self.piece.range.start += decoded.length;
        self.pending = decoded.second;
        Some(decoded.first)
    }
}
