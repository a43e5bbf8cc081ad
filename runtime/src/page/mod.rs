//! A document on its way from the caller to a tree.
//!
//! An [`Input`] is decoded into a [`Document`], which a matcher opens as a [`Page`]: its text, and a tape that
//! is filled only as far as the matcher asks. In a set the tape comes from a [`cache`] and has an [`index`].
//! In a stream the page is a [`window`]. A copy that lacks some elements comes from [`removal`].

mod area;
mod base;
mod cache;
mod cut_off;
mod document;
pub mod dom;
mod follow;
mod ids;
pub(crate) mod index;
mod input;
mod json_tree;
mod literal;
pub(crate) mod lookups;
mod node;
mod part;
mod removal;
mod spans;
pub(crate) mod window;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

pub use area::Area;
pub(crate) use area::Position;
use base::Base;
use cache::CachedTree;
pub(crate) use cache::{Form, TreeCache};
use cut_off::OnCutOff;
pub(crate) use document::Sharing;
pub use document::{Document, DocumentKind, Origin};
use encoding_rs::{Encoding, UTF_8};
use ids::Ids;
pub(crate) use input::without_bom;
pub use input::{DecodedInput, Input};
use lookups::Lookups;
pub use node::Node;
use part::Guess;
use removal::Version;
use window::LentTracker;

use crate::html::tape::{Entry, Tape};
use crate::html::tree::SourceRule;
use crate::html::tree::browser::{self, Stop};
use crate::html::xml;
use crate::json::strict::Tokens;
use crate::{Context, Error, Instructions, Limit, Reading, Text, TextKind, TreeRule};

/// A document being matched.
pub struct Page<'a> {
    pub(crate) source: Text<'a>,
    pub(crate) tape: Tape,
    pub(crate) instructions: Instructions,
    /// Where text is joined, so that each value is allocated once, at its final size.
    pub(crate) scratch: String,
    pub(crate) is_xml: bool,
    charset: &'static Encoding,
    on_cut_off: OnCutOff,
    /// For each entry, the element or document that is open just before it.
    pub(crate) parents: OnceCell<Vec<u32>>,
    /// The tree of a JSON document, which has no use for the tape.
    pub(crate) json: Option<Tokens>,
    pub(crate) lookups: OnceCell<Box<Lookups>>,
    /// In a set: where the tree goes back to, and its index.
    pub(crate) cached: Option<Box<CachedTree>>,
    /// In a window of a stream: what the matcher reports to.
    pub(crate) tracker: Option<Box<LentTracker>>,
    /// What fills the tape, unless it was complete from the start.
    rule: Option<SourceRule>,
    base: Base,
    guess: Option<Guess>,
    ids: OnceCell<Box<Ids>>,
    /// Only a page that is a copy, or has had one, has this.
    version: OnceCell<Arc<Version>>,
}

impl Drop for Page<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(tree) = self.cached.take() {
            cache::give_back(tree, self);
        }
        if let Some(version) = self.version.take() {
            version.give_back(self);
        }
    }
}

/// What a page takes over from its document.
struct Source<'a> {
    text: Text<'a>,
    url: Option<String>,
    charset: &'static Encoding,
    is_xml: bool,
    on_cut_off: OnCutOff,
}

impl<'a> Source<'a> {
    /// An embedded document has the URL and the charset of the input, since its links are that document's.
    #[inline]
    fn of(document: Document<'a>, context: &Context) -> Self {
        let (is_xml, Document { text, origin }) = (document.is_xml(context), document);
        let (url, on_cut_off) = (context.base_url.clone(), OnCutOff::of(&origin));
        Source { text, url, charset: origin.charset, is_xml, on_cut_off }
    }
}

/// The text between two entries, or the part of it that lies in an area.
#[derive(Clone)]
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub kind: TextKind,
}

impl<'a> Page<'a> {
    /// Opens a document. Under the source rule, nothing is tokenized yet.
    #[inline]
    pub fn open(document: Document<'a>, reading: Reading, context: &Context) -> Result<Self, Error> {
        Page::open_until(document, reading, context, &mut |_| Stop::NEVER)
    }

