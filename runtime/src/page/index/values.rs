//! The values that a text gives to an attribute, found without any tree.
//!
//! Every `name=` counts, also in a script, a comment or another value. So the true attributes of
//! every tree of the text are among them.

use std::cell::OnceCell;
use std::ops::Range;

use super::offsets::{Delay, Hashed, many};
use crate::case::folded;
use crate::html::tokenizer::Attributes;
use crate::prefilter::occurrences;
use crate::simd::{BLOCK, Block, LOWER, Lanes, with_lanes};
use crate::{Instructions, TextKind, decode};

/// A column for each attribute that has been asked about.
#[derive(Default)]
pub(in crate::page) struct Values {
    /// Where each name that precedes a `=` ends, by its last two bytes.
    name_ends: Option<Hashed>,
    columns: Vec<(String, Option<Column>)>,
}

/// All the values of one attribute.
#[derive(Default)]
pub(super) struct Column {
    /// Each is decoded, folded but for ASCII, and followed by a space.
    text: Vec<u8>,
    /// For each value, where it ends in `text` and where its name stands in the source.
    places: Vec<(u32, u32)>,
    /// Where each word of `text` starts.
    words: OnceCell<Hashed>,
}

impl Values {
    /// `None` if false values overlap so much that listing them would not be linear.
    pub(super) fn column(&mut self, name: &str, source: &str, instructions: Instructions) -> Option<&Column> {
        let index = self.columns.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            let ends = self.name_ends.get_or_insert_with(|| name_ends(source.as_bytes(), instructions));
            let column =
                with_lanes!(instructions, lanes => Column::read(lanes, name.as_bytes(), ends, source));
            self.columns.push((name.to_owned(), column));
            self.columns.len() - 1
        });
        self.columns[index].1.as_ref()
    }
}

fn name_ends(source: &[u8], instructions: Instructions) -> Hashed {
    let [mut one, mut two] = <[Delay; 2]>::default();
    let mut ends = with_lanes!(instructions, lanes => many(
        lanes,
        source,
        #[inline(always)]
        |block| {
            // This leaves out the operators and one-letter names of scripts.
            let in_name = block.with_bits(LOWER).between(b'a', b'z') | block.between(b'-', b'9');
            let may_end_name = in_name & two.by(1, in_name) | block.at_most(b' ');
            block.equal(b'=') & one.by(1, may_end_name)
        },
    ));
    let ending = |end: &mut u32| {
        let before = &source[..*end as usize];
        // One space is common in scripts, and is passed without a branch.
        let name = before[..before.len() - usize::from(before.last() == Some(&b' '))].trim_ascii_end();
        *end = name.len() as u32;
        ending(name)
    };
    let endings = ends.iter_mut().map(ending).collect();
    Hashed::new(ends, endings)
}

#[inline(always)]
fn ending(name: &[u8]) -> u32 {
    name.last_chunk().map_or(0, |&last| u16::from_le_bytes(last) | u16::from_le_bytes([LOWER; 2])).into()
}

impl Column {
    #[inline(always)]
    fn read(lanes: impl Lanes, name: &[u8], ends: &Hashed, source: &str) -> Option<Column> {
        let (bytes, mut column, mut read) = (source.as_bytes(), Column::default(), 0);
        for end in ends.find(ending(name)).map(|end| end as usize) {
            let Some(start) = end.checked_sub(name.len()).filter(|&start| start > 0) else { continue };
            let written = &bytes[start..end];
            let is_name = written == name || written.eq_ignore_ascii_case(name);
            if !is_name || !matches!(bytes[start - 1], 0..=b' ' | b'/' | b'"' | b'\'') {
                continue;
            }
            if !column.push_plain(lanes, &bytes[end..]) {
                let value = Attributes::new(bytes, start).next().map_or(end..end, |found| found.value);
                read += value.len();
                column.push_decoded(&source[value]);
            }
            if read.max(column.text.len()) > bytes.len() {
                return None;
            }
            column.text.push(b' ');
            column.places.push((column.text.len() as u32, start as u32));
        }
        Some(column)
    }

    /// Takes a value that is in double quotes and needs no decoding, as most do.
    #[inline(always)]
    fn push_plain(&mut self, lanes: impl Lanes, after_name: &[u8]) -> bool {
        let (Some(mut rest), before) = (after_name.strip_prefix(b"=\""), self.text.len()) else {
            return false;
        };
        while let Some(chunk) = rest.first_chunk::<BLOCK>() {
            let block = lanes.block(chunk);
            let stops = block.equal(b'"') | block.equal(b'&') | !block.between(1, 0x7F);
            let plain = stops.trailing_zeros() as usize;
            // Copying a whole block is quicker than copying a part.
            self.text.extend_from_slice(chunk);
            self.text.truncate(self.text.len() - BLOCK + plain);
            match chunk.get(plain) {
                Some(b'"') => return true,
                Some(_) => break,
                None => rest = &rest[BLOCK..],
            }
        }
        self.text.truncate(before);
        false
    }

    #[inline(never)]
    fn push_decoded(&mut self, value: &str) {
        let mut push = |value: &str| match value.is_ascii() {
            true => self.text.extend_from_slice(value.as_bytes()),
            false => self.text.extend_from_slice(folded(value).as_bytes()),
        };
        // The column serves HTML and XML, where a reference needs its semicolon.
        let [in_html, in_xml] =
            [TextKind::Attribute, TextKind::RawWithReferences].map(|kind| decode(value, kind));
        push(&in_html);
        if in_xml != in_html {
            push(" ");
            push(&in_xml);
        }
    }

    /// Where the source may have the attribute with this word.
    pub fn with_word(&self, word: &str, instructions: Instructions) -> impl Iterator<Item = u32> {
        let words = self.words.get_or_init(|| words(&self.text, instructions));
        words.find(word_hash(word.as_bytes(), 0..word.len())).map(|at| self.in_source(at))
    }

    /// Where the source may have the attribute with this text.
    pub fn with_part(&self, part: &str, instructions: Instructions) -> impl Iterator<Item = u32> {
        occurrences(part, &self.text, instructions).into_iter().map(|at| self.in_source(at))
    }

    fn in_source(&self, at: u32) -> u32 {
        self.places[self.places.partition_point(|&(end, _)| end <= at)].1
    }
}

fn words(text: &[u8], instructions: Instructions) -> Hashed {
    let mut previous = Delay::default();
    let edges = with_lanes!(instructions, lanes => many(
        lanes,
        text,
        #[inline(always)]
        |block| {
            let in_word = !block.at_most(b' ');
            in_word ^ previous.by(1, in_word)
        },
    ));
    let words = edges.as_chunks().0.iter();
    let hashes = words.clone().map(|&[start, end]| word_hash(text, start as usize..end as usize));
    Hashed::new(words.map(|&[start, _]| start).collect(), hashes.collect())
}

/// Of a word's length and its first and last eight bytes, in any ASCII case.
#[inline(always)]
fn word_hash(text: &[u8], word: Range<usize>) -> u32 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let width = word.len().min(8);
    let part = |at: usize| {
        let bytes = match text[at..].first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => text[at..].iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
        };
        (bytes | u64::from_le_bytes([LOWER; 8])) & u64::MAX >> (64 - 8 * width)
    };
    let mixed =
        part(word.start).wrapping_mul(ODD).rotate_left(29) ^ part(word.end - width) ^ word.len() as u64;
    (mixed.wrapping_mul(ODD) >> 32) as u32
}
