//! Finds the tokens, and checks what lies inside strings and numbers.

use super::{CUT_OFF, Fault, Successors, Tokens, set_bits, words};
use crate::json::escape::code_unit;
use crate::json::masks::{CURLY_BIT, Strings};
use crate::simd::{BLOCK, Block, ByteSet, Lanes};

const SPACES: ByteSet = ByteSet::of(b" \t\n\r");
/// With [`CURLY_BIT`] set. Two control characters pass too, and are refused as tokens.
const PUNCTUATION: ByteSet = ByteSet::of(b"{},:");
/// Tokens are gathered in the nearest cache, this many at a time, where spare writes do no harm.
const BATCH: usize = 1024;
/// A first guess at the room needed.
const BYTES_PER_TOKEN: usize = 8;
/// Up to this many tokens, there is room to spare instead. Lists that have to grow leave holes in the heap,
/// for which glibc hands it back to the system after each document, and that takes longer than the scan.
const SPARE_TOKENS: usize = 1 << 18;

/// The tokens, and the first fault inside one. Tokens after that may be left out.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, bytes: &[u8], start: usize) -> (Tokens, Option<Fault>) {
    let room = (bytes.len() / BYTES_PER_TOKEN).max(SPARE_TOKENS.min(bytes.len() / 2));
    let mut tokens = Tokens { kinds: Vec::with_capacity(room), slots: Vec::with_capacity(room) };
    let (mut kinds, mut offsets) = ([0; BATCH + BLOCK], [0; BATCH + BLOCK]);
    let (whole, rest) = bytes[start..].as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    last[..rest.len()].copy_from_slice(rest);

    let (mut strings, mut after_word, mut after_digit) = <(Strings, Successors, Successors)>::default();
    let (mut at, mut fault) = (start, None);
    for blocks in [whole, &[last]] {
        let mut blocks = blocks.iter();
        while blocks.len() > 0 && fault.is_none() {
            let mut count = 0;
            while count < BATCH
                && let Some(source) = blocks.next()
            {
                let block = lanes.block(source);
                lanes.prefetch(bytes, at);
                let (inside, escaped) = strings.inside_and_escaped(lanes, block);
                let quotes = block.equal(b'"') & !escaped;
                let punctuation = block.with_bits(CURLY_BIT).among(&PUNCTUATION) & !inside;
                let word = !(inside | quotes | punctuation | block.among(&SPACES));
                let word_starts = word & !after_word.of(word);
                let starts = punctuation | quotes & inside | word_starts;
                if let (Some(offsets), Some(kinds)) =
                    (offsets[count..].first_chunk_mut(), kinds[count..].first_chunk_mut())
                {
                    lanes.write_offsets_and_bytes(source, starts, at as u32, offsets, kinds);
                }
                count += starts.count_ones() as usize;

                let digits = block.between(b'0', b'9') & word;
                // The carry runs to the end of a word's first digits. A point there needs only a digit after it.
                let points =
                    block.equal(b'.') & (digits | word_starts).wrapping_add(word_starts) & digits >> 1;
                let past_digits = after_digit.of(digits) & (word ^ digits) & !points;
                let controls = block.at_most(0x1F) & inside;
                if controls | escaped | past_digits != 0 {
                    fault = first_fault(bytes, at, controls, escaped, past_digits);
                    if fault.is_some() {
                        break;
                    }
                }
                at += BLOCK;
            }
            tokens.kinds.extend_from_slice(&kinds[..count]);
            tokens.slots.extend_from_slice(&offsets[..count]);
        }
    }
    (tokens, fault.or(strings.is_open().then_some(Fault { at: bytes.len(), problem: CUT_OFF })))
}

/// Looks at what the masks of the block at `base` could not settle.
#[inline(never)]
fn first_fault(bytes: &[u8], base: usize, controls: u64, escaped: u64, past_digits: u64) -> Option<Fault> {
    set_bits(controls | escaped | past_digits).find_map(|bit| {
        let at = base + bit;
        if past_digits >> bit & 1 != 0 {
            let start = words::start(bytes, at);
            return (!words::is_valid(&bytes[start..]))
                .then_some(Fault { at: start, problem: words::INVALID });
        }
        match bytes.get(at) {
            None => Some(Fault { at: bytes.len(), problem: CUT_OFF }),
            _ if escaped >> bit & 1 == 0 => {
                Some(Fault { at, problem: "a control character in a string must be escaped" })
            }
            Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => None,
            _ => code_unit(&bytes[at - 1..])
                .is_none()
                .then_some(Fault { at: at - 1, problem: "this is not a valid escape" }),
        }
    })
}
