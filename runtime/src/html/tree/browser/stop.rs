//! Ends a tree early, once the elements that a pattern can want are complete and nothing can move them.

use std::ops::Range;

use super::Builder;
use super::context::Mode;
use super::traits::{FORMATTING, MARKER, Traits};
use crate::Name;

/// The stack is searched at most this often, which keeps the work linear.
const MOST_SEARCHES: u8 = 16;

/// Whether a kind of tag may stand in a range of the source. It never misses one.
type Search<'s> = &'s dyn Fn(&str, Range<usize>) -> bool;

/// Where a tree may end.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'s> {
    /// Not before this offset.
    pub from: usize,
    /// Not inside an element whose start tag this finds.
    pub wanted: Search<'s>,
    /// Not before a tag that this finds, which may give attributes to `html` or `body`.
    pub amendments: Search<'s>,
}

impl Stop<'_> {
    pub const NEVER: Stop<'static> =
        Stop { from: usize::MAX, wanted: &|_, _| false, amendments: &|_, _| false };
}

/// What has kept a tree from ending so far.
#[derive(Default)]
pub(super) struct Delays {
    /// The depth and entry of an open element.
    element: Option<(usize, u32)>,
    searches: u8,
}

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn may_stop(&mut self) -> bool {
        self.writer.at as usize >= self.stop.from && self.is_settled()
    }

    #[inline(never)]
    fn is_settled(&mut self) -> bool {
        let is_open =
            |(depth, entry): (usize, u32)| depth <= self.stack.depth && self.stack[depth].entry == entry;
        if self.delays.element.is_some_and(is_open)
            || self.mode() == Mode::Initial
            || self.formatting.last() != 0
            || self.allows_frameset && self.is_in_body()
        {
            return false;
        }
        let outermost = (1..=self.stack.depth).find(|&depth| self.is_unsettled(depth));
        self.delays.element = outermost.map(|depth| (depth, self.stack[depth].entry));
        self.delays.searches += 1;
        let rest = self.writer.at as usize..self.source.len();
        if self.delays.searches == MOST_SEARCHES
            || outermost.is_none() && (self.stop.amendments)(self.source, rest)
        {
            self.stop = Stop::NEVER;
            return false;
        }
        outermost.is_none()
    }

    /// Whether an open element may be wanted, or lets later markup move, copy or precede what is in it.
    fn is_unsettled(&self, depth: usize) -> bool {
        let (open, entry) = (&self.stack[depth], &self.writer.tape[self.stack[depth].entry]);
        Traits::of(open.name).is(FORMATTING | MARKER)
            || matches!(open.name, Name::TABLE | Name::SELECT)
            || self.may_be_wanted(entry.start as usize..entry.end as usize)
    }

    pub(super) fn may_be_wanted(&self, tag: Range<usize>) -> bool {
        (self.stop.wanted)(self.source, tag)
    }
}
