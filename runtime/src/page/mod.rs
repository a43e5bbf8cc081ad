//! A document being matched: its text, and a tape that is filled only as far as the matcher asks.

mod area;
mod base;
mod follow;
mod node;
mod part;
mod source;
mod subtrees;
mod window;
mod written;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

pub use area::Area;
pub(crate) use area::Position;
use base::Base;
pub use node::Node;
use part::Guess;
use source::Source;

use crate::json::strict::Tokens;
use crate::stream::LentWatch;
use crate::tape::{Entry, Tape};
use crate::tree::SourceRule;
use crate::tree::browser::{self, Stop};
use crate::walk::Lookups;
use crate::{Context, Error, Instructions, Limit, Reading, Text, TextKind, TreeRule, is_xml};

/// A document being matched.
pub struct Page<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) tape: Tape,
    pub(crate) instructions: Instructions,
    /// Where text is joined, so that each value is allocated once, at its final size.
    pub(crate) scratch: String,
    pub(crate) is_xml: bool,
    /// For each entry, the element or document that is open just before it.
    pub(crate) parents: OnceCell<Vec<u32>>,
    /// The tree of a JSON document, which has no use for the tape.
    pub(crate) json: Option<Tokens>,
    pub(crate) lookups: OnceCell<Box<Lookups>>,
    /// In a set: where the tree goes back to, and its index.
    pub(crate) loan: Option<Box<crate::set::Loan>>,
    /// In a window of a stream: what the matcher reports to.
    pub(crate) watch: Option<Box<LentWatch>>,
    /// What fills the tape, unless it was complete from the start.
    rule: Option<SourceRule>,
    base: Base,
    guess: Option<Guess>,
}

/// The text between two entries, or the part of it that lies in an area.
#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub kind: TextKind,
}

impl<'a> Page<'a> {
    /// Reads text as a document. Under the source rule, nothing is tokenized yet.
    #[inline]
    pub fn open(text: Text<'a>, reading: Reading, context: &Context) -> Result<Self, Error> {
        Page::open_until(text, reading, context, &mut |_| Stop::NEVER)
    }

    /// `stop` is asked about HTML under the browser rule, unless a set or a stream needs all of it.
    #[inline]
    fn open_until<'s>(
        text: Text<'a>,
        reading: Reading,
        context: &Context,
        stop: &mut dyn FnMut(&str) -> Stop<'s>,
    ) -> Result<Self, Error> {
        if let Some(lent) = crate::set::borrow(&text, crate::set::Form::Read(reading), context) {
            return lent;
        }
        if let Some(watch) = LentWatch::of(&text, context) {
            return Page::of_window(text, reading, None, watch, context);
        }
        Page::of_text(text, context.base_url.clone(), reading, context.instructions, stop)
    }

    /// A page with no tree, to be given one by [`Page::swap_tree`].
    pub(crate) fn blank(text: &'a str, instructions: Instructions) -> Self {
        Page::new(Source::Borrowed(text), Tape::default(), false, Base::new(None), instructions)
    }

    #[inline]
    fn new(source: Source<'a>, tape: Tape, is_xml: bool, base: Base, instructions: Instructions) -> Self {
        Page {
            source,
            tape,
            instructions,
            scratch: String::new(),
            is_xml,
            parents: OnceCell::new(),
            json: None,
            lookups: OnceCell::new(),
            loan: None,
            watch: None,
            rule: None,
            base,
            guess: None,
        }
    }

    /// Exchanges all that has been worked out about the text.
    pub(crate) fn swap_tree(&mut self, other: &mut Page<'_>) {
        macro_rules! swap {
            ($($field:ident),*) => { $(std::mem::swap(&mut self.$field, &mut other.$field);)* };
        }
        // The rule is large, and a complete tape has no use for it.
        if !self.tape.is_complete() && !other.tape.is_complete() {
            swap!(rule);
        }
        swap!(tape, scratch, is_xml, parents, json, lookups, base);
    }

    fn of_text<'s>(
        source: Cow<'a, str>,
        url: Option<String>,
        reading: Reading,
        instructions: Instructions,
        stop: &mut dyn FnMut(&str) -> Stop<'s>,
    ) -> Result<Self, Error> {
        if source.len() > Limit::DocumentBytes.current() {
            return Err(Error::TooLarge);
        }
        let text = source.strip_prefix('\u{FEFF}').unwrap_or(&source);
        let is_xml = !reading.always_html && is_xml(text.as_bytes());
        let mut tape = Tape::new((source.len() - text.len()) as u32);
        let mut rule = None;
        if reading.tree == TreeRule::Browser && !is_xml {
            tape = browser::build(&source, tape, reading, instructions, stop(&source))?;
        } else {
            rule = Some(SourceRule::new(instructions, reading, is_xml));
        }
        let mut page = Page::new(source.into(), tape, is_xml, Base::new(url), instructions);
        page.rule = rule;
        if reading.tree == TreeRule::Browser {
            page.reach(u32::MAX);
        }
        Ok(page)
    }

    /// The whole document.
    #[inline]
    pub fn whole(&self) -> Area {
        // The last entry's index is not known until the tape is complete.
        let end = Position { entry: u32::MAX, offset: self.source.len() as u32 };
        Area { start: Position::after(0, &self.tape[0]), end }
    }

    /// Fills the tape until it has the entry at `index`, and says whether there is one.
    #[inline]
    pub(crate) fn reach(&mut self, index: u32) -> bool {
        index < self.tape.len() || self.fill_to(index)
    }

    #[inline(never)]
    fn fill_to(&mut self, index: u32) -> bool {
        while index >= self.tape.len() {
            match &mut self.rule {
                Some(rule) if !self.tape.is_complete() => rule.extend(&self.source, &mut self.tape),
                _ => return false,
            }
        }
        true
    }

    /// Fills the tape to the end of an element, and gives the index of the entry there.
    #[inline]
    pub(crate) fn close_of(&mut self, element: Node) -> u32 {
        while self.tape[element.entry].close == Entry::STILL_OPEN && self.fill_to(self.tape.len()) {}
        self.tape[element.entry].close
    }

    /// Fills the tape to the end of `area`, and gives the area with the index of that end made exact.
    #[inline]
    pub(crate) fn fill(&mut self, mut area: Area) -> Area {
        if !self.reach(area.end.entry) {
            area.end.entry = self.tape.len() - 1;
        }
        area
    }

    /// The text of `area` that comes just before the entry at `index`.
    #[inline(always)]
    pub(crate) fn piece(&self, area: Area, index: u32) -> Piece {
        if area.is_in_attribute() {
            return Piece {
                range: area.start.offset as usize..area.end.offset as usize,
                kind: TextKind::Attribute,
            };
        }
        let previous = &self.tape[index - 1];
        let start = if index == area.start.entry { area.start.offset } else { previous.end };
        let end = if index == area.end.entry { area.end.offset } else { self.tape[index].start };
        Piece { range: start as usize..end as usize, kind: previous.text }
    }

    /// Part of the source, borrowed if the source is.
    #[inline(always)]
    pub(crate) fn slice(&self, range: Range<usize>) -> Text<'a> {
        match &self.source {
            Source::Borrowed(source) => Cow::Borrowed(&source[range]),
            Source::Shared(source) => Cow::Owned(source[range].to_owned()),
        }
    }
}
