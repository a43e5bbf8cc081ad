//! Takes values from areas, nodes and JSON.

mod blocks;
mod collapse;
mod embedded;
mod joined;
mod lines;
mod links;
mod markdown;
mod numeral;
mod passages;
mod readable;
mod spelled;
mod visible;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

use blocks::is_block;
use collapse::Collapser;
pub use embedded::{html_to_markdown, is_blank_json, json_as_html, json_line, json_lines};
pub use joined::{
    all_markup, all_text, attribute_or_itself, json_text, local_name, name, named_value, open_json, own_text,
    stripped_json_text,
};
pub use lines::{area_lines, lines, text_lines};
pub use links::{absolute, absolute_url, base_at, base_url, link_of, own_url, xml_base};
pub use markdown::{area_markdown, markdown};
pub(crate) use numeral::SUPERSCRIPT_MARK;
use numeral::is_superscript_tag;
pub use numeral::{first_number, json_number, numeral_text};
pub use readable::readable_text;
pub use spelled::{children_or_self, is_spelled, name_contains, open_whole, plain_markup, spelled_attribute};
pub use visible::{area_text, single_line, visible_numeral, visible_text};

use crate::budget;
use crate::html::decode::push_decoded;
use crate::html::tape::EntryKind;
use crate::simd::with_lanes;
use crate::value::filter::trim;
use crate::{Area, Name, Page, Text};

/// An area's decoded text, less that of whole scripts and styles, trimmed. The start and end of a block
/// count as a space, and each run of spaces is made one.
#[inline]
pub fn collapsed_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = paid_for(area, page);
    plain_text(area, page).unwrap_or_else(|| collapse::<false>(area, page))
}

/// As [`collapsed_text`], with superscripts marked for [`number`](crate::value::filter::number).
pub fn collapsed_numeral<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = paid_for(area, page);
    plain_text(area, page).unwrap_or_else(|| collapse::<true>(area, page))
}

/// As [`collapsed_text`], but no space is added or collapsed.
#[inline]
pub fn link_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = paid_for(area, page);
    plain_text(area, page).unwrap_or_else(|| {
        let (mut text, mut index) = (String::new(), area.start.entry);
        loop {
            let piece = page.piece(area, index);
            push_decoded(&page.source, piece.range, piece.kind, &mut text);
            if index == area.end.entry {
                break trim(Cow::Owned(text));
            }
            index = next_piece(index, area, page);
        }
    })
}

/// The text of an area, if it is one piece that only has to be trimmed.
#[inline(always)]
fn plain_text<'a>(area: Area, page: &Page<'a>) -> Option<Text<'a>> {
    if area.start.entry != area.end.entry {
        return None;
    }
    plain_range::<false>(area.start.offset as usize..area.end.offset as usize, page)
        .map(|range| page.slice(range))
}

/// The entry that ends the next piece of text after the entry at `index`. A whole script or style has none.
#[inline(always)]
fn next_piece(index: u32, area: Area, page: &Page<'_>) -> u32 {
    let entry = &page.tape[index];
    let is_code = matches!(entry.name, Name::SCRIPT | Name::STYLE) & (entry.kind == EntryKind::Open);
    1 + if is_code && entry.close < area.end.entry { entry.close } else { index }
}

/// `area` with the tape filled to its end, or none of it if the steps have run out.
#[inline]
fn paid_for(area: Area, page: &mut Page<'_>) -> Area {
    let area = page.fill(area);
    if budget::take_text(area.range().len()) { area } else { Area { end: area.start, ..area } }
}

/// Where the text of one piece is, if it only has to be trimmed.
fn plain_range<const UNICODE: bool>(range: Range<usize>, page: &Page<'_>) -> Option<Range<usize>> {
    let source = page.source.as_bytes();
    with_lanes!(page.instructions, lanes => collapse::plain_range::<UNICODE>(lanes, source, range))
}

fn collapse<'a, const MARKS_SUPERSCRIPTS: bool>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let mut scratch = std::mem::take(&mut page.scratch);
    let in_source = with_lanes!(page.instructions, lanes => {
        let mut text = Collapser::<false>::new(&page.source, &mut scratch);
        let mut index = area.start.entry;
        loop {
            text.push(lanes, page.piece(area, index));
            if index == area.end.entry {
                break text.in_source();
            }
            let entry = &page.tape[index];
            if matches!(entry.kind, EntryKind::Open | EntryKind::Close) & is_block(entry.name) {
                text.push_space();
            } else if MARKS_SUPERSCRIPTS && is_superscript_tag(index, page) {
                text.push_verbatim(SUPERSCRIPT_MARK);
            }
            index = next_piece(index, area, page);
        }
    });
    let text = match in_source {
        Some(range) => {
            let text = page.source[range.clone()].trim_start();
            let start = range.end - text.len();
            page.slice(start..start + text.trim_end().len())
        }
        None => Cow::Owned(scratch.trim().to_owned()),
    };
    page.scratch = scratch;
    text
}

/// An area exactly as it is written, less its comments.
pub fn source_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = paid_for(area, page);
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
