//! The twin of the vector code, in plain byte loops.

use super::{BLOCK, Block, ByteSet, Lanes};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Lanes for Portable {
    type Block = [u8; BLOCK];

    fn block(self, bytes: &[u8; BLOCK]) -> [u8; BLOCK] {
        *bytes
    }
}

impl Block for [u8; BLOCK] {
    fn equal(self, byte: u8) -> u64 {
        mask_of(&self, |other| other == byte)
    }

    fn at_most(self, byte: u8) -> u64 {
        mask_of(&self, |other| other <= byte)
    }

    fn with_bits(self, bits: u8) -> Self {
        self.map(|byte| byte | bits)
    }

    fn differences(self, byte: u8) -> Self {
        self.map(|other| other ^ byte)
    }

    fn union(self, other: Self) -> Self {
        std::array::from_fn(|index| self[index] | other[index])
    }

    fn between(self, lowest: u8, highest: u8) -> u64 {
        mask_of(&self, |byte| (lowest..=highest).contains(&byte))
    }

    fn among(self, set: &ByteSet) -> u64 {
        mask_of(&self, |byte| set.0[usize::from(byte % 16)] == byte)
    }
}

fn mask_of(block: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> u64 {
    block.iter().enumerate().fold(0, |mask, (index, &byte)| mask | u64::from(test(byte)) << index)
}
