//! Tries selectors on one page, much faster than the interpreter could compile and run them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use scrapec::runtime::navigate::is_caseless_attribute;

use super::selector::{Axis, Compound, Selector, Test};
use super::text::letters;
use super::tree::{Id, Tree};

pub struct Matcher<'t> {
    pub tree: &'t Tree,
    passing: RefCell<HashMap<Rc<Compound>, Rc<[Id]>>>,
}

impl<'t> Matcher<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Matcher { tree, passing: RefCell::default() }
    }

    /// The selected elements inside `root`, in order.
    pub fn select(&self, selector: &Selector, root: Id) -> Vec<Id> {
        let (tree, mut selected) = (self.tree, vec![root]);
        for step in &selector.steps {
            // A step that names the root only serves to say `>` after it.
            if step.element == root {
                continue;
            }
            let passing = self.passing(&step.compound);
            let from = |id: Id| passing.partition_point(|&other| other < id);
            let (mut earlier, mut reach) = (selected.iter().peekable(), 0);
            let is_selected = |id: Id| selected.binary_search(&id).is_ok();
            let follows = |&id: &Id| match step.axis {
                Axis::Child => is_selected(tree[id].parent),
                Axis::Next => tree[id].previous.is_some_and(is_selected),
                Axis::Descendant => {
                    while let Some(&outer) = earlier.next_if(|&&outer| outer < id) {
                        reach = reach.max(tree[outer].end);
                    }
                    id < reach
                }
            };
            selected =
                passing[from(root + 1)..from(tree[root].end)].iter().copied().filter(follows).collect();
        }
        selected
    }

    fn passing(&self, compound: &Rc<Compound>) -> Rc<[Id]> {
        if let Some(known) = self.passing.borrow().get(compound) {
            return known.clone();
        }
        let tree = self.tree;
        let inner = match &compound.test {
            Test::Has(inner) => self.passing(&Rc::new((**inner).clone())),
            _ => Rc::default(),
        };
        let label = match &compound.test {
            Test::Contains(label) | Test::Says(label) => letters(label),
            _ => String::new(),
        };
        let labels = Vec::from_iter(
            tree.letters.match_indices(&label).map(|(at, _)| at).take_while(|_| !label.is_empty()),
        );
        let any_in = |sorted: &[usize], from: usize, to: usize| {
            sorted.get(sorted.partition_point(|&at| at < from)).is_some_and(|&at| at < to)
        };
        let passes = |&id: &Id| {
            let element = &tree[id];
            compound.tag.as_ref().is_none_or(|tag| *tag == element.tag)
                && match &compound.test {
                    Test::None => true,
                    Test::Class(class) => {
                        element.classes().any(|other| is_same(other, class, tree.is_quirky))
                    }
                    Test::ClassPrefix(prefix) => {
                        element.attribute("class").is_some_and(|all| all.contains(prefix))
                    }
                    Test::Attribute(name, value) => element.attribute(name).is_some_and(|other| {
                        let ignores_case = if name == "id" {
                            tree.is_quirky
                        } else {
                            element.is_html && is_caseless_attribute(name)
                        };
                        is_same(other, value, ignores_case)
                    }),
                    Test::HasAttribute(name) => element.attribute(name).is_some(),
                    Test::Position(position) => element.position == *position,
                    Test::Contains(_) => {
                        any_in(&labels, element.span.letters.start, element.span.letters.end)
                    }
                    Test::Last => tree.onwards(id).skip(1).all(|later| tree[later].tag != element.tag),
                    Test::Says(_) => tree.letters_of(id) == label,
                    Test::Has(_) => any_in(&inner, id + 1, element.end),
                }
        };
        let passing = Rc::<[Id]>::from_iter((1..tree.elements.len()).filter(passes));
        self.passing.borrow_mut().insert(compound.clone(), passing.clone());
        passing
    }
}

fn is_same(one: &str, other: &str, ignores_case: bool) -> bool {
    if ignores_case { one.eq_ignore_ascii_case(other) } else { one == other }
}
