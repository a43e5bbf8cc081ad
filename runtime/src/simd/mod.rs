//! Compares 64 bytes at a time. Each scan is written once, over [`Lanes`], and runs on vector
//! instructions or on their portable twin.

mod instructions;
mod masks;
pub(crate) mod near;
mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

pub use instructions::Instructions;
pub use masks::byte_masks;
pub(crate) use portable::Portable;
pub(crate) use vector::Vector;

/// How many bytes a [`Block`] holds: one for each bit of a mask.
pub(crate) const BLOCK: usize = 64;

/// Setting this bit makes ASCII letters lower case.
pub(crate) const LOWER: u8 = 0x20;
/// A word with 1 in each byte. Times a byte, it has that byte in each.
pub(crate) const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Runs the body with the [`Lanes`] of some [`Instructions`]. Whatever it calls with them must be
/// `#[inline(always)]`, closures too, or that code is compiled without the instructions.
macro_rules! with_lanes {
    ($instructions:expr, $lanes:ident => $body:expr) => {
        match $instructions.0 {
            Some(level) => fearless_simd::dispatch!(level, simd => {
                let $lanes = $crate::simd::Vector(simd);
                $body
            }),
            None => {
                let $lanes = $crate::simd::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_lanes;

/// [`Lanes::find`] with a named function. Passed directly, that would be called through a shim which is
/// not always inlined, and so lacks the instructions.
macro_rules! first_where {
    ($lanes:expr, $bytes:expr, $range:expr, $wanted:path) => {
        $lanes.find(
            $bytes,
            $range,
            #[inline(always)]
            |block| $wanted(block),
        )
    };
}
pub(crate) use first_where;

/// 64 bytes. Bit `i` of each mask is about byte `i`.
pub(crate) trait Block: Copy {
    fn equal(self, byte: u8) -> u64;
    fn at_most(self, byte: u8) -> u64;
    /// Sets `bits` in every byte, so that one comparison finds bytes that differ only in them.
    fn with_bits(self, bits: u8) -> Self;
    /// The bits in which each byte differs from `byte`.
    fn differences(self, byte: u8) -> Self;
    /// The bits of either block.
    fn union(self, other: Self) -> Self;
    fn between(self, lowest: u8, highest: u8) -> u64;
    fn among(self, set: &ByteSet) -> u64;
}

/// Bytes that differ in their low four bits, so that one table lookup finds them all.
pub(crate) struct ByteSet([u8; BLOCK]);

impl ByteSet {
    pub const fn of(members: &[u8]) -> ByteSet {
        let (mut table, mut place) = ([0; BLOCK], 0);
        while place < BLOCK {
            // No byte that is looked up here equals this.
            table[place] = place as u8 + 1;
            let mut member = 0;
            while member < members.len() {
                if members[member] as usize % 16 == place % 16 {
                    table[place] = members[member];
                }
                member += 1;
            }
            place += 1;
        }
        ByteSet(table)
    }
}

/// A way to load and search blocks.
pub(crate) trait Lanes: Copy {
    type Block: Block;

    fn block(self, bytes: &[u8; BLOCK]) -> Self::Block;

    /// Starts fetching from memory what a scan that is now at `at` will reach later.
    #[inline(always)]
    fn prefetch(self, bytes: &[u8], at: usize) {
        self.prefetch_towards(bytes, at, 1);
    }

    /// As [`Lanes::prefetch`], for a scan whose `direction` is 1 or -1.
    #[inline(always)]
    fn prefetch_towards(self, _bytes: &[u8], _at: usize, _direction: isize) {}

    /// Writes `base` plus the index of each set bit to the start of `offsets`, which has room for a
    /// whole block. What follows them there may be overwritten.
    #[inline(always)]
    fn write_offsets(self, bits: u64, base: u32, offsets: &mut [u32]) {
        write_offsets_by_eights(bits, base, offsets);
    }

    /// As [`Lanes::write_offsets`], and writes the bytes of `block` at those bits to `picked`.
    #[inline(always)]
    fn write_offsets_and_bytes(
        self,
        block: &[u8; BLOCK],
        bits: u64,
        base: u32,
        offsets: &mut [u32; BLOCK],
        picked: &mut [u8; BLOCK],
    ) {
        write_offsets_and_bytes_by_fours(block, bits, base, offsets, picked);
    }

    /// Each bit becomes the parity of the bits up to and including it.
    #[inline(always)]
    fn prefix_xor(self, mask: u64) -> u64 {
        prefix_xor_by_shifts(mask)
    }

    /// The block that starts at `at`, with zeros past the end of `bytes`.
    #[inline(always)]
    fn load(self, bytes: &[u8], at: usize) -> Self::Block {
        match window(bytes, at) {
            Some(whole) => self.block(whole),
            None => self.block(&padded(bytes, at)),
        }
    }

    /// The first offset in `range` whose bit `wanted` sets.
    #[inline(always)]
    fn find(self, bytes: &[u8], range: Range<usize>, wanted: impl Fn(Self::Block) -> u64) -> Option<usize> {
        let mut at = range.start;
        loop {
            let mask = wanted(self.load(bytes, at));
            at += mask.trailing_zeros() as usize;
            if at >= range.end {
                return None;
            }
            if mask != 0 {
                return Some(at);
            }
        }
    }
}

/// Writes eight at a time, wanted or not, because a branch on each bit would be unpredictable.
#[inline(always)]
fn write_offsets_by_eights(mut bits: u64, base: u32, offsets: &mut [u32]) {
    for group in offsets.as_chunks_mut::<8>().0 {
        for offset in group {
            *offset = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
}

#[inline(always)]
fn write_offsets_and_bytes_by_fours(
    block: &[u8; BLOCK],
    mut bits: u64,
    base: u32,
    offsets: &mut [u32; BLOCK],
    picked: &mut [u8; BLOCK],
) {
    for (offsets, picked) in offsets.as_chunks_mut::<4>().0.iter_mut().zip(picked.as_chunks_mut::<4>().0) {
        for (offset, byte) in offsets.iter_mut().zip(picked) {
            let index = bits.trailing_zeros();
            (*offset, *byte) = (base + index, block[index as usize % BLOCK]);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
}

#[inline(always)]
fn prefix_xor_by_shifts(mut mask: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        mask ^= mask << shift;
    }
    mask
}

/// The bytes from `at` on, if there are enough.
#[inline(always)]
pub(crate) fn window<const LENGTH: usize>(bytes: &[u8], at: usize) -> Option<&[u8; LENGTH]> {
    // No offset has its top bit set, and saying so spares a test for overflow.
    let at = at & isize::MAX as usize;
    bytes.get(at..at + LENGTH)?.first_chunk()
}

/// The bytes from `at` on, which are too few, and then zeros.
#[cold]
pub(crate) fn padded<const LENGTH: usize>(bytes: &[u8], at: usize) -> [u8; LENGTH] {
    let (mut block, tail) = ([0; LENGTH], bytes.get(at..).unwrap_or_default());
    block[..tail.len()].copy_from_slice(tail);
    block
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_finds_what_a_byte_loop_finds_at_every_offset() {
        let bytes: Vec<u8> = (0..300u32).map(|i| (i * 89 % 256) as u8).collect();
        for instructions in Instructions::available() {
            for start in 0..bytes.len() {
                for end in [start, (start + 64).min(bytes.len()), bytes.len()] {
                    let expected = (start..end).find(|&i| bytes[i] == 200 || bytes[i] <= 1);
                    let found = with_lanes!(instructions, lanes => {
                        lanes.find(&bytes, start..end, |block| block.equal(200) | block.at_most(1))
                    });
                    assert_eq!(found, expected, "{} {start}..{end}", instructions.name());
                }
            }
        }
    }
}
