//! Finds where a value ends without reading it.

use super::masks::{Escapes, Strings, brackets, through_first};
use super::token::{Kind, ends_string};
use super::walk::Walk;
use crate::Instructions;
use crate::simd::{BLOCK, Block, ByteSet, Lanes, with_lanes};

/// Outside a string, these may start a string, a comment or a regular expression that hides brackets.
const SCRIPT_MARKS: ByteSet = ByteSet::of(b"'/`");
/// With a closing bracket and a line feed, what nearly always follows a string.
const STRING_FOLLOWERS: ByteSet = ByteSet::of(b",:\r");

/// Where the content of a string, or a key without quotes, lies. It ends with the text if it has no closing quote.
#[derive(Clone, Copy)]
pub(super) struct Quoted {
    pub start: usize,
    pub end: usize,
    pub has_escapes: bool,
}

/// The string whose opening quote is at `quote`, up to the first `"` that is not escaped.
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

/// The offset after the array or object at `start`. `None` if the text is cut off inside it.
///
/// It counts brackets of both shapes alike, so it needs no stack. That holds for as long as the only
/// strings are JSON's, and any other container is [walked](walked_end).
#[inline(always)]
pub(super) fn container_end(lanes: impl Lanes, text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut strings, mut depth, mut last_quotes) = (start + 1, Strings::default(), 1, 0);
    while at < bytes.len() {
        let (block, was_open) = (lanes.load(bytes, at), u64::from(strings.is_open()));
        let inside = strings.inside(lanes, block);
        let (opening, closing) = brackets(block);
        let (opening, closing) = (opening & !inside, closing & !inside);
        let closing_quotes = (inside << 1 | was_open) & !inside;
        let after_quotes = closing_quotes << 1 | std::mem::replace(&mut last_quotes, closing_quotes) >> 63;
        let unusual = after_quotes & !(block.among(&STRING_FOLLOWERS) | block.equal(b'\n') | closing);
        let marks = block.among(&SCRIPT_MARKS) & !inside;
        if marks | unusual != 0 {
            let doubts = marks | stray_quotes(bytes, at, unusual);
            if doubts != 0 {
                let end = end_in_block(depth, opening, closing & through_first(doubts));
                return end.map(|end| at + end).or_else(|| walked_end(text, start).ok());
            }
        }
        if let Some(end) = end_in_block(depth, opening, closing) {
            return Some(at + end);
        }
        depth = depth + count(opening) - count(closing);
        at += BLOCK;
    }
    None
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

/// Of the bytes that follow a quote in the block at `at`, those from the first that leaves its string open.
#[cold]
fn stray_quotes(bytes: &[u8], at: usize, mut followers: u64) -> u64 {
    while followers != 0 && ends_string(&bytes[bytes.len().min(at + followers.trailing_zeros() as usize)..]) {
        followers &= followers - 1;
    }
    followers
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
