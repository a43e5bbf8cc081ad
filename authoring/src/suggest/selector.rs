//! The selectors that are suggested.

use std::rc::Rc;

use super::tree::Id;

/// What is asked of an element, beside its tag.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    None,
    Class(String),
    ClassPrefix(String),
    Attribute(String, String),
    HasAttribute(String),
    /// Its place among the siblings with its tag.
    Position(usize),
    /// It is the last sibling with its tag.
    Last,
    /// Its text holds this label.
    Contains(String),
    /// Its text is this label.
    Says(String),
    /// A descendant passes.
    Has(Box<Compound>),
}

impl Test {
    pub fn is_label(&self) -> bool {
        matches!(self, Test::Contains(_) | Test::Says(_))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Compound {
    /// `None` for any.
    pub tag: Option<String>,
    pub test: Test,
}

/// How an element stands to that of the step before.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Descendant,
    Child,
    Next,
}

#[derive(Clone)]
pub struct Step {
    pub axis: Axis,
    pub compound: Rc<Compound>,
    /// The element that it was made for.
    pub element: Id,
}

/// No steps select the element that the selector starts from.
#[derive(Clone, Default)]
pub struct Selector {
    pub steps: Vec<Step>,
    /// How likely it is to select something else on another page.
    pub cost: f32,
}
