//! Places in a page.

use std::ops::Range;
use std::sync::Arc;

use scrapec::interpreter::probe::Held;
use scrapec::runtime::json::Json;
use scrapec::runtime::{Datum, Node, Text};
use scrapec_compiler::ir::Var;

use super::Tracer;

/// How much of a copied text is looked for in the page.
const SAMPLE_BYTES: usize = 120;
/// Repairs to a page move its parts by little, so they are first looked for this near.
const NEARBY_BYTES: usize = 4096;

/// The text that a spot's offsets refer to.
#[derive(Clone)]
pub(super) enum Origin {
    /// The page itself, from this offset on.
    Input(usize),
    /// A part of the page that was decoded or repaired.
    Copied(Arc<str>),
    /// A page that a link led to.
    Followed(Arc<str>),
}

#[derive(Clone)]
pub struct Spot {
    origin: Origin,
    /// What stands for it: of an element, the start tag.
    head: Range<usize>,
    /// Where all of it ends.
    end: usize,
}

impl Spot {
    fn new(origin: Origin, head: Range<usize>, end: usize) -> Spot {
        let (origin, shift) = match origin {
            Origin::Input(offset) => (Origin::Input(0), offset),
            other => (other, 0),
        };
        Spot { origin, end: end.max(head.end) + shift, head: head.start + shift..head.end + shift }
    }

    pub(super) fn len(&self) -> usize {
        self.end - self.head.start
    }

    pub(super) fn contains(&self, other: &Spot) -> bool {
        self.head.start <= other.head.start && other.end <= self.end
    }

    /// The text of its head.
    pub(super) fn sample<'s>(&'s self, input: &'s str) -> &'s str {
        match &self.origin {
            Origin::Input(_) => input.get(self.head.clone()),
            Origin::Copied(text) | Origin::Followed(text) => text.get(self.head.clone()),
        }
        .unwrap_or_default()
    }

    /// All its bytes in the page, if it is there.
    pub fn whole_in(&self, input: &str) -> Option<Range<usize>> {
        self.head_in(input).map(|head| head.start..input.floor_char_boundary(head.start + self.len()))
    }

    /// The bytes of its head in the page, if it is there.
    pub(super) fn head_in(&self, input: &str) -> Option<Range<usize>> {
        match self.origin {
            Origin::Input(_) => return Some(self.head.clone()),
            Origin::Followed(_) => return None,
            Origin::Copied(_) => {}
        }
        let line = self.sample(input).trim_start().lines().next()?;
        let (sample, at) = (&line[..line.floor_char_boundary(SAMPLE_BYTES)], self.head.start);
        let nearest = |reach: usize| {
            let from = input.floor_char_boundary(at.saturating_sub(reach));
            let near = &input[from..input.floor_char_boundary(at.saturating_add(reach))];
            near.match_indices(sample).map(|(found, _)| from + found).min_by_key(|found| found.abs_diff(at))
        };
        let start = nearest(NEARBY_BYTES).or_else(|| nearest(usize::MAX))?;
        Some(start..input.floor_char_boundary(start + self.head.len()))
    }

    /// A text to show it in, its bytes there, and what that text is if it is not the page.
    pub(super) fn shown<'s>(&'s self, input: &'s str) -> (&'s str, Range<usize>, Option<&'static str>) {
        match (self.head_in(input), &self.origin) {
            (None, Origin::Followed(text)) => (text, self.head.clone(), Some("a page linked from")),
            (None, Origin::Copied(text)) => (text, self.head.clone(), Some("text taken from")),
            (head, _) => (input, head.unwrap_or_default(), None),
        }
    }
}

impl<'a> Tracer<'a, '_> {
    /// Where a text starts in the page, if it is borrowed from it.
    fn offset_of(&self, text: &str) -> Option<usize> {
        let offset = text.as_ptr().addr().checked_sub(self.input.as_ptr().addr())?;
        (offset + text.len() <= self.input.len()).then_some(offset)
    }

    pub(super) fn spot_at(&mut self, page: Var, head: Range<usize>, end: usize) -> Spot {
        if !self.origins.contains_key(&page) {
            let text = self.probe.page(page).text();
            let origin = match self.offset_of(text) {
                Some(offset) => Origin::Input(offset),
                None if self.subject.shape.followed.contains(&page) => Origin::Followed(text.into()),
                None => Origin::Copied(text.into()),
            };
            self.origins.insert(page, origin);
        }
        Spot::new(self.origins[&page].clone(), head, end)
    }

    pub(super) fn spot_of_node(&mut self, node: Node, page: Var) -> Spot {
        let (head, whole) = (self.probe.page(page).opening_of(node), self.probe.page(page).range_of(node));
        self.spot_at(page, head, whole.end)
    }

    /// With `key`, the spot starts at the key that stands before the value.
    pub(super) fn spot_of_json(&self, json: &Json<'_>, key: Option<&str>) -> Spot {
        let (text, mut range) = json.written();
        if let Some(key) = key {
            let before = text[..range.start].trim_end().trim_end_matches(':').trim_end();
            range.start = before.strip_suffix(&format!("\"{key}\"")).map_or(range.start, str::len);
        }
        match self.offset_of(text) {
            Some(offset) => Spot::new(Origin::Input(offset), range.clone(), range.end),
            None => {
                let sample =
                    &text[range.start..text.floor_char_boundary(range.end.min(range.start + NEARBY_BYTES))];
                Spot::new(Origin::Copied(sample.into()), 0..sample.len(), range.len())
            }
        }
    }

    /// Where a value is, if it is a part of a page. Nodes and areas need their `page`.
    pub(super) fn spot_of(&mut self, value: &Held<'a>, page: Option<Var>) -> Option<Spot> {
        if let Some(json) = value.json() {
            return (!json.written().1.is_empty()).then(|| self.spot_of_json(json, None));
        }
        if let Some(Datum::Text(Text::Borrowed(text))) = value.datum() {
            let start = self.offset_of(text).filter(|_| !text.is_empty() && text.len() < self.input.len())?;
            return Some(Spot::new(Origin::Input(0), start..start + text.len(), 0));
        }
        match (value.node(), value.area()) {
            (Some(node), _) => Some(self.spot_of_node(node, page?)),
            (_, area) => Some(self.spot_at(page?, area?.range(), 0)),
        }
    }
}
