//! Sets of a tape's entries.

use std::ops::Range;

const BITS: u32 = u64::BITS;

/// A bit for each entry. The default has none, and allocates nothing.
#[derive(Default)]
pub(super) struct Entries(Vec<u64>);

impl Entries {
    pub fn of_masks(masks: Vec<u64>) -> Entries {
        Entries(masks)
    }

    /// Adds some of `length` entries.
    #[inline]
    pub fn insert(&mut self, mut range: Range<u32>, length: u32) {
        if self.0.is_empty() {
            self.0 = vec![0; length.div_ceil(BITS) as usize];
        }
        while range.start < range.end {
            let count = (BITS - range.start % BITS).min(range.end - range.start);
            self.0[(range.start / BITS) as usize] |= u64::MAX >> (BITS - count) << (range.start % BITS);
            range.start += count;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&mask| mask == 0)
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|mask| mask.count_ones()).sum()
    }

    pub fn intersection(mut self, other: &Entries) -> Entries {
        self.0.truncate(other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
        self
    }

    pub fn union(self, other: Entries) -> Entries {
        let (mut longer, shorter) = if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        longer.0.iter_mut().zip(shorter.0).for_each(|(own, other)| *own |= other);
        longer
    }

    /// The first entry of the set in `range`.
    #[inline]
    pub fn first_in(&self, range: Range<u32>) -> Option<u32> {
        let mut at = range.start;
        while at < range.end {
            let mask = self.0.get((at / BITS) as usize)? >> (at % BITS);
            if mask != 0 {
                return Some(at + mask.trailing_zeros()).filter(|&found| found < range.end);
            }
            at += BITS - at % BITS;
        }
        None
    }
}
