//! Goes through the tags and the text of a node or an area, and passes over what a reader does not see.

use crate::budget;
use crate::dom::{self, Kind};
use crate::html::tables::{self, LONG, Question, Table};
use crate::html::tape::{Entry, EntryKind};
use crate::page::{Piece, Position};
use crate::{Area, Name, NameSet, Node, Page};

use super::blocks::is_block;

pub(super) static PROGRAMS: NameSet = NameSet::of(&[Name::SCRIPT, Name::STYLE]);
pub(super) static UNSEEN: NameSet =
    NameSet::of(&[Name::SCRIPT, Name::STYLE, Name::TEMPLATE, Name::NOSCRIPT, Name::IFRAME, Name::SVG]);

/// An entry and the text after it.
pub(super) struct Step {
    pub index: u32,
    /// [`Name::NONE`] unless the entry starts or ends an element with a known name.
    pub name: Name,
    /// An empty element both opens and closes.
    pub opens: bool,
    pub closes: bool,
    pub text: Piece,
}

impl Step {
    #[inline(always)]
    fn at(index: u32, end: Position, page: &Page<'_>) -> Step {
        let entry = &page.tape[index];
        let until = if index + 1 < end.entry { page.tape[index + 1].start } else { end.offset };
        let opens = entry.kind == EntryKind::Open;
        Step {
            index,
            name: html_name(index, page),
            opens,
            closes: (entry.kind == EntryKind::Close) | opens & (entry.close == index),
            text: Piece { range: entry.end as usize..until.max(entry.end) as usize, kind: entry.text },
        }
    }

    #[inline(always)]
    fn of_text(text: Piece) -> Step {
        Step { index: 0, name: Name::NONE, opens: false, closes: false, text }
    }
}

/// The steps of a walk, each of which is paid for. An element may end without having started, and the reverse.
pub(super) struct Walk<'p> {
    page: &'p Page<'p>,
    first: Option<Step>,
    next: u32,
    end: Position,
    hidden: &'static NameSet,
    /// For each entry, the first from it on that is worth a step.
    shortcuts: Option<Table>,
}

impl<'p> Walk<'p> {
    /// From the entry at `first`, which is never hidden, to just before that at `last`.
    #[inline(always)]
    pub fn between(first: u32, last: u32, hidden: &'static NameSet, page: &'p Page<'_>) -> Self {
        let offset = if last > first { page.tape[last].start } else { 0 };
        let end = Position { entry: last, offset };
        Walk { page, first: Some(Step::at(first, end, page)), next: first + 1, end, hidden, shortcuts: None }
    }

    /// Through an element from its start tag on, the document, or a text node.
    #[inline(always)]
    pub fn of_node(node: Node, page: &'p Page<'_>) -> Self {
        let mut walk = Walk::between(node.entry, end_of(node, page), &UNSEEN, page);
        if node.part == Node::TEXT {
            walk.first = walk.first.map(|step| Step::of_text(step.text));
        }
        walk
    }

    /// The tape must be filled to the end of `area`.
    #[inline(always)]
    pub fn of_area(area: Area, page: &'p Page<'_>) -> Self {
        let first = Some(Step::of_text(page.piece(area, area.start.entry)));
        Walk { page, first, next: area.start.entry, end: area.end, hidden: &UNSEEN, shortcuts: None }
    }

    /// About how many bytes it has yet to pass.
    #[inline(always)]
    pub fn source_length(&self) -> usize {
        self.first
            .as_ref()
            .map_or(0, |first| (self.end.offset as usize).saturating_sub(first.text.range.start))
    }

    /// For a reader of a complete tape to whom all blocks are alike. It may miss tags that add nothing to a
    /// line, so that reading each of many nested elements stays linear.
    #[inline(always)]
    pub fn with_shortcuts(mut self) -> Self {
        let (entries, page) = ((self.end.entry + 1 - self.next) as usize, self.page);
        if entries > LONG {
            self.shortcuts = tables::table(Question::NextReadable, entries, &page.tape, &|| shortcuts(page));
        }
        self
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline(always)]
    fn next(&mut self) -> Option<Step> {
        let step = match self.first.take() {
            Some(first) => first,
            None => {
                let mut index = self.shortcuts.as_ref().map_or(self.next, |next| next[self.next as usize]);
                if index < self.end.entry && starts_any(self.hidden, index, self.page) {
                    index = self.page.tape[index].close;
                }
                if index >= self.end.entry {
                    return None;
                }
                self.next = index + 1;
                Step::at(index, self.end, self.page)
            }
        };
        budget::take_search(step.text.range.len()).then_some(step)
    }
}

/// The entry after the last piece of a node's text.
#[inline(always)]
pub(super) fn end_of(node: Node, page: &Page<'_>) -> u32 {
    dom::last_entry(node, page) + u32::from(dom::kind(node, page) == Kind::Text)
}

/// Whether the entry at `index` starts an element that has one of the `names` and can have content.
#[inline(always)]
pub(super) fn starts_any(names: &NameSet, index: u32, page: &Page<'_>) -> bool {
    let entry = &page.tape[index];
    names.contains(entry.name)
        && entry.kind == EntryKind::Open
        && entry.close > index
        && html_name(index, page) != Name::NONE
}

/// The known name of the element that starts or ends at `index`. In XML, `<P>` is not `<p>`.
#[inline(always)]
pub(super) fn html_name(index: u32, page: &Page<'_>) -> Name {
    let entry = &page.tape[index];
    let written = || page.source[entry.start as usize..entry.end as usize].trim_start_matches(['<', '/']);
    let is_known = matches!(entry.kind, EntryKind::Open | EntryKind::Close) & entry.name.is_known();
    if is_known && (!page.is_xml || entry.start == entry.end || written().starts_with(entry.name.spelling()))
    {
        entry.name
    } else {
        Name::NONE
    }
}

/// For each entry, the first from it on that can add to a line. Of tags in a row that separate words, one is enough.
fn shortcuts(page: &Page<'_>) -> Table {
    let mut is_separated = false;
    let adds = |(index, pair): (u32, &[Entry])| {
        let name = html_name(index, page);
        let has_text =
            pair[0].end < pair[1].start || matches!(name, Name::PRE | Name::SUP) || UNSEEN.contains(name);
        let adds = has_text || (is_block(name) && !is_separated);
        is_separated = !has_text && (is_block(name) || is_separated);
        adds
    };
    let adds = Vec::from_iter((0..).zip(page.tape.entries.windows(2)).map(adds));
    tables::next_where(&page.tape, |index| adds[index as usize])
}
