//! Searches a source, from either end, for the places where three bytes stand at given distances.

use std::ops::Range;

use super::escape;
use crate::Instructions;
use crate::simd::{BLOCK, Block, LOWER, Lanes, padded, window, with_lanes};

/// The bytes that are compared lie within this distance of a place.
pub(super) const SPAN: usize = 32;
/// How many bytes are searched at a time. With one block, some builds ran at half the speed of memory.
const RUN: usize = 4 * BLOCK;
/// Bytes in markup, commonest first. Those that are not here are rarer still.
const COMMON: &[u8] = b"eatisrnolcdpm-hgu0f1b2wvy";

/// Which of the places in a range is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    First,
    Last,
}

/// What a place may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hit {
    Literal,
    Escape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ByteTriple {
    distances: [u8; 3],
    bytes: [u8; 3],
}

impl ByteTriple {
    /// For the start of a tag.
    pub const fn of_name(name: &[u8]) -> ByteTriple {
        let last = (name.len() > 1) as usize;
        ByteTriple { distances: [0, 1, 1 + last as u8], bytes: [b'<', name[0] | LOWER, name[last] | LOWER] }
    }

    /// For the rarest bytes of `text`, which is not empty.
    pub const fn of_text(text: &[u8]) -> ByteTriple {
        let (mut triple, mut taken, mut count) = (ByteTriple { distances: [0; 3], bytes: [0; 3] }, 0u64, 0);
        while count < 3 {
            let (mut best, mut best_rarity, mut index) = (0, 0, 0);
            while index < text.len() && index < SPAN {
                let mut rarity = 0;
                while rarity < COMMON.len() && COMMON[rarity] != text[index] {
                    rarity += 1;
                }
                if rarity >= best_rarity && taken >> index & 1 == 0 {
                    (best, best_rarity) = (index, rarity);
                }
                index += 1;
            }
            (triple.distances[count], triple.bytes[count]) = (best as u8, text[best] | LOWER);
            taken |= 1 << best;
            count += 1;
        }
        triple
    }

    /// The place in `range`, nearest to one end of it, that has the three bytes and passes `confirm`. With
    /// `ESCAPES`, so may any place where a letter is not written as itself.
    #[inline(always)]
    pub fn find<const ESCAPES: bool>(
        self,
        source: &[u8],
        range: Range<usize>,
        end: End,
        instructions: Instructions,
        confirm: &dyn Fn(usize, Hit) -> bool,
    ) -> Option<usize> {
        let is_wanted = |at: usize, hit: Hit| range.contains(&at) && confirm(at, hit);
        // Blocks that start on a cache line are loaded sooner.
        let misalignment = (source.as_ptr().addr() + range.start) % BLOCK;
        let start = if range.len() > RUN { range.start.saturating_sub(misalignment) } else { range.start };
        let runs = range.end.saturating_sub(start).div_ceil(RUN);
        let (first, direction) = match end {
            End::First => (start, 1),
            End::Last => (start + runs.saturating_sub(1) * RUN, -1),
        };
        with_lanes!(instructions, lanes => {
            // Copies stay in registers, where what the closure borrows is read again after each call.
            let (triple, source, direction, mut at, mut tail) = (self, source, direction, first, None);
            for _ in 0..runs {
                let run: &[u8; RUN + SPAN] = window(source, at).unwrap_or_else(|| tail.insert(padded(source, at)));
                let (mut hits, mut any) = ([[0; 2]; RUN / BLOCK], 0);
                for (index, hits) in hits.iter_mut().enumerate() {
                    lanes.prefetch_towards(source, at + index * BLOCK, direction);
                    *hits = triple.hits::<ESCAPES>(lanes, run, index * BLOCK);
                    any |= hits[0] | hits[1];
                }
                if any != 0 && let Some(found) = first_confirmed(at, hits, end, &is_wanted) {
                    return Some(found);
                }
                at = at.wrapping_add_signed(direction * RUN as isize);
            }
            None
        })
    }

    /// The literal and the escaped ones, in the block at `at`.
    #[inline(always)]
    fn hits<const ESCAPES: bool>(self, lanes: impl Lanes, run: &[u8], at: usize) -> [u64; 2] {
        // Under AVX2, LLVM would intersect three masks one bit at a time.
        let differences = self.differences(0, lanes, run, at).union(self.differences(1, lanes, run, at));
        let literal = differences.union(self.differences(2, lanes, run, at)).with_bits(LOWER).equal(LOWER);
        [literal, if ESCAPES { escape::possible_starts(lanes.load(run, at)) } else { 0 }]
    }

    #[inline(always)]
    fn differences<L: Lanes>(self, index: usize, lanes: L, run: &[u8], at: usize) -> L::Block {
        lanes.load(run, at + usize::from(self.distances[index]) % SPAN).differences(self.bytes[index])
    }
}

#[inline(never)]
fn first_confirmed(
    start: usize,
    hits: [[u64; 2]; RUN / BLOCK],
    end: End,
    is_wanted: &dyn Fn(usize, Hit) -> bool,
) -> Option<usize> {
    for step in 0..hits.len() {
        let block = if end == End::First { step } else { hits.len() - 1 - step };
        let [literal, escaped] = hits[block];
        let mut bits = literal | escaped;
        while bits != 0 {
            let index = if end == End::First { bits.trailing_zeros() } else { bits.ilog2() };
            let at = start + block * BLOCK + index as usize;
            if is_wanted(at, if literal >> index & 1 != 0 { Hit::Literal } else { Hit::Escape }) {
                return Some(at);
            }
            bits ^= 1 << index;
        }
    }
    None
}
