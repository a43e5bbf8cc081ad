//! Finds where a value ends without reading it.

use super::masks::{Escapes, brackets, through_first};
use super::token::Kind;
use super::walk::Walk;
use crate::Instructions;
use crate::simd::{BLOCK, Block, ByteSet, Lanes, near, padded, with_lanes};

/// Outside a string, these start what may hide a bracket or a quote, such as a comment.
const SCRIPT_MARKS: ByteSet = ByteSet::of(b"'/`\\");
/// What follows a string in JSON, apart from spaces. Bytes in one set differ in their low four bits.
const STRING_FOLLOWERS: [ByteSet; 2] = [ByteSet::of(b",:}"), ByteSet::of(b"]\n")];
/// A block, and the two bytes that show whether a quote at its end closes a string.
const BLOCK_AND_MORE: usize = BLOCK + 2;

/// Where the content of a string, or a key without quotes, lies. It ends with the text if it has no closing quote.
#[derive(Clone, Copy)]
pub(crate) struct Quoted {
    pub start: usize,
    pub end: usize,
    pub has_escapes: bool,
}

/// The string whose opening quote is at `quote`, up to the first `"` that is not escaped.
#[inline(always)]
pub(crate) fn quoted(lanes: impl Lanes, bytes: &[u8], quote: usize) -> Quoted {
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

/// As [`quoted`], for a string that is likely to be short. A narrow search gives its answer sooner.
#[inline(always)]
pub(super) fn short_quoted<const WIDTH: usize>(lanes: impl Lanes, bytes: &[u8], quote: usize) -> Quoted {
    let start = quote + 1;
    let stops = near::bits::<WIDTH>(bytes, start, |near| near.equal(b'"') | near.equal(b'\\'));
    let end = start + stops.trailing_zeros() as usize;
    if stops != 0 && bytes[end] == b'"' {
        Quoted { start, end, has_escapes: false }
    } else {
        quoted(lanes, bytes, quote)
    }
}

/// The offset after the array or object at `start`. `None` if the text is cut off inside it.
///
/// It counts brackets of both shapes alike, so it needs no stack. That holds for as long as the only
/// strings are JSON's, and any other container is [walked](walked_end).
#[inline(always)]
pub(super) fn container_end(lanes: impl Lanes, text: &str, start: usize) -> Option<usize> {
    container_end_from(lanes, text, start, start + 1)
}

/// The offset after the container at `start`, or else the end of the text. A walk of it has come to `from`.
#[inline(always)]
pub(super) fn rest_end(text: &str, start: usize, from: usize, instructions: Instructions) -> usize {
    #[inline(never)]
    fn skipped(text: &str, start: usize, from: usize, instructions: Instructions) -> usize {
        with_lanes!(instructions, lanes => container_end_from(lanes, text, start, from)).unwrap_or(text.len())
    }
    match text.as_bytes().get(from) {
        Some(b'}' | b']') => from + 1,
        _ => skipped(text, start, from, instructions),
    }
}

#[inline(always)]
fn container_end_from(lanes: impl Lanes, text: &str, start: usize, mut at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut escapes, mut open, mut depth) = (Escapes::default(), 0, 1);
    while at < bytes.len() {
        let last;
        let ahead: &[u8; BLOCK_AND_MORE] = match bytes[at..].first_chunk() {
            Some(whole) => whole,
            None => {
                last = padded(bytes, at);
                &last
            }
        };
        let (block, next) = (lanes.load(ahead, 0), lanes.load(ahead, 1));
        let quotes = block.equal(b'"');
        let inside = lanes.prefix_xor(quotes & !escapes.escaped(block.equal(b'\\'))) ^ open;
        let (opening, closing) = brackets(block);
        let (opening, closing) = (opening & !inside, closing & !inside);
        let mut doubts = (block.among(&SCRIPT_MARKS) | quotes & !followers(next)) & !inside;
        if doubts != 0 {
            doubts &= !(quotes & (next.equal(b'\r') | next.equal(b' ') & followers(lanes.load(ahead, 2))));
            if doubts != 0 {
                return match end_in_block(depth, opening, closing & through_first(doubts)) {
                    Some(end) => Some(at + end),
                    None => walked_end(text, start).ok(),
                };
            }
        }
        if let Some(end) = end_in_block(depth, opening, closing) {
            return Some(at + end);
        }
        (depth, open) = (depth + count(opening) - count(closing), (inside >> 63).wrapping_neg());
        at += BLOCK;
    }
    None
}

#[inline(always)]
fn followers(block: impl Block) -> u64 {
    block.among(&STRING_FOLLOWERS[0]) | block.among(&STRING_FOLLOWERS[1])
}

/// The offset after the bracket that closes the last of the `depth` that are open before a block.
#[inline(always)]
fn end_in_block(depth: usize, opening: u64, closing: u64) -> Option<usize> {
    // Only a block that closes as many as are open can hold the end.
    if count(closing) >= depth {
        let (mut ahead, mut closed) = (closing, 1);
        while ahead != 0 {
            if depth + count(opening & through_first(ahead)) == closed {
                return Some(ahead.trailing_zeros() as usize + 1);
            }
            ahead &= ahead - 1;
            closed += 1;
        }
    }
    None
}

/// What is whole of a container that the end of the text cuts.
pub(super) struct Unclosed {
    /// The offset after its last complete value or opening bracket.
    pub end: usize,
    /// The brackets that are owed there, outermost first.
    pub closers: Vec<u8>,
}

/// The offset after the array or object at `start`, by a walk through all that it holds.
#[cold]
#[inline(never)]
pub(super) fn walked_end(text: &str, start: usize) -> Result<usize, Unclosed> {
    let closer = |bracket: usize| if text.as_bytes()[bracket] == b'[' { b']' } else { b'}' };
    let (mut walk, mut end, mut closers) = (Walk::inside(start), start + 1, vec![closer(start)]);
    with_lanes!(Instructions::best(), lanes => loop {
        let child = match closers.last() {
            None => break Ok(end),
            Some(b']') => walk.next_element(lanes, text),
            Some(_) => walk.next_member(lanes, text, None).map(|(_, value)| value),
        };
        end = match (child, walk.end()) {
            (Some(child), _) if child.is_container() => {
                closers.push(closer(child.start));
                child.start + 1
            }
            (Some(child), _) if child.kind != Kind::Missing => child.end,
            (None, Some(end)) => {
                closers.pop();
                end
            }
            _ => break Err(Unclosed { end, closers }),
        };
        walk.resume_at(end);
    })
}

#[inline(always)]
fn count(mask: u64) -> usize {
    mask.count_ones() as usize
}
