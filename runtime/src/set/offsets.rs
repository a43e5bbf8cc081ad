//! Lists where bytes stand, 64 at a time, and finds hashes in a list.

use crate::Instructions;
use crate::simd::{BLOCK, Block, Lanes, with_lanes};

/// Setting this bit makes ASCII letters lower case.
pub(super) const LOWER: u8 = 0x20;
/// Comparing no more of some text than this keeps a search linear.
const LONGEST_COMPARED: usize = 32;

/// The offsets below `length` whose bits are set in the `mask` of their block, if there are many.
#[inline(always)]
pub(super) fn many(lanes: impl Lanes, length: usize, mut mask: impl FnMut(usize) -> u64) -> Vec<u32> {
    let (mut offsets, mut count) = (Vec::new(), 0);
    for at in (0..length).step_by(BLOCK) {
        if offsets.len() < count + BLOCK {
            offsets.resize((2 * count).max(length / 32) + BLOCK, 0);
        }
        let bits = mask(at);
        lanes.write_offsets(bits, at as u32, &mut offsets[count..count + BLOCK]);
        count += bits.count_ones() as usize;
    }
    offsets.truncate(count);
    offsets
}

/// As [`many`], if there are few, and only those that pass `test`.
#[inline(always)]
pub(super) fn few(length: usize, mask: impl Fn(usize) -> u64, test: impl Fn(usize) -> bool) -> Vec<u32> {
    let mut offsets = Vec::new();
    for at in (0..length).step_by(BLOCK) {
        let mut bits = mask(at);
        while bits != 0 {
            let offset = at + bits.trailing_zeros() as usize;
            if offset < length && test(offset) {
                offsets.push(offset as u32);
            }
            bits &= bits - 1;
        }
    }
    offsets
}

/// Every place where `text` may start, in any ASCII case.
pub(super) fn occurrences(text: &str, bytes: &[u8], instructions: Instructions) -> Vec<u32> {
    let text = &text.as_bytes()[..text.len().min(LONGEST_COMPARED)];
    let (middle, last) = (text.len() / 2, text.len() - 1);
    let [a, b, c] = [0, middle, last].map(|index| text[index] | LOWER);
    with_lanes!(instructions, lanes => few(
        bytes.len().saturating_sub(last),
        #[inline(always)]
        |at| {
            lanes.load(bytes, at).with_bits(LOWER).equal(a)
                & lanes.load(bytes, at + middle).with_bits(LOWER).equal(b)
                & lanes.load(bytes, at + last).with_bits(LOWER).equal(c)
        },
        |at| bytes[at..at + text.len()].eq_ignore_ascii_case(text),
    ))
}

/// Offsets, each with a hash of what stands there. A table would take longer to build than all the
/// searches of one page take.
pub(super) struct Hashed {
    offsets: Vec<u32>,
    hashes: Vec<u32>,
    /// One byte of each hash, for a vector search.
    digests: Vec<u8>,
}

impl Hashed {
    pub fn new(offsets: Vec<u32>, hashes: Vec<u32>) -> Hashed {
        Hashed { digests: hashes.iter().map(|&hash| digest(hash)).collect(), offsets, hashes }
    }

    /// The offsets with this hash, in order.
    pub fn find(&self, hash: u32) -> impl Iterator<Item = u32> {
        let similar = memchr::memchr_iter(digest(hash), &self.digests);
        similar.filter(move |&index| self.hashes[index] == hash).map(|index| self.offsets[index])
    }
}

#[inline(always)]
fn digest(hash: u32) -> u8 {
    (hash.wrapping_mul(0x9E37_79B1) >> 24) as u8
}
