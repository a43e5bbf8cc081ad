//! The fast path, for tags that only open a child or close the current element.

use std::hint::select_unpredictable;

use super::Builder;
use super::context::{ENDS_WITH_CARE, FLOW_MODES, Mode};
use super::stack::OpenElement;
use super::text::literal_spaces_end;
use super::traits::Traits;
use crate::TextKind;

impl Builder<'_> {
    #[inline(always)]
    pub(super) fn nest_plain_tags(&mut self) {
        let current = self.stack.current();
        let is_watchful = self.allows_frameset && !current.has(Mode::Head.bit());
        if is_watchful
            || self.outer_mode.is_some()
            || self.drops_newline
            || !current.is_regular()
            || self.has_formatting_to_reopen()
        {
            return;
        }
        self.writer.keep_text(self.writer.at, TextKind::DataWithoutNuls);
        let input = self.source.as_bytes();
        let (stack, mut depth, mut at) =
            (self.stack.elements.as_mut_slice(), self.stack.depth, self.writer.at);
        let mut entries = std::mem::take(&mut self.writer.tape.entries);
        self.tokenizer.take_plain_tags(|tag| {
            let Some([parent, child]) = stack.get_mut(depth..).and_then(|rest| rest.first_chunk_mut()) else {
                return false;
            };
            let traits = Traits::of(tag.name);
            let plain_end = (parent.name == tag.name) & !parent.has(ENDS_WITH_CARE);
            let plain = select_unpredictable(tag.is_end, plain_end, !parent.has(traits.triggers));
            if !plain || entries.len() == entries.capacity() {
                return false;
            }
            // Text is out of place in a table or the head, unless it is white space.
            if !parent.has(FLOW_MODES) && literal_spaces_end(input, at..tag.start) < tag.start {
                return false;
            }
            let (index, step) =
                tag.append_to(&mut entries, parent.entry, traits.is_void, TextKind::DataWithoutNuls);
            *child = OpenElement::html(index, tag.name, traits.context_in_uncrowded(parent.context));
            depth = depth.wrapping_add_signed(step);
            at = tag.end;
            true
        });
        (self.stack.depth, self.writer.at, self.writer.tape.entries) = (depth, at, entries);
    }
}
