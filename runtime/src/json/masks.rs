//! What each byte of a block is: escaped, inside a string, a bracket. There is no branch for each
//! byte, and nothing here knows the grammar, so any pass over the text can be built on these masks.

use crate::simd::{Block, Lanes};

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
/// All that tells `{` from `[`, and `}` from `]`.
pub(crate) const CURLY_BIT: u8 = 0x20;

/// The opening and the closing brackets, of both shapes.
#[inline(always)]
pub(super) fn brackets(block: impl Block) -> (u64, u64) {
    let curly = block.with_bits(CURLY_BIT);
    (curly.equal(b'{'), curly.equal(b'}'))
}

/// The bits up to and including the lowest one that is set; all bits if there is none.
#[inline(always)]
pub(super) fn through_first(mask: u64) -> u64 {
    mask ^ mask.wrapping_sub(1)
}

/// Follows backslashes from block to block.
#[derive(Clone, Copy, Default)]
pub(super) struct Escapes {
    /// 1 if the first byte of the next block is escaped.
    carry: u64,
}

impl Escapes {
    /// The bytes that a backslash escapes.
    #[inline(always)]
    pub fn escaped(&mut self, backslashes: u64) -> u64 {
        if backslashes | self.carry == 0 {
            return 0;
        }
        // Every second backslash of a run escapes. Adding a run's first bit clears the run, which
        // tells those that start on an even bit from the others.
        let runs = backslashes & !self.carry;
        let even_starts = runs & !(runs << 1) & EVEN_BITS;
        let odd_runs = runs & runs.wrapping_add(even_starts);
        let escaping = runs & (odd_runs ^ EVEN_BITS);
        escaping << 1 | std::mem::replace(&mut self.carry, escaping >> 63)
    }
}

/// Follows strings from block to block, starting outside one.
#[derive(Default)]
pub(super) struct Strings {
    escapes: Escapes,
    /// All ones if the next block starts inside a string.
    open: u64,
}

impl Strings {
    /// The bytes of strings, with the opening quote and without the closing one, and those of them that a
    /// backslash escapes.
    #[inline(always)]
    pub fn inside_and_escaped(&mut self, lanes: impl Lanes, block: impl Block) -> (u64, u64) {
        let (quotes, mut backslashes) = (block.equal(b'"'), block.equal(b'\\'));
        loop {
            let mut escapes = self.escapes;
            let escaped = escapes.escaped(backslashes);
            let inside = lanes.prefix_xor(quotes & !escaped) ^ self.open;
            let stray = backslashes & !inside;
            if stray == 0 {
                *self = Strings { escapes, open: (inside >> 63).wrapping_neg() };
                return (inside, escaped);
            }
            // Outside a string a backslash escapes nothing. The mask is right up to the first one.
            backslashes ^= stray & through_first(stray);
        }
    }

    /// Whether the last block ended inside a string.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.open != 0
    }
}
