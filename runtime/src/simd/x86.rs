//! What has no portable form.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{kernel, u8x64, u32x16};

/// The processor's own prefetcher stalls while tags are being nested, and at each page of memory.
const PREFETCH_DISTANCE: isize = 2048;

kernel!(
    #[inline(always)]
    pub(super) fn prefetch(_sse2: Sse2, bytes: &[u8], at: usize, direction: isize) {
        let later = bytes.as_ptr().wrapping_add(at).wrapping_offset(direction * PREFETCH_DISTANCE);
        _mm_prefetch::<_MM_HINT_T0>(later.cast());
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn write_sixteen_offsets(avx512: Avx512, bits: u64, base: u32, offsets: &mut [u32]) {
        let indexes = u8x64::from_fn(avx512, |index| index as u8);
        let packed = _mm512_castsi512_si128(_mm512_maskz_compress_epi8(bits, indexes.into()));
        let widened: u32x16<_> = _mm512_cvtepu8_epi32(packed).simd_into(avx512);
        (widened + base).store_slice(&mut offsets[..16]);
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn write_offsets_and_bytes(
        avx512: Avx512,
        block: &[u8; 64],
        bits: u64,
        base: u32,
        offsets: &mut [u32; 64],
        picked: &mut [u8; 64],
    ) {
        let bytes = _mm512_maskz_compress_epi8(bits, u8x64::from_slice(avx512, block).into());
        let bytes: u8x64<_> = bytes.simd_into(avx512);
        bytes.store_slice(picked);
        let indexes = u8x64::from_fn(avx512, |index| index as u8);
        let mut packed = _mm512_maskz_compress_epi8(bits, indexes.into());
        for (group, offsets) in (1..).zip(offsets.as_chunks_mut::<16>().0) {
            let widened: u32x16<_> = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)).simd_into(avx512);
            (widened + base).store_slice(offsets);
            if bits.count_ones() <= 16 * group {
                break;
            }
            packed = _mm512_alignr_epi32::<4>(packed, packed);
        }
    }
);

kernel!(
    #[inline(always)]
    pub(super) fn prefix_xor(_avx512: Avx512, mask: u64) -> u64 {
        _mm_cvtsi128_si64(_mm_clmulepi64_si128::<0>(_mm_cvtsi64_si128(mask as i64), _mm_set1_epi8(-1))) as u64
    }
);
