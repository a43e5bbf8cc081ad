//! Questions about an element's relatives. Each place in a pattern that asks one
//! remembers its answers, so that asking it of every element takes linear time.

use std::cell::Cell;
use std::collections::HashMap;
use std::iter::successors;

use super::memo::{Answers, Memo};
use crate::budget;
use crate::case::{folded, same_name};
use crate::dom::{self, next_element_sibling, parent_element, previous_element_sibling};
use crate::html::tape::EntryKind;
use crate::{Node, Page};

/// Whether some element around `node` passes `test`.
#[inline]
pub fn any_ancestor(node: Node, memo: &Memo, page: &Page<'_>, test: impl FnMut(Node) -> bool) -> bool {
    any_along(node, |node| parent_element(node, page), memo.answers(page), test)
}

/// Whether some earlier sibling of `node` is an element that passes `test`.
#[inline]
pub fn any_earlier_sibling(node: Node, memo: &Memo, page: &Page<'_>, test: impl FnMut(Node) -> bool) -> bool {
    any_along(node, |node| previous_element_sibling(node, page), memo.answers(page), test)
}

/// Whether some later sibling of `node` is an element that passes `test`.
#[inline]
pub fn any_later_sibling(node: Node, memo: &Memo, page: &Page<'_>, test: impl FnMut(Node) -> bool) -> bool {
    any_along(node, |node| next_element_sibling(node, page), memo.answers(page), test)
}

/// Whether some child of `node` is an element that passes `test`.
#[inline]
pub fn any_child(node: Node, memo: &Memo, page: &Page<'_>, mut test: impl FnMut(Node) -> bool) -> bool {
    let verdict = |parent: Node| Some(super::child_elements(parent, page).any(&mut test));
    first_verdict(Some(node), |_| None, memo.answers(page), verdict)
}

/// Whether some element inside `node` passes `test`.
#[inline]
pub fn any_descendant(node: Node, memo: &Memo, page: &Page<'_>, mut test: impl FnMut(Node) -> bool) -> bool {
    // An entry's answer is the next entry that may pass, which is itself if it does.
    let (Some(answers), end) = (memo.answers(page), dom::content_end(node, page)) else { return false };
    let mut stop = node.entry + 1;
    while stop < end {
        let answer = answers.at(stop);
        if answer.get() == 0 {
            let passes = page.tape[stop].kind == EntryKind::Open && test(Node::at(stop));
            answer.set(stop + u32::from(!passes));
        }
        if answer.get() == stop {
            break;
        }
        stop = answer.get();
    }
    let mut failed = node.entry + 1;
    while failed < stop {
        failed = answers.at(failed).replace(stop);
    }
    stop < end
}

#[inline]
fn any_along(
    node: Node,
    step: impl Fn(Node) -> Option<Node>,
    answers: Option<Answers<'_>>,
    mut test: impl FnMut(Node) -> bool,
) -> bool {
    first_verdict(step(node), step, answers, |node| test(node).then_some(true))
}

/// The first verdict on an element from `first` on, or else false. That is also each element's answer.
#[inline]
pub(super) fn first_verdict(
    first: Option<Node>,
    step: impl Fn(Node) -> Option<Node>,
    answers: Option<Answers<'_>>,
    mut verdict: impl FnMut(Node) -> Option<bool>,
) -> bool {
    const NO: u32 = 1;
    const YES: u32 = 2;
    let Some(answers) = answers else { return false };
    let chain = successors(first, |&node| step(node)).map(|node| (node, answers.at(node.entry)));
    // A plain loop is inlined with its test, where `find_map` is not.
    let mut decided = None;
    for (node, answer) in chain.clone() {
        let known = answer.get();
        if let Some(found) = if known == 0 { verdict(node) } else { Some(known == YES) } {
            decided = Some((node, found));
            break;
        }
    }
    let found = decided.is_some_and(|(_, found)| found);
    for (node, answer) in chain {
        answer.set(if found { YES } else { NO });
        if decided.is_some_and(|(last, _)| last == node) {
            break;
        }
    }
    found
}

