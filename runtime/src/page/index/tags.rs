//! A complete tape's elements, by name and by where their tags are written.

use super::entries::Entries;
use crate::html::tape::{EntryKind, Tape};
use crate::simd::{BLOCK, Block, Lanes, with_lanes};
use crate::{Instructions, Name};

pub(super) struct Tags {
    /// For each entry, a byte of its name if it opens an element, and else zero. It ends with a whole block.
    names: Vec<u8>,
    /// Where each tag starts, in the upper half, and the entry that it gives attributes to. Sorted.
    /// In a browser's tree an element may have several tags, and a tag several elements.
    starts: Vec<u64>,
    length: u32,
}

impl Tags {
    pub fn of(tape: &Tape) -> Tags {
        let entries = tape.entries.as_slice();
        let mut names = vec![0; entries.len().next_multiple_of(BLOCK)];
        let (mut starts, mut count, mut is_amended) = (vec![0; entries.len()], 0, false);
        // Plain stores, because a branch on each entry would be unpredictable.
        for (index, (entry, name)) in entries.iter().zip(&mut names).enumerate() {
            let opens = entry.kind == EntryKind::Open;
            *name = u8::from(opens) * digest(entry.name);
            starts[count] = u64::from(entry.start) << 32 | index as u64;
            count += usize::from(opens & (entry.start != entry.end));
            is_amended |= entry.kind == EntryKind::Amendment;
        }
        starts.truncate(count);
        if is_amended {
            let mut element = 0;
            for (index, entry) in entries.iter().enumerate() {
                match entry.kind {
                    EntryKind::Amendment => starts.push(u64::from(entry.close) << 32 | element),
                    _ => element = index as u64,
                }
            }
        }
        if !starts.is_sorted() {
            starts.sort();
        }
        Tags { names, starts, length: tape.len() }
    }

    /// At least the elements with this name.
    pub fn named(&self, name: Name, instructions: Instructions) -> Entries {
        let (blocks, wanted) = (self.names.as_chunks().0, digest(name));
        let mut masks = vec![0; blocks.len()];
        with_lanes!(instructions, lanes => for (mask, block) in masks.iter_mut().zip(blocks) {
            *mask = lanes.block(block).equal(wanted);
        });
        Entries::of_masks(masks)
    }

    /// At least the elements in whose tags these ascending `offsets` lie.
    pub fn around(&self, offsets: impl Iterator<Item = u32>) -> Entries {
        let (mut elements, mut passed) = (Entries::default(), 0);
        for offset in offsets {
            let end = self.starts.partition_point(|&tag| tag >> 32 <= u64::from(offset));
            let earlier = &self.starts[std::mem::replace(&mut passed, end)..end];
            for &tag in earlier.iter().rev().take_while(|&&tag| tag >> 32 == self.starts[end - 1] >> 32) {
                elements.insert(tag as u32..tag as u32 + 1, self.length);
            }
        }
        elements
    }
}

/// Not zero.
#[inline(always)]
fn digest(name: Name) -> u8 {
    name.low_byte().max(1)
}
