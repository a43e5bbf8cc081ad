//! Takes values from an area.

mod collapse;

use std::borrow::Cow;

use collapse::Collapser;

use crate::simd::with_lanes;
use crate::tape::EntryKind;
use crate::{Area, Name, Page, Text};

/// An area's decoded text, less that of whole scripts, trimmed, with each run of spaces made one.
pub fn collapsed_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = page.fill(area);
    let mut scratch = std::mem::take(&mut page.scratch);
    let mut text = Collapser::new(&page.source, &mut scratch);
    with_lanes!(page.instructions, lanes => {
        let mut index = area.start.entry;
        loop {
            text.push(lanes, page.piece(area, index));
            if index == area.end.entry {
                break;
            }
            let entry = &page.tape[index];
            let is_script = (entry.name == Name::SCRIPT) & (entry.kind == EntryKind::Open);
            index = 1 + if is_script && entry.close < area.end.entry { entry.close } else { index };
        }
    });
    let text = match text.in_source() {
        Some(range) => page.slice(range),
        None => Cow::Owned(scratch.trim().to_owned()),
    };
    page.scratch = scratch;
    text
}

/// An area exactly as it is written, less its comments.
pub fn source_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = page.fill(area);
    let (mut start, end) = (area.start.offset as usize, area.end.offset as usize);
    let entries = &page.tape.entries[area.start.entry as usize..area.end.entry as usize];
    let mut comments = entries.iter().filter(|entry| entry.kind == EntryKind::Comment).peekable();
    if comments.peek().is_none() {
        return page.slice(start..end);
    }
    let mut text = String::with_capacity(end - start);
    for comment in comments {
        text.push_str(&page.source[start..comment.start as usize]);
        start = comment.end as usize;
    }
    text.push_str(&page.source[start..end]);
    Cow::Owned(text)
}
