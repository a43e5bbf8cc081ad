//! The type `lines`: what a person sees of a node or an area, with a line for each block or row.

use std::borrow::Cow;

use super::blocks::is_block;
use super::passages::{Passage, Passages, Words};
use super::visible::{is_plain, is_program, is_single_spaced, program_in, push_single_spaced, written_text};
use crate::value::filter::trim;
use crate::{Area, Name, Node, Page, Text, budget, dom};

/// As [`visible_text`](super::visible_text), with a line break where a block starts or ends and a tab before each
/// later cell of a row. Lines are trimmed and none is empty, except in `pre`, which stays as it is written.
pub fn lines<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    if is_program(node, page) {
        dom::text(node, page)
    } else if is_plain(node, page) {
        text_lines(dom::text(node, page))
    } else {
        join(Passages::of_node(node, page), page)
    }
}

/// As [`lines`], for an area.
pub fn area_lines<'a>(area: Area, page: &mut Page<'a>) -> Text<'a> {
    let area = page.fill(area);
    if area.is_in_attribute() {
        return text_lines(written_text(area, page));
    }
    program_in(area, page).unwrap_or_else(|| join(Passages::of_area(area, page), page))
}

/// Each line of a plain text as a [`single_line`](super::single_line), less the empty ones.
pub fn text_lines(text: Text<'_>) -> Text<'_> {
    let text = trim(text);
    if text.split('\n').all(|line| !line.is_empty() && line.trim() == line && is_single_spaced(line)) {
        return text;
    }
    let mut lines = String::with_capacity(text.len());
    for line in text.split(['\n', '\r']).filter(|line| !line.trim_start().is_empty()) {
        lines.extend((!lines.is_empty()).then_some('\n'));
        push_single_spaced(line, &mut lines);
    }
    Cow::Owned(lines)
}

/// What stands between two words. Of several, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    Block,
    /// So many cells have started. A block at the edge of one does not break its row.
    Cells(usize),
    Row,
}

impl Gap {
    fn after(self, tag: Name, opens: bool) -> Gap {
        self.max(match (tag, self) {
            (Name::TD | Name::TH, Gap::Cells(count)) if opens => Gap::Cells(count + 1),
            (Name::TD | Name::TH, _) if opens => Gap::Cells(1),
            (Name::TR | Name::TABLE | Name::CAPTION, _) => Gap::Row,
            _ if is_block(tag) => Gap::Block,
            _ => Gap::None,
        })
    }

    /// Appends itself, unless it would come first, and `words`.
    fn push(self, words: &str, text: &mut String) {
        match self {
            _ if text.is_empty() => {}
            Gap::None => {}
            Gap::Space => text.push(' '),
            Gap::Cells(count) => text.extend(std::iter::repeat_n('\t', count)),
            Gap::Block | Gap::Row => text.push('\n'),
        }
        text.push_str(words);
    }
}

fn join<'a>(passages: Passages<'_>, page: &Page<'a>) -> Text<'a> {
    let (mut text, mut scratch, mut gap) = (Text::default(), String::new(), Gap::None);
    for passage in passages {
        let step = match passage {
            Passage::Flowing(step) => step,
            Passage::Preformatted(_, written) => {
                std::mem::replace(&mut gap, Gap::Block).max(Gap::Block).push(&written, text.to_mut());
                continue;
            }
        };
        gap = gap.after(step.name, step.opens);
        if step.text.range.is_empty() {
            continue;
        }
        let words = Words::of(step.text, &mut scratch, page);
        if words.is_spaced_before {
            gap = gap.max(Gap::Space);
        }
        if !words.text.is_empty() {
            match words.in_source.filter(|_| text.is_empty()) {
                Some(range) => text = page.slice(range),
                None => gap.push(words.text, text.to_mut()),
            }
            gap = if words.is_spaced_after { Gap::Space } else { Gap::None };
        }
    }
    budget::copied_text(text)
}
