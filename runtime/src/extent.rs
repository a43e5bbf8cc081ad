//! What the compiler has worked out about how much of a document a pattern needs.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;

/// The parts of a pattern's result, and how much of a document each needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The fields of the result, and of the objects in it, that are no objects. Any other result is one part.
    pub parts: Vec<Part>,
    /// How documents are cut into windows.
    #[doc(hidden)]
    pub cutting: Cutting,
    /// The charset that the pattern gives.
    #[doc(hidden)]
    pub charset: Option<&'static str>,
    /// The places of the warnings that are about no record, and so would be raised in every window.
    #[doc(hidden)]
    pub page_warnings: Vec<String>,
}

/// A list or a field of a result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// The keys that lead to it. There are none if it is the result itself.
    pub path: Vec<String>,
    /// Whether it is a list, whose items are the records.
    pub is_list: bool,
    /// Whether the pattern matches only if it has a value, so that every window needs it.
    #[doc(hidden)]
    pub is_required: bool,
    /// What it needs, unless that is the whole document.
    #[doc(hidden)]
    pub reach: Option<Reach>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cutting {
    /// Documents are read whole.
    #[default]
    Never,
    /// The matcher searches markup in source order, and notes areas.
    Sequence,
    /// The matcher selects from a tree of markup, and notes nodes.
    Tree,
    /// The matcher follows paths through JSON.
    Json { is_strict: bool },
}

/// What one part needs of a document.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// The input of finished records can be dropped. For a field: its value survives that.
    pub survives_cuts: bool,
    /// It can be final before the document ends.
    pub can_settle: bool,
    /// A list's records are each read from one element or value, which the limit is for.
    pub has_small_records: bool,
    /// How many nodes it picks as the first, or the nth, of their kind.
    pub choices: u32,
    /// Links are resolved against `<base>`.
    pub reads_base: bool,
    /// It may read attributes of `html` or `body`, which later tags can add to.
    pub reads_root_attributes: bool,
    /// Markup that matches the anchors after a list, and stands in for them until they come.
    pub stand_in: String,
    /// The JSON values that it reads.
    pub reads: Vec<JsonRead>,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonRead {
    pub path: Vec<JsonStep>,
    /// The path ends in [`JsonStep::Each`], and records come from what it reaches.
    pub gives_records: bool,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JsonStep {
    /// The member with this key. With an index, also that item of an array.
    Child(String, Option<usize>),
    /// The member or item at this position.
    At(usize),
    /// Each item unless the matcher reads their keys, which cuts would change, and each member unless it takes
    /// an object for one item.
    Each { takes_items: bool, takes_members: bool },
}

impl JsonStep {
    /// The position of the child that it leads to, if that may count.
    pub fn position(&self) -> Option<usize> {
        match *self {
            JsonStep::Child(_, index) => index,
            JsonStep::At(position) => Some(position),
            JsonStep::Each { .. } => None,
        }
    }
}

/// Is shown each part of a result, with its index in [`Extent::parts`].
pub trait Visitor {
    /// Takes the items of a list.
    fn list<T: Serialize>(&mut self, part: usize, items: &[T]);

    /// Takes a part that is no list. By default it is ignored.
    fn field<T: Serialize>(&mut self, _part: usize, _value: &T) {}
}

impl Part {
    /// Its keys, joined by dots.
    pub fn name(&self) -> String {
        self.path.join(".")
    }

    /// For a list, whether its records are handed over as they arrive. For a field, whether it can be
    /// had besides them.
    pub fn streams(&self) -> bool {
        self.reach.as_ref().is_some_and(|reach| reach.survives_cuts)
    }
}

impl Extent {
    /// That of a pattern whose result is one part, which needs the whole document.
    pub fn whole() -> &'static Extent {
        static WHOLE: LazyLock<Extent> =
            LazyLock::new(|| Extent { parts: vec![Part::default()], ..Extent::default() });
        &WHOLE
    }

    /// Whether the whole result can be final before a document ends.
    pub fn can_exit_early(&self) -> bool {
        self.parts.iter().all(|part| part.reach.as_ref().is_some_and(|reach| reach.can_settle))
    }

    /// The index of the list with this [name](Part::name). With no name it is the result itself, or
    /// else its only list, not counting those in inner objects if there are others.
    pub fn list(&self, name: Option<&str>) -> Result<usize, NoSuchList> {
        let lists = || self.parts.iter().enumerate().filter(|(_, part)| part.is_list);
        let outermost = lists().map(|(_, part)| part.path.len()).min();
        let mut found = lists().filter(|(_, part)| match name {
            Some(name) => part.name() == name,
            None => Some(part.path.len()) == outermost,
        });
        match (found.next(), found.next()) {
            (Some((index, _)), None) => Ok(index),
            _ => Err(NoSuchList {
                wanted: name.map(str::to_owned),
                choices: lists().map(|(_, part)| part.name()).collect(),
            }),
        }
    }
}

/// The result has no list of that name, or no one list to take records from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoSuchList {
    wanted: Option<String>,
    choices: Vec<String>,
}

impl fmt::Display for NoSuchList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = self.choices.join(", ");
        match &self.wanted {
            _ if self.choices.is_empty() => {
                f.write_str("the pattern's result has no list to take records from")
            }
            None => write!(f, "the pattern's result has several lists; name one of: {choices}"),
            Some(name) if choices.is_empty() => {
                write!(f, "there is no list {name:?}; the result is itself the list, and needs no name")
            }
            Some(name) => write!(f, "there is no list {name:?}; the pattern has: {choices}"),
        }
    }
}

impl std::error::Error for NoSuchList {}
