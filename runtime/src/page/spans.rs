//! Where a page's parts are written, to show them to people.

use std::ops::Range;

use super::{Area, Node, Page, Position};
use crate::dom;
use crate::html::tape::EntryKind;

impl Area {
    /// Its bytes in the page's text.
    pub fn range(self) -> Range<usize> {
        self.start.offset as usize..self.end.offset.max(self.start.offset) as usize
    }
}

impl Page<'_> {
    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.source
    }

    /// Whether its nodes are JSON values.
    pub fn is_json(&self) -> bool {
        self.json.is_some()
    }

    /// The bytes of a whole node.
    pub fn range_of(&self, node: Node) -> Range<usize> {
        if let Some(tokens) = &self.json {
            return tokens.range_of(node, self);
        }
        if node.is_attribute() {
            let attribute = dom::written_attribute(node, self);
            let end = attribute.value.end.max(attribute.name.end);
            return attribute.name.start..end + usize::from(self.source[end..].starts_with(['"', '\'']));
        }
        let (first, last) = (&self.tape[node.entry], dom::last_entry(node, self).min(self.tape.len() - 1));
        let (start, end) = match node.part {
            Node::TEXT => (first.end, self.tape[last + 1].start),
            _ => (first.start, self.tape[last].end),
        };
        // A browser may move a node's end in front of its start.
        start as usize..end.max(start) as usize
    }

    /// The bytes that introduce a node: an element's start tag, or a JSON value with its key.
    pub fn opening_of(&self, node: Node) -> Range<usize> {
        let entry = || &self.tape[node.entry];
        match &self.json {
            Some(tokens) => {
                let value = self.range_of(node);
                tokens.key_offset(node).unwrap_or(value.start)..value.end
            }
            None if node.part == Node::ITSELF => entry().start as usize..entry().end as usize,
            None => self.range_of(node),
        }
    }

    /// The elements that start in an area.
    pub fn elements_in(&mut self, area: Area) -> Vec<Node> {
        self.reach(u32::MAX);
        let entries = area.start.entry..self.fill(area).end.entry;
        entries.filter(|&index| self.tape[index].kind == EntryKind::Open).map(Node::at).collect()
    }

    /// The stretches of text between the tags of an area.
    pub fn texts_in(&mut self, area: Area) -> Vec<Area> {
        let area = self.fill(area);
        let stretch = |entry: u32| {
            let range = self.piece(area, entry).range;
            let [start, end] =
                [range.start, range.end].map(|offset| Position { entry, offset: offset as u32 });
            (!range.is_empty()).then_some(Area { start, end })
        };
        (area.start.entry..=area.end.entry).filter_map(stretch).collect()
    }
}
