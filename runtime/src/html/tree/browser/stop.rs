//! Ends a tree early, once the elements that a pattern can want are complete and nothing can move them.

use std::ops::Range;

use super::Builder;
use super::context::Mode;
use super::traits::{FORMATTING, MARKER, Traits};
use crate::prefilter::{self, Prefilter};
use crate::{Name, Text};

/// The stack is searched at most this often, which keeps the work linear.
const MOST_SEARCHES: u8 = 16;
/// A repeat of these tags gives attributes to the elements around all others.
const AMENDMENTS: &[Prefilter] =
    &[Prefilter::Tag(Text::Borrowed("body"), None), Prefilter::Tag(Text::Borrowed("html"), None)];

/// Where a tree may end.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'s> {
    /// Not before this offset.
    pub from: usize,
    /// Not inside an element whose start tag has one of these.
    pub prefilters: [&'s [Prefilter]; 2],
    /// Not before a tag that gives attributes to `html` or `body`.
    pub minds_amendments: bool,
}

impl Stop<'_> {
    pub const NEVER: Stop<'static> =
        Stop { from: usize::MAX, prefilters: [&[], &[]], minds_amendments: false };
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
            || outermost.is_none()
                && self.stop.minds_amendments
                && prefilter::any_in(AMENDMENTS, self.source, rest, self.instructions)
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
            || self.matches_prefilter(entry.start as usize..entry.end as usize)
    }

    pub(super) fn matches_prefilter(&self, tag: Range<usize>) -> bool {
        self.stop
            .prefilters
            .iter()
            .any(|prefilters| prefilter::any_in(prefilters, self.source, tag.clone(), self.instructions))
    }
}
