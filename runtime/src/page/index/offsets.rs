//! Lists where bytes stand, 64 at a time, and finds hashes in a list.

use crate::simd::{BLOCK, Lanes};

/// Moves masks towards later bytes, from block to block.
#[derive(Default)]
pub(super) struct Delay(u64);

impl Delay {
    /// The bits of the bytes that stand `distance` after those of `mask`, or of the block before.
    #[inline(always)]
    pub fn by(&mut self, distance: usize, mask: u64) -> u64 {
        let both = u128::from(mask) << BLOCK | u128::from(std::mem::replace(&mut self.0, mask));
        (both << (distance % BLOCK) >> BLOCK) as u64
    }
}

/// The offsets whose bits are set in the `mask` of their block, if there are many.
#[inline(always)]
pub(super) fn many<L: Lanes>(lanes: L, bytes: &[u8], mut mask: impl FnMut(L::Block) -> u64) -> Vec<u32> {
    let (mut offsets, mut count) = (vec![0; 1024], 0);
    for at in (0..bytes.len()).step_by(BLOCK) {
        if offsets.len() < count + BLOCK {
            offsets.extend_from_within(..);
        }
        let bits = mask(lanes.load(bytes, at));
        lanes.write_offsets(bits, at as u32, &mut offsets[count..count + BLOCK]);
        count += bits.count_ones() as usize;
    }
    offsets.truncate(count);
    offsets
}

/// As [`many`], if there are few.
#[inline(always)]
pub(super) fn few<L: Lanes>(lanes: L, bytes: &[u8], mut mask: impl FnMut(L::Block) -> u64) -> Vec<u32> {
    let (mut offsets, (blocks, rest)) = (Vec::new(), bytes.as_chunks());
    for (index, block) in blocks.iter().enumerate() {
        let bits = mask(lanes.block(block));
        if bits != 0 {
            push_offsets(bits, index * BLOCK, &mut offsets);
        }
    }
    let last = mask(lanes.load(rest, 0)) & !(u64::MAX << rest.len());
    push_offsets(last, blocks.len() * BLOCK, &mut offsets);
    offsets
}

#[inline(always)]
fn push_offsets(mut bits: u64, base: usize, offsets: &mut Vec<u32>) {
    while bits != 0 {
        offsets.push(base as u32 + bits.trailing_zeros());
        bits &= bits - 1;
    }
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
