//! How many elements of some name lie on an axis, and the nearest and the farthest of them, without
//! walking the axis again from each of many nodes.

use super::{child_elements, elements_inside, is_element, later_siblings};
use crate::budget;
use crate::html::tables::{self, ElementAxis, LONG, Question, Table};
use crate::html::tape::EntryKind;
use crate::{Node, Page, TagName, dom};

/// The number of elements called `name`, or of all for `*`, on an axis from `node`.
pub fn count_named(node: Node, axis: ElementAxis, name: &str, page: &Page<'_>) -> f64 {
    survey(node, axis, name, u32::MAX, page).count.into()
}

/// The first of those in the order of the axis.
pub fn nearest_named(node: Node, axis: ElementAxis, name: &str, page: &Page<'_>) -> Option<Node> {
    let found = survey(node, axis, name, 1, page);
    (found.count > 0).then_some(Node::at(found.nearest))
}

/// The last of those in the order of the axis.
pub fn farthest_named(node: Node, axis: ElementAxis, name: &str, page: &Page<'_>) -> Option<Node> {
    let found = survey(node, axis, name, u32::MAX, page);
    (found.count > 0).then_some(Node::at(found.farthest))
}

#[derive(Clone, Copy, Default)]
struct Found {
    count: u32,
    nearest: u32,
    farthest: u32,
}

impl Found {
    fn of(node: Node, name: Option<TagName<'_>>, page: &Page<'_>) -> Found {
        let passes = is_element(node, page) && name.is_none_or(|name| dom::has_name(node, name, page));
        Found { count: passes.into(), nearest: node.entry, farthest: node.entry }
    }

    fn then(self, farther: Found) -> Found {
        Found {
            count: self.count + farther.count,
            nearest: if self.count > 0 { self.nearest } else { farther.nearest },
            farthest: if farther.count > 0 { farther.farthest } else { self.farthest },
        }
    }
}

/// A walk ends once it has found `enough`.
fn survey(node: Node, axis: ElementAxis, spelling: &str, enough: u32, page: &Page<'_>) -> Found {
    let name = (spelling != "*").then(|| TagName::new(spelling));
    let ask = |cost: usize| {
        tables::table(Question::Relatives(axis, spelling.into()), cost, &page.tape, &|| {
            build(axis, name, page)
        })
    };
    if let Some(table) = is_element(node, page).then(|| ask(0)).flatten() {
        let [count, nearest, farthest] = table.as_chunks().0[node.entry as usize];
        return Found { count, nearest, farthest };
    }
    let steps_before = budget::left();
    let walk: &mut dyn Iterator<Item = Node> = match axis {
        ElementAxis::Ancestors => &mut dom::ancestors(node, page),
        ElementAxis::Descendants => &mut elements_inside([node], page),
        ElementAxis::EarlierSiblings => &mut dom::preceding_siblings(node, page),
        ElementAxis::LaterSiblings => &mut later_siblings(node, page),
        ElementAxis::Preceding => &mut dom::preceding(node, page),
        ElementAxis::Following => &mut dom::following(node, page),
        ElementAxis::Children => &mut child_elements(node, page),
    };
    let mut found = Found::default();
    for other in walk {
        found = found.then(Found::of(other, name, page));
        if found.count == enough {
            break;
        }
    }
    // Unlike the nodes that it gave, the steps count what it passed over too.
    if let cost @ LONG.. = steps_before - budget::left() {
        ask(cost);
    }
    found
}

/// What is found from each element. Each answer follows from one that is worked out before it.
fn build(axis: ElementAxis, name: Option<TagName<'_>>, page: &Page<'_>) -> Table {
    let mut found = vec![Found::default(); page.tape.entries.len()];
    let entries = (0..page.tape.len()).map(Node::at);
    let elements = entries.clone().filter(|&node| is_element(node, page));
    let own = |node: Node| Found::of(node, name, page);
    let mut go_on = |node: Node, next: Option<Node>| {
        if let Some(next) = next {
            found[node.entry as usize] = own(next).then(found[next.entry as usize]);
        }
    };
    match axis {
        ElementAxis::Ancestors => elements.for_each(|node| go_on(node, dom::parent_element(node, page))),
        ElementAxis::EarlierSiblings => {
            elements.for_each(|node| go_on(node, dom::previous_element_sibling(node, page)))
        }
        ElementAxis::LaterSiblings => {
            elements.rev().for_each(|node| go_on(node, dom::next_element_sibling(node, page)))
        }
        ElementAxis::Following => {
            entries.rev().skip(1).for_each(|node| go_on(node, Some(Node::at(node.entry + 1))));
            elements
                .for_each(|node| found[node.entry as usize] = found[dom::content_end(node, page) as usize]);
        }
        ElementAxis::Descendants | ElementAxis::Children => {
            for (node, parent) in elements.rev().filter_map(|node| Some((node, dom::parent(node, page)?))) {
                let below =
                    if axis == ElementAxis::Children { Found::default() } else { found[node.entry as usize] };
                let inside = own(node).then(below);
                found[parent.entry as usize] = inside.then(found[parent.entry as usize]);
            }
        }
        ElementAxis::Preceding => {
            let mut ended = Found { count: 0, nearest: 0, farthest: u32::MAX };
            for node in entries {
                found[node.entry as usize] = ended;
                let ending = match page.tape[node.entry].kind {
                    EntryKind::Close => dom::parent(node, page),
                    _ => Some(node).filter(|&node| dom::content_end(node, page) == node.entry),
                };
                if let Some(Node { entry, .. }) = ending.filter(|&node| own(node).count > 0) {
                    let Found { count, nearest, farthest } = ended;
                    ended = Found {
                        count: count + 1,
                        nearest: nearest.max(entry),
                        farthest: farthest.min(entry),
                    };
                }
            }
        }
    }
    found.into_iter().flat_map(|found| [found.count, found.nearest, found.farthest]).collect()
}
