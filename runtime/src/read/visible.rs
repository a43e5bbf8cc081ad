//! The type `text`: what a person sees of a node or an area, on one line.

use std::borrow::Cow;

use super::blocks::is_block;
use super::collapse::Collapser;
use super::numeral::SUPERSCRIPT_MARK;
use super::plain_range;
use super::walk::{PROGRAMS, Walk, starts_any};
use crate::budget;
use crate::dom::{self, Kind};
use crate::html::decode::decode_if_changed;
use crate::html::tables::LONG;
use crate::html::tape::EntryKind;
use crate::page::Piece;
use crate::simd::with_lanes;
use crate::value::filter::{all_bytes, trim};
use crate::{Area, Name, Node, Page, Text};

/// The markup of a longer stretch says little about the length of its text.
const MOST_ROOM: usize = 1024;

/// The text inside a node, less comments and the content of `script`, `style`, `template`, `noscript`, `iframe`
/// and `svg`, as a [`single_line`]. The start and end of a block count as a space. A node that is itself a script
/// or style gives its content as it is.
#[inline]
pub fn visible_text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    plain_leaf(node, page).unwrap_or_else(|| node_line(node, false, page))
}

/// As [`visible_text`], with superscripts marked for [`number`](crate::value::filter::number).
#[inline]
pub fn visible_numeral<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    plain_leaf(node, page).unwrap_or_else(|| node_line(node, true, page))
}

/// As [`visible_text`], for an area.
pub fn area_text<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = page.fill(area);
    program_in(area, page).unwrap_or_else(|| line(Walk::of_area(area, page), false, page))
}

/// A plain text, trimmed, with each run of Unicode white space made one space.
#[inline]
pub fn single_line(text: Text<'_>) -> Text<'_> {
    let text = trim(text);
    if is_single_spaced(&text) {
        return text;
    }
    let mut line = String::with_capacity(text.len());
    push_single_spaced(&text, &mut line);
    Cow::Owned(line)
}

/// Whether the only white space in `text` is single spaces.
#[inline]
pub(super) fn is_single_spaced(text: &str) -> bool {
    let has_only_spaces = all_bytes(text, |byte| (byte >= b' ') & byte.is_ascii())
        || !text.contains(|c: char| c != ' ' && c.is_whitespace());
    has_only_spaces && !text.contains("  ")
}

/// Appends the words of `text`, with a space between each two.
pub(super) fn push_single_spaced(text: &str, line: &mut String) {
    let mut words = text.split_whitespace();
    line.extend(words.next());
    words.for_each(|word| line.extend([" ", word]));
}

/// The text of an element that has no markup inside, if it only has to be trimmed.
#[inline(always)]
fn plain_leaf<'a>(node: Node, page: &Page<'a>) -> Option<Text<'a>> {
    let [open, next] = page.tape.entries.get(node.entry as usize..)?.first_chunk()?;
    let range = open.end as usize..next.start as usize;
    let is_leaf = (node.part == Node::ITSELF)
        & (open.kind == EntryKind::Open)
        & (open.close == node.entry + 1)
        & !PROGRAMS.contains(open.name);
    // The step for its node covers a short text.
    if !is_leaf || range.len() > LONG && !budget::take_text(range.len()) {
        return None;
    }
    plain_range::<true>(range, page).map(|range| page.slice(range))
}

fn node_line<'a>(node: Node, marks_superscripts: bool, page: &Page<'a>) -> Text<'a> {
    if is_program(node, page) {
        dom::text(node, page)
    } else if is_plain(node, page) {
        single_line(dom::text(node, page))
    } else {
        line(Walk::of_node(node, page).with_shortcuts(), marks_superscripts, page)
    }
}

fn line<'a>(mut walk: Walk<'_>, marks_superscripts: bool, page: &Page<'a>) -> Text<'a> {
    let (mut joined, mut is_first) = (String::new(), true);
    let in_source = with_lanes!(page.instructions, lanes => {
        let mut line = Collapser::<true>::new(&page.source, &mut joined);
        line.room = walk.source_length().min(MOST_ROOM);
        for step in &mut walk {
            if is_block(step.name) {
                line.push_space();
            } else if marks_superscripts && step.name == Name::SUP && step.opens != step.closes && !is_first {
                line.push_verbatim(SUPERSCRIPT_MARK);
            }
            is_first = false;
            line.push(lanes, step.text);
        }
        line.in_source()
    });
    // Marks alone would make a blank text look like one that is not.
    if marks_superscripts && joined.split(SUPERSCRIPT_MARK).all(|part| part.trim_ascii().is_empty()) {
        joined.clear();
    }
    budget::copied_text(in_source.map_or(Cow::Owned(joined), |range| page.slice(range)))
}

/// Whether a node's content is a plain text, which has no place on the tape.
pub(super) fn is_plain(node: Node, page: &Page<'_>) -> bool {
    !matches!(dom::kind(node, page), Kind::Document | Kind::Element | Kind::Text)
}

/// Whether a node is a script or style, or the text of one.
pub(super) fn is_program(node: Node, page: &Page<'_>) -> bool {
    !node.is_attribute() && starts_any(&PROGRAMS, node.entry, page)
}

/// The content of an area that lies in a script or style.
pub(super) fn program_in<'a>(area: Area, page: &Page<'a>) -> Option<Text<'a>> {
    let before = area.start.entry.checked_sub(1)?;
    (area.start.entry == area.end.entry && starts_any(&PROGRAMS, before, page))
        .then(|| written_text(area, page))
}

/// The decoded text of an area that has no markup inside.
pub(super) fn written_text<'a>(area: Area, page: &Page<'a>) -> Text<'a> {
    let Piece { range, kind } = page.piece(area, area.start.entry);
    if !budget::take_text(range.len()) {
        return Text::default();
    }
    decode_if_changed(&page.source, range.clone(), kind).map_or_else(|| page.slice(range), Cow::Owned)
}
