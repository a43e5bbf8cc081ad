//! JSON checked against RFC 8259 and kept as a flat list of tokens, which can be read as a tree.
//!
//! [`scan`] finds the tokens 64 bytes at a time, and [`grammar`] checks them 64 tokens at a time.

mod grammar;
mod scan;
pub(crate) mod words;

use crate::simd::with_lanes;
use crate::{Error, Instructions};

/// The brackets, separators, strings and bare words of a document. A value is its first token.
pub(crate) struct Tokens {
    /// The first byte of each.
    pub kinds: Vec<u8>,
    /// The offset of each. The brackets of a container that is not empty have links in its place:
    /// the opening one how many tokens on it closes, the closing one how many back its parent opens.
    pub slots: Vec<u32>,
}

/// Something wrong, at a byte or at a token.
#[derive(Clone, Copy)]
struct Fault {
    at: usize,
    problem: &'static str,
}

const CUT_OFF: &str = "the document ends too soon";

impl Tokens {
    /// Reads the document that starts at `start`.
    pub fn read(bytes: &[u8], start: usize, instructions: Instructions) -> Result<Tokens, Error> {
        let scan = || with_lanes!(instructions, lanes => scan::scan(lanes, bytes, start));
        let (mut tokens, in_token) = scan();
        let in_order = with_lanes!(instructions, lanes => grammar::check_and_link(lanes, bytes, &mut tokens));
        let in_order = in_order.err().map(|fault| {
            // Links have overwritten the offsets of brackets.
            let at = scan().0.slots.get(fault.at).map_or(bytes.len(), |&offset| offset as usize);
            Fault { at, ..fault }
        });
        // A word that is out of place is reported as that, as a stream does before it has the whole word.
        match in_order.into_iter().chain(in_token).min_by_key(|fault| fault.at) {
            Some(Fault { at, problem }) => Err(Error::InvalidJson { offset: at, problem }),
            None => Ok(tokens),
        }
    }
}

/// Moves masks on by one bit, from block to block.
#[derive(Default)]
struct Successors(u64);

impl Successors {
    #[inline(always)]
    fn of(&mut self, mask: u64) -> u64 {
        mask << 1 | std::mem::replace(&mut self.0, mask >> 63)
    }
}

/// The index of each set bit, lowest first.
#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
