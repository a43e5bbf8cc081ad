//! A place where a page holds a value.

use super::page::NodeRef;

/// What to read of an element.
#[derive(Clone, PartialEq)]
pub enum Part<'p> {
    Text,
    /// One text node, and the label in or before it.
    TextNode(NodeRef<'p>, Option<String>),
    Attribute(String),
    /// An attribute that holds a relative link.
    Link(String),
    /// A path in the JSON-LD object of one of these types.
    LinkedData {
        types: String,
        path: String,
    },
    /// A path in a script that holds JSON.
    Json {
        path: String,
        /// The string there has character references.
        is_markup: bool,
    },
    /// The text of a script.
    Code,
}

pub struct Occurrence<'p> {
    pub element: NodeRef<'p>,
    pub part: Part<'p>,
    /// The text before and after the value, if there is any.
    pub surroundings: Option<(String, String)>,
    /// What stands between those, which for a number or a date need not be how the user wrote it.
    pub spelling: String,
    /// The decimal mark or the format that it must be read with, if any.
    pub argument: &'static str,
    /// How likely it is to hold something else on another page.
    pub cost: f32,
}

impl<'p> Occurrence<'p> {
    pub fn whole(element: NodeRef<'p>, part: Part<'p>, cost: f32) -> Self {
        Occurrence { element, part, surroundings: None, spelling: String::new(), argument: "", cost }
    }

    pub fn is_in_script(&self) -> bool {
        matches!(self.part, Part::LinkedData { .. } | Part::Json { .. } | Part::Code)
    }
}
