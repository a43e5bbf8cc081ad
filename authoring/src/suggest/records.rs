//! Finds the repeating record that holds the example values.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::names::{Quality, is_called, quality};
use super::spots::Spot;
use super::tree::{Element, Id, Tree};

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

pub struct Records<'s> {
    /// The elements of the record that holds the values.
    pub example: Range<Id>,
    /// Where it holds each.
    pub spots: Vec<&'s Spot>,
    /// The elements of each record, in order.
    pub members: Vec<Range<Id>>,
    /// Whether a record is several siblings, as `dt` and `dd` are.
    pub is_spread: bool,
    /// How many members have every field.
    pub complete: usize,
}

/// Every reading of the page as a list, the likeliest first. `spots` are by field.
pub fn find<'s>(tree: &Tree, spots: &'s [Vec<Spot>]) -> Vec<Records<'s>> {
    let Some(rarest) = spots.iter().min_by_key(|spots| spots.len()) else { return Vec::new() };
    let (mut found, mut tried) = (Vec::new(), HashSet::new());
    for seed in rarest.iter().filter(|spot| !spot.is_in_script()).take(SEEDS) {
        for id in tree.lineage(seed.element).take(MAX_CLIMB).take_while(|&id| !tree[id].is("html head body"))
        {
            let starts = tree.backwards(id).take(MAX_SPREAD).map(|start| (start, true));
            for (start, is_spread) in starts.chain([(id, false)]).filter(|&way| tried.insert(way)) {
                found.extend(starting_at(tree, start, is_spread, spots));
            }
        }
    }
    let mut scored = Vec::from_iter(found.into_iter().map(|records| (score(tree, &records), records)));
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, records)| records).collect()
}

/// Many records count most. Of two lists with the same item, the main one says more about it.
fn score(tree: &Tree, records: &Records<'_>) -> f32 {
    let text = tree.letters_of(records.example.start).len().clamp(1, 300);
    let cost: f32 = records.spots.iter().map(|spot| spot.cost).sum();
    let count = 3.0 * (records.complete as f32).ln() - (records.members.len() as f32).ln();
    let start = &tree[records.example.start];
    let is_named =
        start.is("article li tr") || start.classes().any(|class| quality(class) == Quality::Meaningful);
    count + 0.6 * (text as f32).ln() - cost + f32::from(is_named) - 2.0 * f32::from(records.is_spread)
}

fn starting_at<'s>(tree: &Tree, start: Id, is_spread: bool, spots: &'s [Vec<Spot>]) -> Option<Records<'s>> {
    let extent = |id: Id| if is_spread { spread(tree, id) } else { tree.subtree(id) };
    let example = extent(start);
    let inside = |spots: &'s Vec<Spot>| {
        spots.iter().find(|spot| example.contains(&spot.element) && !spot.is_in_script())
    };
    let spots = spots.iter().map(inside).collect::<Option<Vec<_>>>()?;
    let in_first = spots.iter().filter(|spot| spot.element < tree[start].end).count();
    if is_spread && (in_first == 0 || in_first == spots.len()) {
        return None;
    }

    let same_path = Vec::from_iter((1..tree.elements.len()).filter(|&id| tree[id].path == tree[start].path));
    let mut uses = HashMap::<&str, usize>::new();
    same_path
        .iter()
        .flat_map(|&id| tree[id].classes())
        .for_each(|class| *uses.entry(class).or_default() += 1);
    let own = Vec::from_iter(
        tree[start].classes().take(30).filter(|class| uses[class] > 1 && quality(class) != Quality::State),
    );
    let fellows = Vec::from_iter(spots.iter().map(|spot| fellows(tree, spot.element, start)));

    let mut records = Records { example, spots, members: Vec::new(), is_spread, complete: 0 };
    let (mut reach, mut taken) = (0, HashSet::new());
    for id in (1..tree.elements.len()).filter(|&id| tree[id].tag == tree[start].tag) {
        let shares_class = tree[id].classes().any(|class| own.contains(&class));
        // Replies lie inside the comments that they answer, or in a list beside them.
        let is_in_sublist = tree[id].is("li")
            && tree[id].parent != tree[start].parent
            && tree.subtree(tree[start].parent).contains(&id);
        let is_nested = (id < reach || is_in_sublist) && shares_class && !is_spread;
        if !is_nested && (tree[id].path != tree[start].path || !are_cousins(tree, start, id, shares_class)) {
            continue;
        }
        let member = extent(id);
        let first = |ids: &Vec<Id>| ids.get(ids.partition_point(|&other| other < id)).copied();
        let held = Vec::from_iter(fellows.iter().filter_map(first).filter(|id| member.contains(id)));
        let filled = held.len();
        let is_complete = filled == fellows.len();
        let is_member = match kinds(&tree[id]).next() {
            _ if id == start => true,
            _ if !own.is_empty() => {
                // A wrapper inside a record is no second record.
                let is_new = is_complete && !held.iter().any(|id| taken.contains(id));
                shares_class && 2 * filled >= fellows.len() && (is_new || !is_nested)
            }
            None => 2 * filled >= fellows.len(),
            Some(_) => is_complete && filled > 1 && !is_spread,
        };
        if is_member {
            reach = reach.max(member.end);
            taken.extend(held);
            records.complete += usize::from(is_complete);
            records.members.push(member);
        }
    }
    (!is_a_cell(tree, &records, !own.is_empty())).then_some(records)
}

