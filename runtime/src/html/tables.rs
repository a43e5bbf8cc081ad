//! Tables that answer a question for every entry of a page at once.
//!
//! Asked of each of many nested elements, a question about a subtree reads the same entries again and
//! again. Once that has cost several passes over the tape, the question gets a table. So an ordinary
//! page pays for none.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::tape::Tape;
use crate::html::tokenizer::Attribute;
use crate::{NameSet, Text};

/// Fewer entries than this are always read directly.
pub(crate) const LONG: usize = 128;
/// Building a table costs about as much as this many passes.
const PASSES_BEFORE_TABLE: usize = 8;
/// Bounds the memory for a pattern with many questions. Further ones are answered directly.
const MOST_QUESTIONS: usize = 32;

/// An axis whose walks from different nodes overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementAxis {
    /// The elements around.
    Ancestors,
    /// The elements inside.
    Descendants,
    /// The earlier siblings.
    EarlierSiblings,
    /// The later siblings.
    LaterSiblings,
    /// All that ends before.
    Preceding,
    /// All that starts after.
    Following,
    /// The elements directly inside.
    Children,
}

#[derive(PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a page keeps few, and a box could not borrow")]
pub(crate) enum Question<'q> {
    NextText,
    NextReadable,
    NextNamed(std::borrow::Cow<'q, NameSet>),
    Phrase { phrase: Text<'q>, any_case: bool },
    Relatives(ElementAxis, Text<'q>),
}

impl Question<'_> {
    fn into_owned(self) -> Question<'static> {
        let owned = |text: Text<'_>| Text::Owned(text.into_owned());
        match self {
            Question::NextText => Question::NextText,
            Question::NextReadable => Question::NextReadable,
            Question::NextNamed(names) => Question::NextNamed(std::borrow::Cow::Owned(names.into_owned())),
            Question::Phrase { phrase, any_case } => Question::Phrase { phrase: owned(phrase), any_case },
            Question::Relatives(axis, name) => Question::Relatives(axis, owned(name)),
        }
    }
}

/// It is shared so that a walk can hold it while other tables are built.
pub(crate) type Table = Arc<[u32]>;

/// What a tape remembers of the long reads made of it.
#[derive(Default)]
pub(crate) struct Tables {
    entries_read: Cell<usize>,
    asked: RefCell<Vec<Asked>>,
    /// What was found in huge tags, by the tag's offset and the name.
    pub attributes: RefCell<BTreeMap<(usize, String), Option<Attribute>>>,
    /// How many entries have been searched for `pre`, and the outermost ones among them.
    pub preformatted: RefCell<(u32, Vec<u32>)>,
    /// Whether the page is in quirks mode.
    pub is_quirky: OnceCell<bool>,
    /// It is known to have no `<base>`, so there is no need to look.
    pub lacks_base: bool,
}

struct Asked {
    question: Question<'static>,
    entries_read: usize,
    table: Option<Table>,
}

/// The table for a question that would take a read of so many `entries`, if it is due one. `build` must
/// take no steps, since the table outlives a matcher that runs out of them.
#[inline(never)]
pub(crate) fn table(
    question: Question<'_>,
    entries: usize,
    tape: &Tape,
    build: &dyn Fn() -> Table,
) -> Option<Table> {
    let Tables { entries_read, asked, .. } = &tape.tables;
    let due_at = tape.entries.len() * PASSES_BEFORE_TABLE;
    entries_read.set(entries_read.get().saturating_add(entries));
    if entries_read.get() < due_at {
        return None;
    }
    let mut asked = asked.borrow_mut();
    let index = asked.iter().position(|asked| asked.question == question).or_else(|| {
        (asked.len() < MOST_QUESTIONS).then(|| {
            asked.push(Asked { question: question.into_owned(), entries_read: 0, table: None });
            asked.len() - 1
        })
    })?;
    let Asked { entries_read, table, .. } = &mut asked[index];
    *entries_read = entries_read.saturating_add(entries);
    (*entries_read >= due_at).then(|| table.get_or_insert_with(build).clone())
}

/// For each entry, the first from it on that `passes`, or else the last of all.
pub(crate) fn next_where(tape: &Tape, passes: impl Fn(u32) -> bool) -> Table {
    let last = tape.len() - 1;
    let mut next = vec![last; tape.entries.len()];
    for index in (0..last).rev() {
        next[index as usize] = if passes(index) { index } else { next[index as usize + 1] };
    }
    next.into()
}
