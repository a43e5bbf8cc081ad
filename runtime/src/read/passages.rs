//! A walk for readers that keep lines. It gives each `pre` whole, and the words of any other text.

use std::ops::Range;

use super::blocks::is_block;
use super::collapse::Collapser;
use super::walk::{PROGRAMS, Step, Walk, starts_any};
use crate::html::decode::{decode_first, push_decoded};
use crate::page::Piece;
use crate::simd::with_lanes;
use crate::{Area, Name, NameSet, Node, Page};

pub(super) enum Passage {
    Flowing(Step),
    /// What the walk covers of the `pre`, script or style that starts at this entry, less a last line break.
    /// It is not blank.
    Preformatted(u32, String),
}

pub(super) struct Passages<'p> {
    walk: Walk<'p>,
    page: &'p Page<'p>,
    /// The element that keeps the text at the start of the walk as it is written.
    around: Option<u32>,
    /// The step that ended a `pre`.
    held: Option<Step>,
    /// Only the browser rule drops the line break after `<pre>` from the tape.
    drops_newline: bool,
}

impl<'p> Passages<'p> {
    pub fn of_node(node: Node, page: &'p Page<'_>) -> Self {
        let is_empty = node.part == Node::ITSELF && page.tape[node.entry].close == node.entry;
        let around = if is_empty { None } else { preformatted_at(node.entry, page) };
        Passages { walk: Walk::of_node(node, page), page, around, held: None, drops_newline: false }
    }

    /// The tape must be filled to the end of `area`, which is not in an attribute.
    pub fn of_area(area: Area, page: &'p Page<'_>) -> Self {
        let around = preformatted_at(area.start.entry - 1, page);
        Passages { walk: Walk::of_area(area, page), page, around, held: None, drops_newline: !page.is_xml }
    }

    #[inline(never)]
    fn read_preformatted(&mut self, element: u32, first: Step) -> String {
        let (mut text, entry) = (String::new(), &self.page.tape[element]);
        let follows_tag = entry.name == Name::PRE && first.text.range.start == entry.end as usize;
        push_decoded(&self.page.source, first.text.range, first.text.kind, &mut text);
        if self.drops_newline && follows_tag && text.starts_with('\n') {
            text.remove(0);
        }
        for step in &mut self.walk {
            if step.index >= entry.close {
                self.held = Some(step);
                break;
            }
            let is_mid_line = !text.is_empty() && !text.ends_with('\n');
            if step.name == Name::BR || is_block(step.name) && is_mid_line {
                text.push('\n');
            }
            push_decoded(&self.page.source, step.text.range, step.text.kind, &mut text);
        }
        text.truncate(text.strip_suffix('\n').unwrap_or(&text).len());
        text
    }
}

impl Iterator for Passages<'_> {
    type Item = Passage;

    #[inline(always)]
    fn next(&mut self) -> Option<Passage> {
        loop {
            let step = self.held.take().or_else(|| self.walk.next())?;
            let opens_pre = step.name == Name::PRE && !step.closes;
            let Some(element) = self.around.take().or(opens_pre.then_some(step.index)) else {
                return Some(Passage::Flowing(step));
            };
            let text = self.read_preformatted(element, step);
            if !text.trim_start().is_empty() {
                return Some(Passage::Preformatted(element, text));
            }
        }
    }
}

/// The script, style or outermost `pre` that holds the text after the entry at `index`. Each entry is searched
/// once, however often this is asked.
fn preformatted_at(index: u32, page: &Page<'_>) -> Option<u32> {
    if starts_any(&PROGRAMS, index, page) {
        return Some(index);
    }
    let (searched, starts) = &mut *page.tape.tables.preformatted.borrow_mut();
    for next in *searched..=index {
        if starts_any(&const { NameSet::of(&[Name::PRE]) }, next, page)
            && starts.last().is_none_or(|&last| page.tape[last].close < next)
        {
            starts.push(next);
        }
    }
    *searched = (*searched).max(index + 1);
    let earlier = &starts[..starts.partition_point(|&start| start <= index)];
    earlier.last().copied().filter(|&start| page.tape[start].close > index)
}

/// A piece of text as a single line.
pub(super) struct Words<'w> {
    pub text: &'w str,
    /// Where the source has `text`, if it does.
    pub in_source: Option<Range<usize>>,
    pub is_spaced_before: bool,
    pub is_spaced_after: bool,
}

impl<'w> Words<'w> {
    /// `piece` is not empty.
    pub fn of(piece: Piece, scratch: &'w mut String, page: &'w Page<'_>) -> Self {
        let (is_spaced_after, in_source) = with_lanes!(page.instructions, lanes => {
            let mut words = Collapser::<true>::new(&page.source, scratch);
            words.push(lanes, piece.clone());
            (words.is_spaced(), words.in_source())
        });
        let is_spaced_before = match &in_source {
            Some(range) if range.is_empty() => is_spaced_after,
            Some(range) if range.start == piece.range.start => false,
            _ => {
                let is_dropped = |c: char| c == '\0' && piece.kind.drops_nuls();
                let written = page.source[piece.range.start..].trim_start_matches(is_dropped);
                decode_first(written, piece.kind).first.is_whitespace()
            }
        };
        let text = in_source.clone().map_or(scratch.as_str(), |range| &page.source[range]);
        Words { text, in_source, is_spaced_before, is_spaced_after }
    }
}
