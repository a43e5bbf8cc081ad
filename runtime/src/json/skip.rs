//! Finds where a value ends without reading it.

use super::masks::{Escapes, Strings, brackets, through_first};
use crate::simd::{BLOCK, Block, Lanes};

/// The offset after the value that starts at `start`. `None` if the text is cut off inside it.
#[inline(always)]
pub(super) fn value_end(lanes: impl Lanes, bytes: &[u8], start: usize) -> Option<usize> {
    match bytes.get(start)? {
        b'"' => Some(quoted(lanes, bytes, start).end + 1).filter(|&end| end <= bytes.len()),
        b'{' | b'[' => container_end(lanes, bytes, start),
        _ => Some(word_end(bytes, start)),
    }
}

/// Where the content of a string lies. It ends with the text if it has no closing quote.
#[derive(Clone, Copy)]
pub(super) struct Quoted {
    pub start: usize,
    pub end: usize,
    pub has_escapes: bool,
}

/// The string whose opening quote is at `quote`.
#[inline(always)]
pub(super) fn quoted(lanes: impl Lanes, bytes: &[u8], quote: usize) -> Quoted {
    let start = quote + 1;
    let (mut at, mut escapes, mut has_escapes) = (start, Escapes::default(), false);
    while at < bytes.len() {
        let block = lanes.load(bytes, at);
        let backslashes = block.equal(b'\\');
        let quotes = block.equal(b'"') & !escapes.escaped(backslashes);
        has_escapes |= backslashes & through_first(quotes) != 0;
        if quotes != 0 {
            return Quoted { start, end: at + quotes.trailing_zeros() as usize, has_escapes };
        }
        at += BLOCK;
    }
    Quoted { start, end: bytes.len(), has_escapes }
}

/// Counts brackets of both shapes alike, so it needs no stack.
#[inline(always)]
fn container_end(lanes: impl Lanes, bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut strings, mut depth) = (start + 1, Strings::default(), 1);
    while at < bytes.len() {
        let block = lanes.load(bytes, at);
        let outside = !strings.inside(lanes, block);
        let (opening, closing) = brackets(block);
        let (opening, closing) = (opening & outside, closing & outside);
        // Only a block that closes as many as are open can hold the end.
        if count(closing) >= depth {
            let (mut ahead, mut closed) = (closing, 1);
            while ahead != 0 {
                if depth + count(opening & through_first(ahead)) == closed {
                    return Some(at + ahead.trailing_zeros() as usize + 1);
                }
                ahead &= ahead - 1;
                closed += 1;
            }
        }
        depth = depth + count(opening) - count(closing);
        at += BLOCK;
    }
    None
}

#[inline(always)]
fn count(mask: u64) -> usize {
    mask.count_ones() as usize
}

/// The end of a number or a bare word.
#[inline(always)]
pub(super) fn word_end(bytes: &[u8], start: usize) -> usize {
    const IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    start + bytes[start..].iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count()
}
