//! The vector stage: finds, a stretch of input at a time, each `<` and the `>` that would end a tag
//! starting there. It knows nothing of the tokenizer's state, so it has no branch for each tag.
//!
//! The first `>` after a `<` ends the tag unless it lies in a quoted value. In that case the last
//! quote of that kind before it opened the value, so it follows `=` or a space. Such a `>` is
//! *doubtful* and is left to the exact reader. Values that end in `=` or a space are false alarms.

use crate::simd::{BLOCK, Block, Instructions, Lanes, with_lanes};

/// A scan stops at this many marks, so that one more block's worth still fits in [`ROOM`].
const ENOUGH: usize = 192;
const ROOM: usize = 256;
/// Stretches start short, for patterns that stop early, and end short of the next long script.
const SHORTEST_STRETCH: usize = 8 * BLOCK;
const LONGEST_STRETCH: usize = 64 * BLOCK;

/// Offsets of `<` and `>`, in order. A doubtful `>` is recorded as a repeat of its `<`.
pub(super) struct Marks {
    offsets: [u32; ROOM],
    count: usize,
    /// The next mark, which is always a `<`.
    pub next: usize,
    stretch: usize,
}

impl Marks {
    pub fn new() -> Self {
        Marks { offsets: [0; ROOM], count: 0, next: 0, stretch: SHORTEST_STRETCH }
    }

    /// The marks not yet passed.
    #[inline(always)]
    pub fn ahead(&self) -> &[u32] {
        &self.offsets[self.next..self.count]
    }

    /// Passes the marks before the first `<` at or after `offset`.
    #[inline]
    pub fn skip_to(&mut self, input: &[u8], offset: usize) {
        let behind = |&&mark: &&u32| (mark as usize) < offset || input[mark as usize] == b'>';
        self.next += self.ahead().iter().take_while(behind).count();
    }

    /// Says that a long text was skipped, so that the next stretch may well be cut short too.
    pub fn shorten_stretch(&mut self) {
        self.stretch = SHORTEST_STRETCH;
    }

    /// Replaces the marks by those from `from` on. It finds two or more unless the input ends.
    #[inline(never)]
    pub fn scan(&mut self, instructions: Instructions, input: &[u8], from: usize) {
        self.count =
            with_lanes!(instructions, lanes => scan(lanes, input, from, self.stretch, &mut self.offsets));
        self.next = 0;
        self.stretch = (self.stretch * 2).min(LONGEST_STRETCH);
    }
}

#[inline(always)]
fn scan(lanes: impl Lanes, input: &[u8], from: usize, stretch: usize, offsets: &mut [u32; ROOM]) -> usize {
    let (mut in_tag, mut in_double, mut in_single) = (Reach(0), Reach(0), Reach(0));
    let mut ended_before_value = 0;
    let (mut at, mut count) = (from, 0);
    while at < input.len() && count < ENOUGH && (at < from + stretch || count < 2) {
        let block = lanes.load(input, at);
        lanes.prefetch(input, at);
        let (opening, closing) = (block.equal(b'<'), block.equal(b'>'));
        let (double, single) = (block.equal(b'"'), block.equal(b'\''));
        let before_value = block.equal(b'=') | block.at_most(b' ');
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
    }
    count
}

/// Follows bits to the next stop, from block to block, by letting an addition carry them there.
struct Reach(u64);

impl Reach {
    /// The first of `stops` after each of `starts`, which are stops themselves.
    #[inline(always)]
    fn next_stops(&mut self, starts: u64, stops: u64) -> u64 {
        let (sum, carried) = (!stops).overflowing_add(starts << 1 | self.0);
        self.0 = u64::from(carried) | starts >> 63;
        sum & stops
    }
}
