//! A pattern before it is written in a language.

use std::rc::Rc;

use super::names::{Quality, is_plain, quality};
use super::occurrence::Occurrence;
use super::page::NodeRef;
use super::selector::Selector;
use super::substring::Substring;
use super::value_type::ValueType;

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
pub struct Locator<'a> {
    pub occurrence: &'a Occurrence<'a>,
    /// Where the selector starts: the document, the record, or a later sibling in a spread record.
    pub root: NodeRef<'a>,
    pub selector: Rc<Selector<'a>>,
    pub substring: Option<Rc<Substring>>,
    pub spacing: Spacing,
    pub cost: f32,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: Option<ValueType>,
    /// The first that finds something counts.
    pub locators: Vec<Locator<'a>>,
    /// Whether some page or record lacks it.
    pub is_optional: bool,
}

/// How to find the records.
#[derive(Clone, Copy)]
pub struct List<'s, 'a> {
    pub selector: &'s Selector<'a>,
    /// The first element of the example record.
    pub start: NodeRef<'a>,
    /// Whether a record is spread over several siblings, as `dt` and `dd` are.
    pub is_spread: bool,
    /// Whether the records lie in several elements, such as the rows of a grid.
    pub has_groups: bool,
    /// How many records the example page has.
    pub count: usize,
}

impl<'a> List<'_, 'a> {
    /// The parts of a spread record that lie between its first and `part`.
    pub fn siblings_to(&self, part: NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> {
        self.start.and_later_siblings().skip(1).take_while(move |&sibling| sibling < part)
    }

    /// A class that tells a later part of a spread record from those before it.
    pub fn class_of(&self, part: NodeRef<'a>) -> Option<&'a str> {
        let is_earlier =
            |class| self.siblings_to(part).flat_map(NodeRef::classes).any(|other| other == class);
        part.classes()
            .find(|&class| is_plain(class) && quality(class) == Quality::Meaningful && !is_earlier(class))
    }
}
