//! Whole sets of nodes.

use std::borrow::{Borrow, Cow};
use std::collections::HashSet;

use super::is_element;
use crate::budget::{self, paid};
use crate::html::tables::{self, LONG, Question, Table};
use crate::html::tape::EntryKind;
use crate::{Name, NameSet, Node, Nodes, Page, TagName, Text, dom};

/// Of `nodes` in document order, those that are not inside another.
#[inline]
pub fn outermost(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    let mut last: Option<Node> = None;
    nodes.into_iter().filter(move |&node| {
        let is_inside = last.is_some_and(|outer| dom::contains(outer, node, page));
        last = if is_inside { last } else { Some(node) };
        !is_inside
    })
}

/// The elements inside `root` whose names pass `names`, in document order. The loop's one branch is
/// rarely taken, whatever the page's tags are.
#[inline]
pub fn elements_named(
    root: Node,
    names: impl Borrow<NameSet>,
    page: &Page<'_>,
) -> impl Iterator<Item = (Node, Name)> {
    const _: () = assert!(EntryKind::Open as u8 == 0);
    let end = dom::content_end(root, page).max(root.entry + 1);
    let entries = &page.tape.entries[..end as usize];
    let mut rest = if budget::have_run_out() { [].iter() } else { entries[root.entry as usize + 1..].iter() };
    let next = if rest.len() > LONG { next_named(names.borrow(), rest.len(), page) } else { None };
    std::iter::from_fn(move || {
        if let Some(next) = &next {
            rest = entries.get(next[entries.len() - rest.len()] as usize..)?.iter();
        }
        let before = rest.len();
        // One comparison tests both the name and the kind.
        let entry = rest.find(|entry| u8::from(names.borrow().contains(entry.name)) > entry.kind as u8);
        let is_paid = budget::take_search(before - rest.len());
        entry.filter(|_| is_paid).map(|entry| (Node::at(end - 1 - rest.len() as u32), entry.name))
    })
}

/// For each entry, the first from it on that starts an element with one of `names`, if long searches
/// have come to need that.
fn next_named(names: &NameSet, entries: usize, page: &Page<'_>) -> Option<Table> {
    let passes =
        |index: u32| page.tape[index].kind == EntryKind::Open && names.contains(page.tape[index].name);
    let question = Question::NextNamed(Cow::Borrowed(names));
    tables::table(question, entries, &page.tape, &|| tables::next_where(&page.tape, passes))
}

/// The elements directly inside a node.
#[inline]
pub fn child_elements(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> {
    paid(dom::child_elements(node, page))
}

/// The elements inside any of `roots`, which are in document order, each once.
#[inline]
pub fn elements_inside(roots: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    outermost(roots, page)
        .flat_map(|root| elements_named(root, &NameSet::ALL, page).map(|(element, _)| element))
}

/// As [`elements_inside`], but it may leave out those that are not called `wanted`.
#[inline]
pub fn namesakes_inside(
    roots: impl IntoIterator<Item = Node>,
    wanted: TagName<'_>,
    page: &Page<'_>,
) -> impl Iterator<Item = Node> {
    let name = wanted.name;
    outermost(roots, page)
        .flat_map(move |root| elements_named(root, NameSet::of(&[name]), page).map(|(element, _)| element))
}

/// As [`elements_inside`], for nodes of every kind.
#[inline]
pub fn nodes_inside(roots: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
    outermost(roots, page).flat_map(|root| dom::descendants(root, page))
}

/// The children of `parent` if the element `top` had no siblings.
#[inline]
pub fn children_within(parent: Node, top: Node, page: &Page<'_>) -> impl Iterator<Item = Node> {
    let is_above = parent < top;
    let only_child = (is_above && is_element(top, page)).then_some(top);
    only_child.into_iter().chain(dom::children(parent, page).take_while(move |_| !is_above))
}

/// `nodes` in document order, each once.
pub fn in_document_order(nodes: impl IntoIterator<Item = Node>) -> impl Iterator<Item = Node> {
    let tidy = |nodes: &mut Nodes| {
        nodes.sort();
        nodes.dedup();
    };
    // Tidying on the way keeps memory in line with the page when the same nodes come again and again.
    let (mut sorted, mut tidy_at) = (Nodes::new(), 1 << 12);
    for node in nodes {
        sorted.push(node);
        if sorted.len() == tidy_at {
            tidy(&mut sorted);
            tidy_at = tidy_at.max(2 * sorted.len());
        }
    }
    tidy(&mut sorted);
    sorted.into_iter()
}

/// `nodes`, last first.
pub fn reversed(nodes: impl IntoIterator<Item = Node>) -> impl Iterator<Item = Node> {
    nodes.into_iter().collect::<Nodes>().into_iter().rev()
}

/// How many `nodes` there are.
#[inline]
pub fn count(nodes: impl IntoIterator<Item = Node>) -> f64 {
    nodes.into_iter().count() as f64
}

/// The first element with each `id` that is a word of `lists`, in document order.
pub fn with_ids<'t>(
    lists: impl IntoIterator<Item = Text<'t>>,
    page: &Page<'_>,
) -> impl Iterator<Item = Node> {
    let mut wanted: HashSet<String> = HashSet::new();
    lists.into_iter().for_each(|list| wanted.extend(list.split_ascii_whitespace().map(str::to_owned)));
    let mut elements = elements_inside([dom::document(page)], page);
    std::iter::from_fn(move || {
        let elements = (!wanted.is_empty()).then_some(&mut elements)?;
        elements
            .find(|&element| dom::attribute_value(element, "id", page).is_some_and(|id| wanted.remove(&*id)))
    })
}