/// Whether the members are the parts of records, such as a row's cells, or an article's paragraphs.
fn is_a_cell(tree: &Tree, records: &Records<'_>, has_class: bool) -> bool {
    let (element, is_one_field) = (&tree[records.example.start], records.spots.len() == 1);
    let is_leaf = records.spots.iter().all(|spot| spot.element == records.example.start);
    let has_one_parent = records.members.iter().all(|member| tree[member.start].parent == element.parent);
    let is_a_row_each =
        records.members.windows(2).all(|pair| tree[pair[0].start].parent != tree[pair[1].start].parent);
    match element.tag.as_str() {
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
fn kinds(element: &Element) -> impl Iterator<Item = &str> {
    element.classes().take(30).filter(|class| matches!(quality(class), Quality::Meaningful | Quality::Style))
}

fn are_alike(a: &Element, b: &Element) -> bool {
    a.tag == b.tag
        && (a.attribute("class") == b.attribute("class")
            || kinds(a).any(|class| b.classes().any(|other| other == class))
            || kinds(a).chain(kinds(b)).next().is_none())
}

/// Whether two elements with one path are siblings, or lie in groups that are alike.
fn are_cousins(tree: &Tree, a: Id, b: Id, share_class: bool) -> bool {
    let name = |id: Id| tree[id].attribute("id").filter(|name| quality(name) == Quality::Meaningful);
    let mut groups = tree.lineage(a).zip(tree.lineage(b)).skip(1).take_while(|(a, b)| a != b).enumerate();
    groups.all(|(level, (a, b))| {
        level < MAX_BRANCHING
            && are_alike(&tree[a], &tree[b])
            && (share_class || name(a) == name(b))
            && is_called(&tree[a], ASIDES) == is_called(&tree[b], ASIDES)
    })
}

/// An element and its siblings up to the next one like it.
fn spread(tree: &Tree, start: Id) -> Range<Id> {
    let rest =
        tree.onwards(start).skip(1).take(MAX_SPREAD).take_while(|&id| !are_alike(&tree[start], &tree[id]));
    start..tree[rest.last().unwrap_or(start)].end
}

/// The elements that could be to their records what `element` is to the one at `start`.
fn fellows(tree: &Tree, element: Id, start: Id) -> Vec<Id> {
    let (model, classes) = (&tree[element], Vec::from_iter(kinds(&tree[element])));
    let is_fellow = |other: &Element| match classes.is_empty() || element == start {
        true => other.path == model.path || are_alike(&tree[model.parent], &tree[other.parent]),
        false => other.classes().any(|class| classes.contains(&class)),
    };
    (1..tree.elements.len()).filter(|&id| tree[id].tag == model.tag && is_fellow(&tree[id])).collect()
}
