//! Works out where nodes, areas and texts are written.

use std::ops::Range;

use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::json::Json;
use scrapec::runtime::{Datum, Node, Text};
use scrapec_compiler::ir::Var;

use super::state::Tracer;
use crate::diagnosis::location::{LocatedIn, Location};

/// How much of a JSON value that is not in the page is kept, to show it.
const COPIED_BYTES: usize = 4096;

impl<'a> Tracer<'a, '_> {
    /// Where a text starts in the page, if it is borrowed from it.
    fn offset_of(&self, text: &str) -> Option<usize> {
        let offset = text.as_ptr().addr().checked_sub(self.input.as_ptr().addr())?;
        (offset + text.len() <= self.input.len()).then_some(offset)
    }

    pub(super) fn location_at(&mut self, page: Var, head: Range<usize>, end: usize) -> Location {
        if !self.page_texts.contains_key(&page) {
            let text = self.machine.page(page).text();
            let within = match self.offset_of(text) {
                Some(offset) => LocatedIn::Input(offset),
                None if self.facts.followed.contains(&page) => LocatedIn::Followed(text.into()),
                None => LocatedIn::Copied(text.into()),
            };
            self.page_texts.insert(page, within);
        }
        Location::new(self.page_texts[&page].clone(), head, end)
    }

    pub(super) fn location_of_node(&mut self, node: Node, page: Var) -> Location {
        let (head, whole) =
            (self.machine.page(page).opening_of(node), self.machine.page(page).range_of(node));
        self.location_at(page, head, whole.end)
    }

    /// With `key`, the location starts at the key that stands before the value.
    pub(super) fn location_of_json(&self, json: &Json<'_>, key: Option<&str>) -> Location {
        let (text, mut range) = json.written();
        if let Some(key) = key {
            let before = text[..range.start].trim_end().trim_end_matches(':').trim_end();
            range.start = before.strip_suffix(&format!("\"{key}\"")).map_or(range.start, str::len);
        }
        match self.offset_of(text) {
            Some(offset) => Location::new(LocatedIn::Input(offset), range.clone(), range.end),
            None => {
                let sample =
                    &text[range.start..text.floor_char_boundary(range.end.min(range.start + COPIED_BYTES))];
                Location::new(LocatedIn::Copied(sample.into()), 0..sample.len(), range.len())
            }
        }
    }

    /// Where a text is, if it is borrowed from a part of the page.
    pub(super) fn location_of_text(&self, text: &str) -> Option<Location> {
        let start = self.offset_of(text).filter(|_| !text.is_empty() && text.len() < self.input.len())?;
        Some(Location::new(LocatedIn::Input(0), start..start + text.len(), 0))
    }

    /// Where a value is, if it is a part of a page. Nodes and areas need their `page`.
    pub(super) fn location_of(&mut self, value: &PlanValue<'a>, page: Option<Var>) -> Option<Location> {
        if let Some(json) = value.json() {
            return (!json.written().1.is_empty()).then(|| self.location_of_json(json, None));
        }
        if let Some(Datum::Text(Text::Borrowed(text))) = value.datum() {
            return self.location_of_text(text);
        }
        match (value.node(), value.area()) {
            (Some(node), _) => Some(self.location_of_node(node, page?)),
            (_, area) => Some(self.location_at(page?, area?.range(), 0)),
        }
    }
}
