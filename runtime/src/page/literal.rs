//! Makes the tape with no implied end tags from the source rule's, so that both take one tokenizing.

use crate::html::tape::{Entry, EntryKind, Tape};
use crate::html::tree::literal::empty_unended_elements;
use crate::{Page, Reading, TextKind, TreeRule};

/// How patterns that search in source order read pages, which makes it the tape most likely to be shared.
pub(super) const SEARCHED: Reading = Reading {
    tree: TreeRule::Source,
    table_parts_imply_table: false,
    always_html: false,
    spaced_tags: true,
    references_in_raw_text: true,
};

/// `None` if the two rules part ways on this page, which was read as [`SEARCHED`].
pub(super) fn tape_from(page: &mut Page<'_>) -> Option<Tape> {
    page.reach(u32::MAX);
    let (source, mut follows_implied_end, mut differs) = (page.source.as_bytes(), false, false);
    let copy = |entry: &Entry| {
        let is_spaced = source.get(entry.start as usize + 1).is_some_and(|&byte| byte <= b' ');
        differs |= (entry.kind == EntryKind::Open) & (follows_implied_end | is_spaced);
        follows_implied_end = (entry.kind == EntryKind::Close) & (entry.start == entry.end);
        let text = if entry.text == TextKind::RawWithReferences { TextKind::Raw } else { entry.text };
        Entry { text, ..*entry }
    };
    let mut tape = Tape { entries: page.tape.entries.iter().map(copy).collect(), ..Tape::default() };
    (!differs && empty_unended_elements(&page.source, &mut tape).is_none()).then_some(tape)
}