/// The later siblings of `node` that are elements.
#[inline]
pub fn later_siblings(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> {
    budget::paid(successors(next_element_sibling(node, page), |&node| next_element_sibling(node, page)))
}

/// An element's position among its sibling elements, from 1.
pub fn position(element: Node, memo: &Memo, page: &Page<'_>) -> i64 {
    count_along(element, |node| previous_element_sibling(node, page), |_| true, memo.answers(page))
}

/// As [`position`], counting from the last.
pub fn position_from_end(element: Node, memo: &Memo, page: &Page<'_>) -> i64 {
    count_along(element, |node| next_element_sibling(node, page), |_| true, memo.answers(page))
}

/// An element's position among its siblings of the same name, from 1.
pub fn type_position(element: Node, memo: &Memo, page: &Page<'_>) -> i64 {
    count_namesakes(element, previous_element_sibling, next_element_sibling, memo, page)
}

/// As [`type_position`], counting from the last.
pub fn type_position_from_end(element: Node, memo: &Memo, page: &Page<'_>) -> i64 {
    count_namesakes(element, next_element_sibling, previous_element_sibling, memo, page)
}

/// An element's position among its sibling elements that pass `test`, from 1, or 0 if it does not pass.
pub fn position_among(element: Node, memo: &Memo, page: &Page<'_>, test: impl FnMut(Node) -> bool) -> i64 {
    count_passing(element, previous_element_sibling, next_element_sibling, memo, page, test)
}

/// As [`position_among`], counting from the last.
pub fn position_among_from_end(
    element: Node,
    memo: &Memo,
    page: &Page<'_>,
    test: impl FnMut(Node) -> bool,
) -> i64 {
    count_passing(element, next_element_sibling, previous_element_sibling, memo, page, test)
}

/// An element's answer is twice the count up to it, and then 2 if it passes or 1 if it does not.
fn count_passing(
    element: Node,
    back: impl Fn(Node, &Page<'_>) -> Option<Node>,
    on: impl Fn(Node, &Page<'_>) -> Option<Node>,
    memo: &Memo,
    page: &Page<'_>,
    mut test: impl FnMut(Node) -> bool,
) -> i64 {
    let Some(answers) = memo.answers(page) else { return 0 };
    let answer = |node: Node| answers.at(node.entry);
    let count_in = |answer: u32| (answer - 1) / 2;
    let unknown =
        successors(Some(element), |&node| back(node, page)).take_while(|&node| answer(node).get() == 0);
    let mut next = unknown.last();
    let mut count = next.and_then(|first| back(first, page)).map_or(0, |known| count_in(answer(known).get()));
    while let Some(node) = next {
        let passes = u32::from(test(node));
        count += passes;
        answer(node).set(2 * count + 1 + passes);
        next = if node == element { None } else { on(node, page) };
    }
    let own = answer(element).get();
    if own % 2 == 0 { count_in(own).into() } else { 0 }
}

/// Counts towards the end that `back` leads to.
#[inline]
fn count_namesakes(
    element: Node,
    back: impl Fn(Node, &Page<'_>) -> Option<Node>,
    on: impl Fn(Node, &Page<'_>) -> Option<Node>,
    memo: &Memo,
    page: &Page<'_>,
) -> i64 {
    /// After so many siblings of other names, all the siblings are numbered at once.
    const MANY_OTHERS: usize = 256;
    let Some(answers) = memo.answers(page) else { return 0 };
    let others = Cell::new(0);
    let step = |node| back(node, page).filter(|_| others.get() < MANY_OTHERS);
    let counts = |other| {
        let is_namesake = have_same_name(element, other, page);
        others.set(others.get() + usize::from(!is_namesake));
        is_namesake
    };
    let position = count_along(element, step, counts, Some(answers));
    if others.get() < MANY_OTHERS {
        return position;
    }
    let mut counts = HashMap::new();
    let first = successors(Some(element), |&node| back(node, page)).last();
    for sibling in successors(first, |&node| on(node, page)) {
        let name = dom::name(sibling, page);
        let spelling = (!name.is_known()).then(|| folded(&dom::markup_name(sibling, page)));
        let count = counts.entry((name, spelling)).or_insert(0);
        *count += 1;
        answers.at(sibling.entry).set(*count);
    }
    answers.at(element.entry).get().into()
}

fn have_same_name(a: Node, b: Node, page: &Page<'_>) -> bool {
    let spelling = |node| dom::markup_name(node, page);
    let name = dom::name(a, page);
    name == dom::name(b, page)
        && (name.is_known() || same_name(spelling(a).as_bytes(), spelling(b).as_bytes()))
}

#[inline]
fn count_along(
    element: Node,
    step: impl Fn(Node) -> Option<Node>,
    counts: impl Fn(Node) -> bool,
    answers: Option<Answers<'_>>,
) -> i64 {
    let Some(answers) = answers else { return 0 };
    let chain = successors(Some(element), |&node| step(node)).filter(|&node| counts(node));
    let chain = chain.map(|node| answers.at(node.entry));
    let mut beyond = 0;
    let unknown =
        chain.clone().map(Cell::get).inspect(|&known| beyond = known).take_while(|&known| known == 0).count();
    let position = beyond + unknown as u32;
    chain.take(unknown).zip(0..).for_each(|(answer, steps)| answer.set(position - steps));
    position.into()
}

/// Whether `position` is at least 1, and is `step * n + offset` for some `n` from 0 on.
#[inline]
pub fn fits_series(position: i64, step: i64, offset: i64) -> bool {
    let distance = position - offset;
    position > 0 && if step == 0 { distance == 0 } else { distance % step == 0 && distance / step >= 0 }
}
