//! A parsed pattern.

use std::ops::Range;

/// A part of a sequence.
pub(super) enum Item {
    /// Text to find, in the form that the runtime's word search takes, and where it is written.
    Words(String, Range<usize>),
    Tag(Tag),
    Special(Special),
}

pub(super) struct Tag {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub content: Vec<Item>,
    /// The start tag.
    pub span: Range<usize>,
}

pub(super) struct Attribute {
    pub name: String,
    /// Words and specials, but no tags. It is empty if the attribute only has to be there.
    pub value: Vec<Item>,
    pub span: Range<usize>,
}

pub(super) enum Special {
    Capture(Capture),
    Repeat { id: Id, body: Vec<Item> },
    Follow { filters: Vec<Filter>, body: Vec<Item> },
}

/// Tells captures and repeats apart: where each starts in the pattern.
pub(super) type Id = usize;

pub(super) struct Capture {
    /// Never empty.
    pub path: Vec<Key>,
    pub filters: Vec<Filter>,
    pub span: Range<usize>,
}

pub(super) struct Key {
    pub name: String,
    pub is_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filter {
    Html,
    Abs,
    Unescape,
    Int,
    Float,
    Bool,
    Number { decimal_mark: &'static str },
    Lines,
    Markdown,
    Date,
    Datetime,
    Duration,
}

/// What a chain of filters gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Text,
    Int,
    Float,
    Bool,
    Date,
    Timestamp,
    Duration,
}

impl Filter {
    /// What it converts to, if it converts.
    pub fn converts_to(self) -> Option<Scalar> {
        match self {
            Filter::Html | Filter::Abs | Filter::Unescape | Filter::Lines | Filter::Markdown => None,
            Filter::Int => Some(Scalar::Int),
            Filter::Float | Filter::Number { .. } => Some(Scalar::Float),
            Filter::Bool => Some(Scalar::Bool),
            Filter::Date => Some(Scalar::Date),
            Filter::Datetime => Some(Scalar::Timestamp),
            Filter::Duration => Some(Scalar::Duration),
        }
    }

    /// Whether it reads the capture in its own way, and so takes no other filter beside it.
    pub fn stands_alone(self) -> bool {
        matches!(self, Filter::Lines | Filter::Markdown | Filter::Date | Filter::Datetime | Filter::Duration)
    }
}

impl Capture {
    pub fn id(&self) -> Id {
        self.span.start
    }

    pub fn scalar(&self) -> Scalar {
        self.filters.iter().rev().find_map(|filter| filter.converts_to()).unwrap_or(Scalar::Text)
    }

    /// The first `steps` of the name, as a pattern writes them.
    pub fn name(&self, steps: usize) -> String {
        let step = |key: &Key| if key.is_list { format!("[{}]", key.name) } else { key.name.clone() };
        match self.path[..steps].iter().map(step).collect::<Vec<_>>().join(".") {
            name if name.is_empty() => "{{ }}".to_owned(),
            name => name,
        }
    }
}
