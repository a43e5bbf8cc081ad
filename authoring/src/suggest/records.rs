//! Finds the repeating record that holds the example values.

use std::collections::{HashMap, HashSet};

use super::names::{Quality, is_called, quality};
use super::occurrence::Occurrence;
use super::page::NodeRef;

/// How many places of the rarest value are tried.
const SEEDS: usize = 12;
/// How far a record may be above a value.
const MAX_CLIMB: usize = 12;
/// How far above the records the list may branch, as a grid does into rows.
const MAX_BRANCHING: usize = 3;
/// How many siblings a record without an element of its own may have.
const MAX_SPREAD: usize = 6;
/// What pages call a group of records that is no part of their main list.
const ASIDES: &str = "sidebar aside related featured popular recent recommended sponsored";

/// The siblings from `first` to `last`. In most lists they are one element.
#[derive(Clone, Copy)]
pub struct Record<'p> {
    pub first: NodeRef<'p>,
    last: NodeRef<'p>,
}

impl<'p> Record<'p> {
    /// A spread record goes on to the next sibling that is like its first.
    fn starting_at(first: NodeRef<'p>, is_spread: bool) -> Self {
        let rest = first.and_later_siblings().skip(1).take(if is_spread { MAX_SPREAD } else { 0 });
        Record { first, last: rest.take_while(|&later| !are_alike(first, later)).last().unwrap_or(first) }
    }

    pub fn contains(self, node: NodeRef<'p>) -> bool {
        (self.first..self.last).contains(&node) || self.last.contains(node)
    }

    /// Its text without spaces.
    pub fn letters(self) -> &'p str {
        &self.first.page.letters[self.first.letter_range().start..self.last.letter_range().end]
    }
}

/// One reading of a page as a list.
pub struct Records<'s> {
    /// The record that holds the values.
    pub example: Record<'s>,
    /// Where it holds each.
    pub occurrences: Vec<&'s Occurrence<'s>>,
    /// In order.
    pub members: Vec<Record<'s>>,
    /// Whether a record is several siblings, as `dt` and `dd` are.
    pub is_spread: bool,
    /// How many members have every field.
    pub complete: usize,
}

/// Every reading of the page as a list, the likeliest first. `occurrences` are by field.
pub fn find<'s>(occurrences: &'s [Vec<Occurrence<'s>>]) -> Vec<Records<'s>> {
    let Some(rarest) = occurrences.iter().min_by_key(|occurrences| occurrences.len()) else {
        return Vec::new();
    };
    let (mut found, mut tried) = (Vec::new(), HashSet::new());
    for seed in rarest.iter().filter(|occurrence| !occurrence.is_in_script()).take(SEEDS) {
        for outer in
            seed.element.and_ancestors().take(MAX_CLIMB).take_while(|outer| !outer.is("html head body"))
        {
            let starts = outer.and_earlier_siblings().take(MAX_SPREAD).map(|start| (start, true));
            for (start, is_spread) in starts.chain([(outer, false)]) {
                if tried.insert((start.node, is_spread)) {
                    found.extend(starting_at(start, is_spread, occurrences));
                }
            }
        }
    }
    let mut scored = Vec::from_iter(found.into_iter().map(|records| (score(&records), records)));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, records)| records).collect()
}

/// Many records count most. Of two lists with the same item, the main one says more about it.
fn score(records: &Records<'_>) -> f32 {
    let start = records.example.first;
    let text = start.letters().len().clamp(1, 300);
    let cost: f32 = records.occurrences.iter().map(|occurrence| occurrence.cost).sum();
    let count = 3.0 * (records.complete as f32).ln() - (records.members.len() as f32).ln();
    let is_named =
        start.is("article li tr") || start.classes().any(|class| quality(class) == Quality::Meaningful);
    count + 0.6 * (text as f32).ln() - cost + f32::from(is_named) - 2.0 * f32::from(records.is_spread)
}

