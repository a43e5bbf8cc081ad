//! Finds where a start tag may stand, by searching the source as plain text.
//!
//! That is several times as fast as building a tree, and tells how much of one a pattern needs. A search
//! also finds what only looks like the tag, as in a script, but it never misses the tag itself.

pub(crate) mod escape;
mod triple;
mod word;

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;

pub(crate) use triple::End;
use triple::{ByteTriple, SPAN};
pub use word::Word;

use crate::html::tokenizer::{Attributes, ends_name};
use crate::{Instructions, Text};

/// A tag that is longer than this is taken to hold any word, which keeps a search linear.
const LONGEST_READ: usize = 1024;

/// What the source must have where some start tag is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prefilter {
    /// An ASCII name straight after `<`, and perhaps a word in the same tag.
    Tag(Text<'static>, Option<Word>),
    /// A word, in a tag of any name.
    Word(Word),
}

impl Prefilter {
    /// The offset in `range`, nearest to one end of it, that may lie in such a tag.
    pub(crate) fn find(
        &self,
        source: &str,
        range: Range<usize>,
        end: End,
        instructions: Instructions,
    ) -> Option<usize> {
        let (name, word) = match self {
            Prefilter::Tag(name, word) => (name.as_bytes(), word),
            Prefilter::Word(word) => return word.find(source, range, end, instructions),
        };
        let bytes = source.as_bytes();
        ByteTriple::of_name(name).find::<false>(bytes, range, end, instructions, &|at, _| {
            let is_named = |name: &[u8]| {
                let found = bytes.get(at + 1..at + 2 + name.len()).and_then(<[u8]>::split_last);
                found.is_some_and(|(&next, found)| ends_name(next) && found.eq_ignore_ascii_case(name))
            };
            let holds = |word: &Word| {
                let read = &bytes[..bytes.len().min(at + LONGEST_READ)];
                let tag_end = Attributes::of_tag(read, at).finish();
                tag_end.is_none_or(|tag| word.find(source, at..tag.end, End::First, instructions).is_some())
            };
            // A browser reads `<image>` as `<img>`.
            bytes[at] == b'<'
                && (is_named(name) || name == b"img" && is_named(b"image"))
                && word.as_ref().is_none_or(holds)
        })
    }
}

impl fmt::Display for Prefilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Prefilter::Tag(name, None) => write!(formatter, "<{name}>"),
            Prefilter::Tag(name, Some(word)) => write!(formatter, "<{name} {}>", word.parts().0),
            Prefilter::Word(word) => write!(formatter, "<* {}>", word.parts().0),
        }
    }
}

/// The offset after the last match of `prefilters` in the source, or else `from` if there is none after that.
pub(crate) fn past_last(
    prefilters: &[Prefilter],
    source: &str,
    from: usize,
    instructions: Instructions,
) -> usize {
    prefilters.iter().fold(from, |from, prefilter| {
        prefilter.find(source, from..source.len(), End::Last, instructions).map_or(from, |last| last + 1)
    })
}

/// Whether any of `prefilters` matches in `range`.
pub(crate) fn any_in(
    prefilters: &[Prefilter],
    source: &str,
    range: Range<usize>,
    instructions: Instructions,
) -> bool {
    prefilters
        .iter()
        .any(|prefilter| prefilter.find(source, range.clone(), End::First, instructions).is_some())
}

/// Every place where `text`, which is not empty, may start in any ASCII case.
pub(crate) fn occurrences(text: &str, bytes: &[u8], instructions: Instructions) -> Vec<u32> {
    // Comparing no more than this keeps the search linear.
    let (text, places) = (&text.as_bytes()[..text.len().min(SPAN)], RefCell::new(Vec::new()));
    ByteTriple::of_text(text).find::<false>(bytes, 0..bytes.len(), End::First, instructions, &|at, _| {
        if bytes[at..].get(..text.len()).is_some_and(|found| found.eq_ignore_ascii_case(text)) {
            places.borrow_mut().push(at as u32);
        }
        false
    });
    places.into_inner()
}

const fn bytes_of<'t>(text: &'t Text<'_>) -> &'t [u8] {
    match text {
        Text::Borrowed(text) => text.as_bytes(),
        Text::Owned(text) => text.as_bytes(),
    }
}
