//! Cut hazards: the stretches where the builder's state is more than its stack of open elements. Replaying their start tags would
//! not restore it there, so a stream must not be cut.

use std::collections::HashSet;
use std::ops::Range;

use super::Builder;
use super::context::{FLOW_MODES, IN_TEMPLATE, Mode, TABLE_MODES};
use super::traits::{FORMATTING, Traits};
use crate::Name;
use crate::html::tape::Entry;
use crate::html::tokenizer::{Attributes, Token};

#[derive(Default)]
pub(crate) struct CutHazards {
    /// The stretches that are over, in order.
    past: Vec<Range<u32>>,
    /// Where the stretch starts that lasts to the end.
    since: Option<u32>,
    /// Where a `<frameset>` could still have replaced the body. A skeleton's own `<body>` rules that out.
    frameset: Option<Range<u32>>,
    /// What was misplaced in a table, and where that table starts.
    pub fostered: Vec<(Range<u32>, u32)>,
    /// The repeated `<html>` and `<body>` tags that have given their element a new attribute.
    pub amendments: Vec<Range<u32>>,
    /// The names of those elements' attributes, by depth.
    root_attributes: [Option<HashSet<Vec<u8>>>; 2],
    form: Option<u32>,
    is_for_good: bool,
}

impl CutHazards {
    /// Where the first stretch starts that lasts to the end.
    pub fn since(&self) -> Option<u32> {
        let frameset = self.frameset.as_ref().filter(|range| range.end == u32::MAX);
        self.since.into_iter().chain(frameset.map(|range| range.start)).min()
    }

    /// Whether one of them touches `range`.
    pub fn touch(&self, range: Range<u32>) -> bool {
        self.frameset.as_ref().is_some_and(|own| own.start < range.end && range.start < own.end)
            || self.change_content(range)
    }

    /// Whether the content at `range` could be read otherwise in a skeleton.
    pub fn change_content(&self, range: Range<u32>) -> bool {
        let next = self.past.partition_point(|hazard| hazard.end <= range.start);
        self.past.get(next).map(|hazard| hazard.start).or(self.since).is_some_and(|start| start < range.end)
    }

    /// Whether later tags can move what is inside an open element of this name, or read it in another mode.
    pub fn may_arise_in(name: Name) -> bool {
        Traits::of(name).is(FORMATTING) || name == Name::TEMPLATE
    }

    pub(super) fn begin(&mut self, at: u32) {
        let mut start = self.since.map_or(at, |since| since.min(at));
        while let Some(earlier) = self.past.pop_if(|earlier| earlier.end > start) {
            start = start.min(earlier.start);
        }
        self.since = Some(start);
    }

    pub(super) fn begin_fostering(&mut self, at: u32, table: u32) {
        self.begin(at);
        self.fostered.push((at..u32::MAX, table));
    }

    pub(super) fn end_fostering(&mut self, at: u32) {
        if let Some((range, _)) = self.fostered.iter_mut().rfind(|(range, _)| range.end == u32::MAX) {
            range.end = at;
        }
    }
}

impl Builder<'_> {
    /// Looks at a `tag` that repeats the `html` or `body` at `depth`.
    pub(super) fn watch_amendment(&mut self, depth: usize, tag: Token) {
        let Some(hazards) = &mut self.hazards else { return };
        let (source, root) = (self.source.as_bytes(), self.writer.tape[self.stack[depth].entry]);
        let names_in = |tag| {
            Attributes::of_tag(source, tag).map(|attribute| source[attribute.name].to_ascii_lowercase())
        };
        let own = (root.start < root.end).then_some(root.start as usize);
        let names = hazards.root_attributes[depth - 1]
            .get_or_insert_with(|| own.into_iter().flat_map(names_in).collect());
        let known = names.len();
        names.extend(names_in(tag.start));
        if names.len() > known {
            hazards.amendments.push(tag.start as u32..tag.end as u32);
        }
    }

    /// Looks at the state after a token, which with the text before it lies in `read`.
    #[inline(never)]
    pub(super) fn watch_hazards(&mut self, read: Range<u32>) {
        let Some(hazards) = &mut self.hazards else { return };
        let is_open = |entry: u32| {
            self.writer.tape.entries.get(entry as usize).is_some_and(|open| open.close == Entry::STILL_OPEN)
        };
        let forgotten_form = std::mem::replace(&mut hazards.form, self.form).filter(|_| self.form.is_none());
        hazards.is_for_good |= self.has_selected_content || forgotten_form.is_some_and(is_open);
        let current = self.stack.current();
        let is_in_head = current.has(Mode::Head.bit());
        match &mut hazards.frameset {
            None if self.allows_frameset && !is_in_head => hazards.frameset = Some(read.start..u32::MAX),
            Some(range) if !self.allows_frameset => range.end = range.end.min(read.end),
            _ => {}
        }
        let is_hazard = hazards.is_for_good
            || self.outer_mode.is_some()
            || !(is_in_head || current.has(FLOW_MODES | TABLE_MODES))
            || current.has(IN_TEMPLATE)
            || !self.fostered.is_empty()
            || self.formatting.has_elements()
            || self.form.is_some_and(|form| !is_open(form));
        if is_hazard {
            hazards.begin(read.start);
        } else if let Some(start) = hazards.since.take() {
            hazards.past.push(start..read.end);
        }
    }
}
