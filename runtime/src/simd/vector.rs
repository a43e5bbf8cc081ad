//! Blocks on vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::{BLOCK, Block, ByteSet, Lanes};
#[cfg(target_arch = "x86_64")]
use super::{prefix_xor_by_shifts, write_offsets_and_bytes_by_fours, write_offsets_by_eights, x86};

#[derive(Clone, Copy)]
pub(crate) struct Vector<S>(pub(crate) S);

impl<S: Simd> Lanes for Vector<S> {
    type Block = u8x64<S>;

    #[inline(always)]
    fn block(self, bytes: &[u8; BLOCK]) -> u8x64<S> {
        u8x64::from_slice(self.0, bytes)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn prefetch_towards(self, bytes: &[u8], at: usize, direction: isize) {
        if let Some(sse2) = self.0.level().as_sse2() {
            x86::prefetch(sse2, bytes, at, direction);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn prefix_xor(self, mask: u64) -> u64 {
        match self.0.level().as_avx512() {
            Some(avx512) => x86::prefix_xor(avx512, mask),
            None => prefix_xor_by_shifts(mask),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn write_offsets(self, bits: u64, base: u32, offsets: &mut [u32]) {
        match self.0.level().as_avx512() {
            Some(avx512) if bits.count_ones() <= 16 => {
                x86::write_sixteen_offsets(avx512, bits, base, offsets)
            }
            _ => write_offsets_by_eights(bits, base, offsets),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn write_offsets_and_bytes(
        self,
        block: &[u8; BLOCK],
        bits: u64,
        base: u32,
        offsets: &mut [u32; BLOCK],
        picked: &mut [u8; BLOCK],
    ) {
        match self.0.level().as_avx512() {
            Some(avx512) => x86::write_offsets_and_bytes(avx512, block, bits, base, offsets, picked),
            None => write_offsets_and_bytes_by_fours(block, bits, base, offsets, picked),
        }
    }
}

impl<S: Simd> Block for u8x64<S> {
    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        self.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    fn at_most(self, byte: u8) -> u64 {
        self.simd_le(byte).to_bitmask()
    }

    #[inline(always)]
    fn with_bits(self, bits: u8) -> Self {
        self | bits
    }

    #[inline(always)]
    fn differences(self, byte: u8) -> Self {
        self ^ byte
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn between(self, lowest: u8, highest: u8) -> u64 {
        (self - lowest).at_most(highest - lowest)
    }

    #[inline(always)]
    fn among(self, set: &ByteSet) -> u64 {
        u8x64::from_slice(self.simd, &set.0).swizzle_dyn_within_blocks(self & 15).simd_eq(self).to_bitmask()
    }
}
