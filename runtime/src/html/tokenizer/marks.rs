//! The vector stage: finds, a stretch of input at a time, each `<` and the `>` that would end a tag
//! starting there. It knows nothing of the tokenizer's state, so it has no branch for each tag.
//!
//! The first `>` after a `<` ends the tag unless it lies in a quoted value. In that case the last
//! quote of that kind before it opened the value, so it follows `=` or a space. Such a `>` is
//! *doubtful* and is left to the exact reader. Values that end in `=` or a space are false alarms.

use super::PlainTag;
use crate::simd::{BLOCK, Block, Instructions, Lanes, with_lanes};

/// A scan stops at this many marks, so that one more block's worth still fits in [`ROOM`].
const ENOUGH: usize = 192;
const ROOM: usize = 256;
/// How many blocks are compared at a time.
const GROUP: usize = 8;
/// Stretches start short, for patterns that stop early, and end short of the next long script.
const SHORTEST_STRETCH: usize = GROUP * BLOCK;
const LONGEST_STRETCH: usize = 64 * BLOCK;

/// Each `<` of a stretch, in order.
pub(super) struct Marks {
    /// Those up to `count`, then spare room.
    tags: Vec<PlainTag>,
    count: usize,
    /// The first that is not yet passed.
    pub next: usize,
    stretch: usize,
}

impl Marks {
    pub fn new() -> Self {
        Marks { tags: Vec::new(), count: 0, next: 0, stretch: SHORTEST_STRETCH }
    }

    /// The marks not yet passed.
    #[inline(always)]
    pub fn ahead(&self) -> &[PlainTag] {
        &self.tags[self.next..self.count]
    }

    /// Passes the marks before `offset`.
    #[inline]
    pub fn skip_to(&mut self, offset: usize) {
        self.next += self.ahead().iter().take_while(|tag| (tag.start as usize) < offset).count();
    }

    /// Says that a long text was skipped, so that the next stretch may well be cut short too.
    pub fn shorten_stretch(&mut self) {
        self.stretch = SHORTEST_STRETCH;
    }

    /// Replaces the marks by those from `from` on. It finds some unless the input has no more.
    #[inline(never)]
    pub fn scan(&mut self, instructions: Instructions, input: &[u8], from: usize) {
        self.count = with_lanes!(instructions, lanes => {
            let mut offsets = [0; ROOM];
            let count = scan(lanes, input, from, self.stretch, &mut offsets);
            read_tags(input, &offsets[..count], &mut self.tags)
        });
        self.next = 0;
        self.stretch = (self.stretch * 2).min(LONGEST_STRETCH);
    }
}

/// Reading names here, and not while nesting, keeps both loops in registers and lets a wrong guess at a
/// tag's kind be found out sooner.
#[inline(always)]
fn read_tags(input: &[u8], mut offsets: &[u32], tags: &mut Vec<PlainTag>) -> usize {
    if tags.len() < offsets.len() {
        *tags = vec![PlainTag::unknown(0); offsets.len().next_multiple_of(ROOM / 4)];
    }
    let mut count = 0;
    for tag in tags.iter_mut() {
        (*tag, offsets) = match *offsets {
            [start, next, ref rest @ ..] if input.get(next as usize) == Some(&b'>') => {
                (PlainTag::read(input, start, next), rest)
            }
            [start, next, ref rest @ ..] if next == start => (PlainTag::unknown(start), rest),
            // The next stretch may have the end of the last one.
            [_] if count > 0 => break,
            [start, ref rest @ ..] => (PlainTag::unknown(start), rest),
            [] => break,
        };
        count += 1;
    }
    count
}

/// Writes the offsets of `<` and `>`, in order, and gives their number. A doubtful `>` is written as a
/// repeat of its `<`.
#[inline(always)]
fn scan(lanes: impl Lanes, input: &[u8], from: usize, stretch: usize, offsets: &mut [u32; ROOM]) -> usize {
    let (mut in_tag, mut in_double, mut in_single) = (Borrow(false), Borrow(false), Borrow(false));
    let mut ended_before_value = 0;
    let (mut at, mut count) = (from, 0);
    let stretch_end = input.len().min(from + stretch);
    while at < stretch_end || count < 2 && at < input.len() {
        // Comparing a group of blocks first keeps the wait for each mask out of the arithmetic below.
        let mut group = [Masks::default(); GROUP];
        let group = &mut group[..(input.len() - at).div_ceil(BLOCK).min(GROUP)];
        for (index, masks) in group.iter_mut().enumerate() {
            lanes.prefetch(input, at + index * BLOCK);
            *masks = Masks::of(lanes.load(input, at + index * BLOCK));
        }
        for &mut Masks { opening, closing, double, single, before_value } in group {
            let may_open_value = before_value << 1 | ended_before_value;
            ended_before_value = before_value >> 63;
            let tag_ends = in_tag.next_stops(opening, opening | closing) & closing;
            let quoted = in_double.next_stops(double & may_open_value, double | closing)
                | in_single.next_stops(single & may_open_value, single | closing);
            let marks = opening | tag_ends;
            lanes.write_offsets(marks, at as u32, &mut offsets[count..count + BLOCK]);

            let mut doubtful = tag_ends & quoted;
            while doubtful != 0 {
                let earlier = !doubtful & (doubtful - 1);
                let index = count + (marks & earlier).count_ones() as usize;
                offsets[index] = offsets[index - 1];
                doubtful &= doubtful - 1;
            }
            count += marks.count_ones() as usize;
            at += BLOCK;
            if count >= ENOUGH {
                return count;
            }
        }
    }
    count
}

#[derive(Clone, Copy, Default)]
struct Masks {
    opening: u64,
    closing: u64,
    double: u64,
    single: u64,
    before_value: u64,
}

impl Masks {
    #[inline(always)]
    fn of(block: impl Block) -> Masks {
        Masks {
            opening: block.equal(b'<'),
            closing: block.equal(b'>'),
            double: block.equal(b'"'),
            single: block.equal(b'\''),
            before_value: block.equal(b'=') | block.at_most(b' '),
        }
    }
}

/// Follows bits to the next stop, from block to block, by letting a subtraction borrow from there.
struct Borrow(bool);

impl Borrow {
    /// The first of `stops` after each of `starts`, which are stops themselves.
    #[inline(always)]
    fn next_stops(&mut self, starts: u64, stops: u64) -> u64 {
        let passed;
        (passed, self.0) = (stops ^ starts).borrowing_sub(starts, self.0);
        stops & !passed
    }
}