fn starting_at<'s>(
    start: NodeRef<'s>,
    is_spread: bool,
    occurrences: &'s [Vec<Occurrence<'s>>],
) -> Option<Records<'s>> {
    let example = Record::starting_at(start, is_spread);
    let inside = |occurrences: &'s Vec<Occurrence<'s>>| {
        occurrences
            .iter()
            .find(|occurrence| example.contains(occurrence.element) && !occurrence.is_in_script())
    };
    let occurrences = occurrences.iter().map(inside).collect::<Option<Vec<_>>>()?;
    let in_first = occurrences.iter().filter(|occurrence| start.contains(occurrence.element)).count();
    if is_spread && (in_first == 0 || in_first == occurrences.len()) {
        return None;
    }

    let (candidates, mut uses) = (Vec::from_iter(start.all_with_its_tag()), HashMap::<&str, usize>::new());
    let same_path = candidates.iter().filter(|other| other.has_path_of(start));
    same_path.flat_map(|other| other.classes()).for_each(|class| *uses.entry(class).or_default() += 1);
    let own = Vec::from_iter(
        start.classes().take(30).filter(|class| uses[class] > 1 && quality(class) != Quality::State),
    );
    let fields = Vec::from_iter(occurrences.iter().map(|occurrence| counterparts(occurrence.element, start)));

    let mut records = Records { example, occurrences, members: Vec::new(), is_spread, complete: 0 };
    // The last member that lies in no other, and the elements that hold some member's field.
    let (mut outermost, mut taken) = (None::<NodeRef<'s>>, HashSet::new());
    for other in candidates {
        let shares_class = other.classes().any(|class| own.contains(&class));
        // Replies lie inside the comments that they answer, or in a list beside them.
        let is_in_member = outermost.is_some_and(|outer| outer.contains(other));
        let is_in_sublist =
            other.is("li") && other.parent() != start.parent() && start.parent().contains(other);
        let is_nested = (is_in_member || is_in_sublist) && shares_class && !is_spread;
        if !is_nested && (!other.has_path_of(start) || !are_in_one_list(start, other, shares_class)) {
            continue;
        }
        let member = Record::starting_at(other, is_spread);
        let first = |all: &Vec<NodeRef<'s>>| all.get(all.partition_point(|&one| one < other)).copied();
        let held = Vec::from_iter(fields.iter().filter_map(first).filter(|&one| member.contains(one)));
        let filled = held.len();
        let is_complete = filled == fields.len();
        let is_member = match kinds(other).next() {
            _ if other == start => true,
            _ if !own.is_empty() => {
                // A wrapper inside a record is no second record.
                let is_new = is_complete && !held.iter().any(|one| taken.contains(&one.node));
                shares_class && 2 * filled >= fields.len() && (is_new || !is_nested)
            }
            None => 2 * filled >= fields.len(),
            Some(_) => is_complete && filled > 1 && !is_spread,
        };
        if is_member {
            outermost = outermost.filter(|_| is_in_member).or(Some(other));
            taken.extend(held.iter().map(|one| one.node));
            records.complete += usize::from(is_complete);
            records.members.push(member);
        }
    }
    (!is_a_cell(&records, !own.is_empty())).then_some(records)
}

/// Whether the members are the parts of records, such as a row's cells, or an article's paragraphs.
fn is_a_cell(records: &Records<'_>, has_class: bool) -> bool {
    let (start, is_one_field) = (records.example.first, records.occurrences.len() == 1);
    let is_leaf = records.occurrences.iter().all(|occurrence| occurrence.element == start);
    let has_one_parent = records.members.iter().all(|member| member.first.parent() == start.parent());
    let is_a_row_each =
        records.members.windows(2).all(|pair| pair[0].first.parent() != pair[1].first.parent());
    match &*start.tag() {
        _ if has_class => false,
        "td" | "th" => is_one_field || is_leaf,
        "p" | "div" | "span" | "b" | "i" | "em" | "strong" | "dd" => {
            is_leaf && (is_one_field || !has_one_parent)
        }
        "a" | "img" => is_leaf && !has_one_parent && !is_a_row_each,
        _ => false,
    }
}

/// The classes that say what kind of thing an element is.
fn kinds(element: NodeRef<'_>) -> impl Iterator<Item = &str> {
    element.classes().take(30).filter(|class| matches!(quality(class), Quality::Meaningful | Quality::Style))
}

fn are_alike(a: NodeRef<'_>, b: NodeRef<'_>) -> bool {
    a.tag() == b.tag()
        && (a.classes().eq(b.classes())
            || kinds(a).any(|class| b.classes().any(|other| other == class))
            || kinds(a).chain(kinds(b)).next().is_none())
}

/// Whether two elements with one path are siblings, or lie in groups that are alike.
fn are_in_one_list<'p>(a: NodeRef<'p>, b: NodeRef<'p>, share_class: bool) -> bool {
    let name = |group: NodeRef<'p>| group.attribute("id").filter(|name| quality(name) == Quality::Meaningful);
    let mut groups = a.and_ancestors().zip(b.and_ancestors()).skip(1).take_while(|(a, b)| a != b).enumerate();
    groups.all(|(level, (a, b))| {
        level < MAX_BRANCHING
            && are_alike(a, b)
            && (share_class || name(a) == name(b))
            && is_called(a, ASIDES) == is_called(b, ASIDES)
    })
}

/// The elements that could be to their records what `model` is to the one at `start`, in order.
fn counterparts<'p>(model: NodeRef<'p>, start: NodeRef<'p>) -> Vec<NodeRef<'p>> {
    let classes = Vec::from_iter(kinds(model));
    let is_counterpart = |other: &NodeRef<'p>| match classes.is_empty() || model == start {
        true => other.has_path_of(model) || are_alike(model.parent(), other.parent()),
        false => other.classes().any(|class| classes.contains(&class)),
    };
    model.all_with_its_tag().filter(is_counterpart).collect()
}
