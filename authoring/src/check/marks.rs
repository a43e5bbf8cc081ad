//! Writes text as HTML, with the captures in it marked.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use crate::diagnosis::{Findings, TracedPattern};

/// How many colours the report's style sheet has for fields.
const COLOURS: usize = 8;

pub fn escaped(text: &str) -> String {
    htmlize::escape_attribute(text).into_owned()
}

/// The class that gives a field its colour.
pub fn colour(field: usize) -> String {
    format!("c{}", field % COLOURS)
}

pub struct Marks<'s> {
    /// Stretches of the page that do not overlap, in order, and the captures that cover each.
    stretches: Vec<(Range<usize>, Vec<usize>)>,
    /// Each capture's bytes, and its field's index and name.
    captures: Vec<(Range<usize>, usize, &'s str)>,
    /// The captures whose name has been written.
    labelled: HashSet<usize>,
}

impl<'s> Marks<'s> {
    pub fn new(pattern: &'s TracedPattern, findings: &Findings) -> Self {
        let mut captures = Vec::new();
        for (field, name) in pattern.fields.shown() {
            let ranges = findings.traces[field]
                .locations
                .iter()
                .filter_map(|location| location.whole_in(&findings.text));
            captures.extend(ranges.filter(|range| !range.is_empty()).map(|range| (range, field, name)));
        }
        captures.sort_by_key(|(range, field, _)| (range.start, range.end, *field));
        captures.dedup();

        let mut edges = BTreeMap::<usize, Vec<usize>>::new();
        for (index, (range, ..)) in captures.iter().enumerate() {
            edges.entry(range.start).or_default().push(index);
            edges.entry(range.end).or_default();
        }
        let (mut stretches, mut open) = (Vec::new(), Vec::<usize>::new());
        for ((&start, starting), &end) in edges.iter().zip(edges.keys().skip(1)) {
            open.retain(|&capture| captures[capture].0.end > start);
            // Of a field's captures that lie in one another, the one that ends last does for all.
            for &capture in starting {
                let covers = |&other: &usize| {
                    captures[other].1 == captures[capture].1
                        && captures[other].0.end >= captures[capture].0.end
                };
                open.extend((!open.iter().any(covers)).then_some(capture));
            }
            stretches.extend((!open.is_empty()).then(|| (start..end, open.clone())));
        }
        Marks { stretches, captures, labelled: HashSet::new() }
    }

    fn within(&self, range: &Range<usize>) -> Range<usize> {
        let first = self.stretches.partition_point(|(stretch, _)| stretch.end <= range.start);
        first..first.max(self.stretches.partition_point(|(stretch, _)| stretch.start < range.end))
    }

    pub fn touch(&self, range: &Range<usize>) -> bool {
        !self.within(range).is_empty()
    }

    /// Whether a whole capture lies in `range`.
    pub fn lie_in(&self, range: &Range<usize>) -> bool {
        let later =
            &self.captures[self.captures.partition_point(|(capture, ..)| capture.start < range.start)..];
        later
            .iter()
            .take_while(|(capture, ..)| capture.start < range.end)
            .any(|(capture, ..)| capture.end <= range.end)
    }

    /// Appends a part of the page. `decode` gives the text of each piece of its source.
    pub fn write(
        &mut self,
        page: &str,
        range: Range<usize>,
        decode: impl Fn(&str) -> String,
        html: &mut String,
    ) {
        let text = |range: Range<usize>| escaped(&decode(page.get(range).unwrap_or_default()));
        let mut written = range.start;
        for (stretch, open) in &self.stretches[self.within(&range)] {
            let marked = stretch.start.max(range.start)..stretch.end.min(range.end);
            let content = text(marked.clone());
            if content.trim().is_empty() {
                continue;
            }
            let name = |&capture: &usize| escaped(self.captures[capture].2);
            let names = Vec::from_iter(open.iter().map(name)).join(", ");
            let new = Vec::from_iter(open.iter().filter(|&&capture| self.labelled.insert(capture)).map(name))
                .join(", ");
            let class = colour(self.captures[open[open.len() - 1]].1);
            let before = text(written..marked.start);
            let _ = write!(
                html,
                r#"{before}<mark class="{class}" title="{names}" data-new="{new}">{content}</mark>"#
            );
            written = marked.end;
        }
        html.push_str(&text(written..range.end));
    }
}