    /// `stop` is asked about HTML under the browser rule, unless a set or a stream needs all of it.
    #[inline]
    fn open_until<'s>(
        document: Document<'a>,
        reading: Reading,
        context: &Context,
        stop: &mut dyn FnMut(&str) -> Stop<'s>,
    ) -> Result<Self, Error> {
        let open = |alone| Page::open(alone, reading, context);
        if let Some(shared) = TreeCache::page_of(&document, Form::Read(reading), context, &open) {
            return shared;
        }
        if let Some(tracker) = LentTracker::of(&document) {
            return Page::of_window(document, reading, None, tracker, context);
        }
        Page::of_source(Source::of(document, context), reading, context.instructions, stop)
    }

    /// A page with no tree, to be given one by [`Page::swap_tree`].
    fn blank(text: Text<'a>, instructions: Instructions) -> Self {
        Page::new(text, Tape::default(), false, Base::new(None), instructions)
    }

    #[inline]
    fn new(source: Text<'a>, tape: Tape, is_xml: bool, base: Base, instructions: Instructions) -> Self {
        Page {
            source,
            tape,
            instructions,
            scratch: String::new(),
            is_xml,
            charset: UTF_8,
            on_cut_off: OnCutOff::CloseAll,
            parents: OnceCell::new(),
            json: None,
            lookups: OnceCell::new(),
            cached: None,
            tracker: None,
            rule: None,
            base,
            guess: None,
            ids: OnceCell::new(),
            version: OnceCell::new(),
        }
    }

    /// Exchanges all that has been worked out about the text.
    fn swap_tree(&mut self, other: &mut Page<'_>) {
        macro_rules! swap {
            ($($field:ident),*) => { $(std::mem::swap(&mut self.$field, &mut other.$field);)* };
        }
        // The rule is large, and a complete tape has no use for it.
        if !self.tape.is_complete() && !other.tape.is_complete() {
            swap!(rule);
        }
        swap!(tape, scratch, is_xml, charset, parents, json, lookups, base);
    }

    fn of_source<'s>(
        Source { text: source, url, charset, is_xml, on_cut_off }: Source<'a>,
        reading: Reading,
        instructions: Instructions,
        stop: &mut dyn FnMut(&str) -> Stop<'s>,
    ) -> Result<Self, Error> {
        if source.len() > Limit::DocumentBytes.current() {
            return Err(Error::TooLarge);
        }
        let is_xml = is_xml && !reading.always_html;
        let junk = if is_xml { xml::start(source.as_bytes()) } else { 0 };
        let mut tape = Tape::new(junk.max(source.len() - without_bom(&source).len()) as u32);
        let mut rule = None;
        if reading.tree == TreeRule::Browser && !is_xml {
            tape = browser::build(&source, tape, reading, instructions, stop(&source))?;
        } else {
            rule = Some(SourceRule::new(instructions, reading, is_xml, &mut tape));
        }
        let mut page = Page::new(source, tape, is_xml, Base::new(url), instructions);
        (page.rule, page.charset, page.on_cut_off) = (rule, charset, on_cut_off);
        if reading.tree == TreeRule::Browser {
            page.complete()?;
        }
        Ok(page)
    }

    /// Fills all of the tape. XML that is cut off is an error, which is left to the caller.
    pub(crate) fn complete(&mut self) -> Result<(), Error> {
        while let Some(rule) = self.rule.as_mut().filter(|_| !self.tape.is_complete()) {
            rule.extend(&self.source, &mut self.tape);
        }
        self.check_own_end()
    }

    /// The charset that the document was decoded from. For a string that was parsed as a document, it is
    /// that of the input.
    #[inline]
    pub fn charset(&self) -> &'static Encoding {
        self.charset
    }

    /// How the values of its attributes are decoded.
    #[inline(always)]
    pub(crate) fn attribute_kind(&self) -> TextKind {
        if self.is_xml { TextKind::RawWithReferences } else { TextKind::Attribute }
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
                Some(rule) if !self.tape.is_complete() => {
                    rule.extend(&self.source, &mut self.tape);
                    if rule.unended.is_some() {
                        self.note_end();
                    }
                }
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
                kind: self.attribute_kind(),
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
            Cow::Borrowed(source) => Cow::Borrowed(&source[range]),
            Cow::Owned(source) => Cow::Owned(source[range].to_owned()),
        }
    }
}
