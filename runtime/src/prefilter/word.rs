//! Finds where the source may hold some text of an attribute, without reading any tag.

use std::ops::Range;

use super::escape::{escaped, is_plain};
use super::triple::{ByteTriple, End, Hit, SPAN};
use crate::{Instructions, Text};

/// No more of a word than this is compared on either side of its core, which keeps a search linear.
const LONGEST_COMPARED: usize = 32;

/// [Folded](crate::case::fold) text in an attribute's name or value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    text: Text<'static>,
    is_whole: bool,
    /// Its longest run of letters, digits and hyphens, which is what the search looks for.
    core: Range<usize>,
    triple: ByteTriple,
}

impl Word {
    /// It `is_whole` if it stands between spaces or the ends of the name or value. Its
    /// [searchable length](Word::searchable_length) must not be 0.
    pub const fn new(text: Text<'static>, is_whole: bool) -> Word {
        let bytes = super::bytes_of(&text);
        let core = core_of(bytes);
        let triple = ByteTriple::of_text(bytes.split_at(core.end).0.split_at(core.start).1);
        Word { text, is_whole, core, triple }
    }

    /// How many bytes of `text` a search looks for.
    pub fn searchable_length(text: &str) -> usize {
        core_of(text.as_bytes()).len()
    }

    /// What it was made from.
    pub fn parts(&self) -> (&str, bool) {
        (&self.text, self.is_whole)
    }

    #[inline(never)]
    pub(super) fn find(
        &self,
        source: &str,
        range: Range<usize>,
        end: End,
        instructions: Instructions,
    ) -> Option<usize> {
        let core = &self.text.as_bytes()[self.core.clone()];
        self.triple.find::<true>(source.as_bytes(), range, end, instructions, &|at, hit| match hit {
            Hit::Literal => self.may_stand_at(source.as_bytes(), at),
            Hit::Escape => escaped(&source[at..]).any(|letter| core.contains(&letter)),
        })
    }

    fn may_stand_at(&self, source: &[u8], core_start: usize) -> bool {
        let (word, core_end) = (self.text.as_bytes(), core_start + self.core.len());
        let is_core = |found: &[u8]| found.eq_ignore_ascii_case(&word[self.core.clone()]);
        let earlier = (0..core_start).rev().map(|at| (source[at], move || may_end_reference(&source[..=at])));
        let later = source.iter().skip(core_end).map(|&byte| (byte, move || byte == b'&'));
        source.get(core_start..core_end).is_some_and(is_core)
            && self.may_go_on(word[self.core.end..].iter(), later)
            && self.may_go_on(word[..self.core.start].iter().rev(), earlier)
    }

    /// Compares outwards from the core. Each byte that is found comes with whether a reference may stand there.
    fn may_go_on<'w>(
        &self,
        rest: impl Iterator<Item = &'w u8>,
        found: impl Iterator<Item = (u8, impl Fn() -> bool)>,
    ) -> bool {
        let wanted = rest.map(Some).chain([None]).take(LONGEST_COMPARED);
        for (wanted, (byte, is_reference)) in wanted.zip(found) {
            match wanted {
                // These have names that need no semicolon.
                Some(b'&' | b'<' | b'>' | b'"' | 0x80..) => return true,
                Some(&wanted) if byte.to_ascii_lowercase() == wanted => {}
                None if !self.is_whole || byte <= b' ' || b"\"'=/>".contains(&byte) => return true,
                _ => return !byte.is_ascii() || is_reference(),
            }
        }
        true
    }
}

const fn core_of(text: &[u8]) -> Range<usize> {
    let (mut core, mut start, mut at) = (0..0, 0, 0);
    while at < text.len() {
        at += 1;
        if !is_plain(text[at - 1]) {
            start = at;
        } else if at - start > core.end - core.start && at - start <= SPAN {
            core = start..at;
        }
    }
    core
}

/// A numeric reference needs no semicolon.
fn may_end_reference(source: &[u8]) -> bool {
    let mut recent = source.iter().rev().take(LONGEST_COMPARED);
    source.ends_with(b";")
        || recent
            .find(|&&byte| !byte.is_ascii_hexdigit() && byte | 0x20 != b'x')
            .is_none_or(|&byte| byte == b'#')
}
