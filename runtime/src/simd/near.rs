//! Searches of a few bytes. They use the instructions that every processor of the target has, so they are
//! inlined where choosing better ones would take longer than the search.

use std::ops::{BitOr, Not, Range};

use fearless_simd::prelude::*;
use fearless_simd::{mask8x16, u8x16};

#[cfg(target_arch = "x86_64")]
use fearless_simd::Sse2 as Baseline;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use fearless_simd::Neon as Baseline;

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
use fearless_simd::Fallback as Baseline;

#[inline(always)]
fn baseline() -> Baseline {
    #[cfg(target_arch = "x86_64")]
    return fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2");
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    return fearless_simd::Level::baseline().as_neon().expect("the target has NEON");
    #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
    Baseline::new()
}

const WIDTH: usize = 16;

/// Sixteen bytes.
#[derive(Clone, Copy)]
pub(crate) struct Bytes(u8x16<Baseline>);

/// Which of some [`Bytes`] pass a test.
#[derive(Clone, Copy)]
pub(crate) struct Passing(mask8x16<Baseline>);

impl Bytes {
    #[inline(always)]
    pub fn equal(self, byte: u8) -> Passing {
        Passing(self.0.simd_eq(byte))
    }

    #[inline(always)]
    pub fn at_most(self, byte: u8) -> Passing {
        Passing(self.0.simd_le(byte))
    }
}

impl BitOr for Passing {
    type Output = Passing;

    #[inline(always)]
    fn bitor(self, other: Passing) -> Passing {
        Passing(self.0 | other.0)
    }
}

impl Not for Passing {
    type Output = Passing;

    #[inline(always)]
    fn not(self) -> Passing {
        Passing(!self.0)
    }
}

/// A bit for each of the `LENGTH` bytes from `at` on that is `wanted`. Past the end, bytes are zero.
#[inline(always)]
pub(crate) fn bits<const LENGTH: usize>(bytes: &[u8], at: usize, wanted: impl Fn(Bytes) -> Passing) -> u64 {
    let tail;
    let window: &[u8; LENGTH] = match super::window(bytes, at) {
        Some(window) => window,
        None => {
            tail = super::padded(bytes, at);
            &tail
        }
    };
    let mut bits = 0;
    for (index, part) in window.as_chunks::<WIDTH>().0.iter().enumerate() {
        bits |= wanted(Bytes(u8x16::from_slice(baseline(), part))).0.to_bitmask() << (index * WIDTH);
    }
    bits
}

/// The offsets in `range` whose bytes are `wanted`, looking at `STEP` bytes at a time.
#[inline(always)]
pub(crate) fn places<const STEP: usize>(
    bytes: &[u8],
    range: Range<usize>,
    wanted: impl Fn(Bytes) -> Passing + Copy,
) -> impl Iterator<Item = usize> {
    let (mut base, mut found) = (range.start, bits::<STEP>(bytes, range.start, wanted));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 {
                base += STEP;
                if base >= range.end {
                    return None;
                }
                found = bits::<STEP>(bytes, base, wanted);
            }
            let at = base + found.trailing_zeros() as usize;
            found &= found - 1;
            (at < range.end).then_some(at)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_those_that_a_byte_loop_finds_at_every_offset() {
        let bytes: Vec<u8> = (0..200u32).map(|i| (i * 89 % 256) as u8).collect();
        let wanted = |bytes: Bytes| bytes.equal(178) | bytes.at_most(9) | !bytes.at_most(250);
        for start in 0..=bytes.len() {
            for end in start..=bytes.len() {
                let expected =
                    Vec::from_iter((start..end).filter(|&at| matches!(bytes[at], 178 | ..=9 | 251..)));
                assert_eq!(Vec::from_iter(places::<16>(&bytes, start..end, wanted)), expected);
                assert_eq!(Vec::from_iter(places::<64>(&bytes, start..end, wanted)), expected);
            }
        }
    }
}
