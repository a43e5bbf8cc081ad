//! The step that both rules' fast paths take for each tag.

use std::hint::select_unpredictable;

use crate::TextKind;
use crate::html::tape::{Entry, EntryKind};
use crate::html::tokenizer::PlainTag;

impl PlainTag {
    /// Appends a tag that opens a child of the element at `parent` or closes that element. Which of the
    /// two it does is unpredictable, so both are done by the same instructions. Gives the tag's index
    /// and the change in depth.
    #[inline(always)]
    pub(super) fn append_to(
        self,
        entries: &mut Vec<Entry>,
        parent: u32,
        is_void: bool,
        text: TextKind,
    ) -> (u32, isize) {
        let index = entries.len() as u32;
        let kind = select_unpredictable(self.is_end, EntryKind::Close, EntryKind::Open);
        entries.push(Entry { text, ..Entry::new(kind, self.name, self.start, self.end) });
        let closes = self.is_end | is_void;
        let element = select_unpredictable(self.is_end, parent, index);
        entries[element as usize].close = select_unpredictable(closes, index, Entry::STILL_OPEN);
        (index, isize::from(!closes) - isize::from(self.is_end))
    }
}
