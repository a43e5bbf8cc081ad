//! Joins pieces of text with single spaces, and copies nothing while the result is still a part of
//! the source.

use std::ops::Range;

use crate::html::decode::{TextKind, decode_first};
use crate::page::Piece;
use crate::simd::{Block, Lanes, first_where, near};

/// `UNICODE` says whether all of Unicode's white space collapses, or only ASCII's.
pub(super) struct Collapser<'p, const UNICODE: bool> {
    source: &'p str,
    /// The text so far is `joined` followed by this part of the source.
    last: Range<usize>,
    joined: &'p mut String,
    /// Spaces have come since the last character.
    spaced: bool,
    /// How much to allocate once something has to be joined.
    pub room: usize,
}

impl<'p, const UNICODE: bool> Collapser<'p, UNICODE> {
    #[inline]
    pub fn new(source: &'p str, joined: &'p mut String) -> Self {
        joined.clear();
        Collapser { source, last: 0..0, joined, spaced: false, room: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, lanes: impl Lanes, Piece { range: Range { start: mut at, end }, kind }: Piece) {
        let bytes = self.source.as_bytes();
        while at < end {
            let start = first_where!(lanes, bytes, at..end, not_common_spaces).unwrap_or(end);
            self.spaced |= start > at;
            if start == end {
                return;
            }
            at = first_where!(lanes, bytes, start..end, irregular::<UNICODE>).unwrap_or(end);
            if at < end && bytes[at] == b'&' {
                let words_end =
                    first_where!(lanes, bytes, at..end, irregular_spaces::<UNICODE>).unwrap_or(end);
                at = self.push_with_references(start..words_end, kind);
            } else if at > start {
                self.push_words(start..at);
            } else {
                let decoded = decode_first(&self.source[at..], kind);
                if bytes[at] != 0 && !Self::is_space(decoded.first) || decoded.first == '\0' {
                    self.push_source(at..at + decoded.length);
                } else if !(UNICODE && bytes[at] == 0 && kind.drops_nuls()) {
                    decoded.chars().for_each(|c| self.push_char(c));
                }
                at += decoded.length;
            }
        }
    }

    /// As [`Collapser::push_words`], for words that have references. Gives where the last of them ends.
    #[inline(never)]
    fn push_with_references(&mut self, words: Range<usize>, kind: TextKind) -> usize {
        let (source, mut copied, mut is_joining) = (self.source, words.start, false);
        for at in near::places::<32>(source.as_bytes(), words.clone(), |bytes| bytes.equal(b'&')) {
            let decoded = decode_first(&source[at..], kind);
            if decoded.length == 1 {
                continue;
            }
            let is_space = Self::is_space(decoded.first);
            if is_joining && !is_space {
                self.joined.push_str(&source[copied..at]);
                decoded.push_to(self.joined);
            } else {
                self.push_words(copied..at);
                decoded.chars().for_each(|c| self.push_char(c));
            }
            (copied, is_joining) = (at + decoded.length, !is_space);
        }
        self.push_words(copied..words.end);
        copied.max(words.end)
    }

    /// Adds a part of the source that needs no change but for a space at either end.
    #[inline(always)]
    fn push_words(&mut self, Range { mut start, end }: Range<usize>) {
        let is_space = |at: usize| self.source.as_bytes()[at] == b' ';
        if start < end && is_space(start) {
            (self.spaced, start) = (true, start + 1);
        }
        if start < end {
            let ends_in_space = is_space(end - 1);
            self.push_source(start..end - usize::from(ends_in_space));
            self.spaced = ends_in_space;
        }
    }

    /// Adds a part of the source that needs no change and has no space at either end.
    #[inline(always)]
    fn push_source(&mut self, range: Range<usize>) {
        if self.is_empty() {
            self.last = range;
        } else if self.last.end + usize::from(self.spaced) == range.start
            && (!self.spaced || self.source.as_bytes()[self.last.end] == b' ')
        {
            self.last.end = range.end;
        } else {
            self.flush();
            self.last = range;
        }
        self.spaced = false;
    }

    #[inline(always)]
    pub fn push_space(&mut self) {
        self.spaced = true;
    }

    /// Whether spaces have come since the last character.
    #[inline(always)]
    pub fn is_spaced(&self) -> bool {
        self.spaced
    }

    /// Adds text whose own spaces stay.
    pub fn push_verbatim(&mut self, text: &str) {
        if !text.is_empty() {
            self.flush();
            self.joined.push_str(text);
            self.spaced = false;
        }
    }

    fn push_char(&mut self, c: char) {
        if Self::is_space(c) {
            self.spaced = true;
        } else {
            self.flush();
            self.joined.push(c);
            self.spaced = false;
        }
    }

    #[inline(always)]
    fn is_space(c: char) -> bool {
        if UNICODE { c.is_whitespace() } else { c.is_ascii_whitespace() }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.last.is_empty() && self.joined.is_empty()
    }

    fn flush(&mut self) {
        self.joined.reserve(std::mem::take(&mut self.room));
        self.joined.push_str(&self.source[self.last.clone()]);
        self.last.start = self.last.end;
        if self.spaced && !self.joined.is_empty() {
            self.joined.push(' ');
        }
    }

    /// Where the source has the text. If it does not, the text is left in `joined`.
    #[inline(always)]
    pub fn in_source(mut self) -> Option<Range<usize>> {
        if self.joined.is_empty() {
            return Some(self.last);
        }
        self.spaced = false;
        self.flush();
        None
    }
}

/// `range` less the spaces at its ends, if that is all it needs. Most text is like that.
#[inline(always)]
pub(super) fn plain_range<const UNICODE: bool>(
    lanes: impl Lanes,
    source: &[u8],
    range: Range<usize>,
) -> Option<Range<usize>> {
    let start = first_where!(lanes, source, range.clone(), not_common_spaces)?;
    let mut end = first_where!(lanes, source, start..range.end, irregular::<UNICODE>).unwrap_or(range.end);
    if end < range.end && first_where!(lanes, source, end..range.end, not_common_spaces).is_some() {
        return None;
    }
    end -= usize::from(source[end - 1] == b' ');
    // Any other space at an end is not ASCII.
    (UNICODE || (source[start] | source[end - 1]).is_ascii()).then_some(start..end)
}

#[inline(always)]
fn not_common_spaces(block: impl Block) -> u64 {
    !(block.equal(b' ') | block.equal(b'\n') | block.equal(b'\t') | block.equal(b'\r'))
}

#[inline(always)]
fn irregular<const UNICODE: bool>(block: impl Block) -> u64 {
    block.equal(b'&') | irregular_spaces::<UNICODE>(block)
}

/// Control characters, and spaces that may not stand alone.
#[inline(always)]
fn irregular_spaces<const UNICODE: bool>(block: impl Block) -> u64 {
    let (low, spaces) = (block.at_most(b' '), block.equal(b' '));
    low & (!spaces | low >> 1 | 1 << 63) | if UNICODE { wide_spaces(block) } else { 0 }
}

/// The first bytes of all white space beyond ASCII, and of some rare marks. Letters, quotes and dashes are left out.
#[inline(always)]
fn wide_spaces(block: impl Block) -> u64 {
    if block.at_most(0x7F) == u64::MAX {
        return 0;
    }
    // What follows the block may be anything.
    let (second, third) = (|mask: u64| mask >> 1 | 1 << 63, |mask: u64| mask >> 2 | 3 << 62);
    let ends_space = block.between(0x80, 0x8A) | block.between(0xA8, 0xAF);
    block.equal(0xC2) & second(block.equal(0x85) | block.equal(0xA0))
        | block.equal(0xE2) & second(block.equal(0x81))
        | block.between(0xE1, 0xE3) & second(block.equal(0x80) | block.equal(0x9A)) & third(ends_space)
}
