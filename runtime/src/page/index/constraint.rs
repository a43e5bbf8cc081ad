//! What is known of an element before it is found.

use crate::{Name, Text};

/// One step in narrowing down a page's elements. A list of them starts from all elements, and
/// what it leaves holds every element that a search wants, and perhaps others.
///
/// Attribute names are ASCII, and end in two letters, digits or hyphens. All text is [folded](crate::case::fold),
/// is not empty, and has no character up to U+0020.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Keeps those with this name.
    Named(Name),
    /// Keeps those with this attribute.
    Attribute(Text<'static>),
    /// Keeps those in which an attribute has a word, between spaces or the value's ends.
    Word(Text<'static>, Text<'static>),
    /// Keeps those in which an attribute has some text.
    Part(Text<'static>, Text<'static>),
    /// Goes on with the elements inside those kept so far.
    Inside,
    /// Goes on with all elements, unless none was kept.
    Anywhere,
    /// Starts again from all elements, and adds what the later constraints leave.
    Or,
}
