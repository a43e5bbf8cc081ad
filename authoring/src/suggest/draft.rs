//! A pattern before it is written in a language.

use std::rc::Rc;

use super::cut::Cut;
use super::names::{Quality, is_plain, quality};
use super::selector::Selector;
use super::spots::Spot;
use super::tree::{Id, Tree};

/// What GraphQuery does about the spaces in a text. Each does more than the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Trim,
    Collapse,
    /// Collapses no-break spaces too, and drops soft hyphens.
    Unicode,
    /// Puts a space wherever there is a tag, such as `<br>`.
    Join,
}

/// One way to get a field's value.
#[derive(Clone)]
pub struct Recipe<'a> {
    pub tree: &'a Tree,
    pub spot: &'a Spot,
    /// Where the selector starts: the document, the record, or a later sibling in a spread record.
    pub root: Id,
    pub selector: Rc<Selector>,
    pub cut: Option<Rc<Cut>>,
    pub spacing: Spacing,
    pub cost: f32,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub name: &'a str,
    /// The first that finds something counts.
    pub recipes: Vec<Recipe<'a>>,
    /// Whether some page or record lacks it.
    pub is_optional: bool,
}

#[derive(Clone, Copy)]
pub struct List<'a> {
    pub selector: &'a Selector,
    /// The first element of the example record.
    pub start: Id,
    pub is_spread: bool,
    /// Whether the records lie in several elements, such as the rows of a grid.
    pub has_groups: bool,
    /// How many records the example page has.
    pub count: usize,
}

impl List<'_> {
    /// The parts of a spread record that lie between its first and `part`.
    pub fn siblings_to(&self, part: Id, tree: &Tree) -> impl Iterator<Item = Id> {
        tree.onwards(self.start).skip(1).take_while(move |&id| id < part)
    }

    /// A class that tells a later part of a spread record from those before it.
    pub fn class_of<'t>(&self, part: Id, tree: &'t Tree) -> Option<&'t str> {
        let is_earlier =
            |class| self.siblings_to(part, tree).any(|id| tree[id].classes().any(|other| other == class));
        tree[part]
            .classes()
            .find(|&class| is_plain(class) && quality(class) == Quality::Meaningful && !is_earlier(class))
    }
}
