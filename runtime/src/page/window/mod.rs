//! A page that is a window of a stream. [`stream`](crate::stream) says what a window is, and what must hold.
//!
//! Its tape is completed at once and shown to the stream's tracker. The matcher then adds its notes, and from
//! both the tracker writes the skeleton for the next window.

mod notes;
mod skeleton;
mod tracker;
mod trial;

pub use notes::{count_children, is_due, note, note_area, resume};
pub use tracker::Role;
pub(crate) use tracker::{LentTracker, PartState, Tracker, TrackerSlot};
pub use trial::{Trial, unless_tried};
pub(crate) use trial::{Wanted, is_trial};

use super::{Base, Node, OnCutOff, Page};
use crate::error::StreamError;
use crate::html::tape::{EntryKind, Tape};
use crate::html::tree::{SourceRule, browser, literal};
use crate::{Context, Document, Error, Name, Reading, TreeRule, dom};

impl<'a> Page<'a> {
    /// With `void` names, it is read as [`open_markup`](crate::navigate::walk::open_markup) reads.
    #[inline(never)]
    pub(crate) fn of_window(
        Document { text, origin }: Document<'a>,
        reading: Reading,
        void: Option<&[&str]>,
        mut lent: Box<LentTracker>,
        context: &Context,
    ) -> Result<Self, Error> {
        let (tracker, instructions) = (lent.tracker.get_mut(), context.instructions);
        let base = Base::new(context.base_url.clone());
        let mut page = Page::new(text, Tape::new(0), tracker.is_xml, base, instructions);
        (page.charset, page.on_cut_off) = (origin.charset, OnCutOff::of(&origin));
        let is_repairable = reading.tree == TreeRule::Browser && !page.is_xml;
        if let Some(void) = void {
            let unfinished_from = if tracker.is_last { u32::MAX } else { tracker.length };
            let passed = tracker.passed();
            let tape = literal::build_window(
                &page.source,
                void,
                passed,
                tracker.seen..unfinished_from,
                &mut tracker.end_tags,
                instructions,
            );
            // HTML may leave end tags out, so there only the whole document tells what has content.
            let (tape, unended) =
                tape.filter(|_| page.is_xml).ok_or(StreamError::Changed("a missing end tag"))?;
            page.check_end(unended)?;
            page.tape = tape;
        } else if is_repairable {
            (page.tape, tracker.hazards) = browser::build_window(&page.source, reading, instructions)?;
        } else {
            page.rule = Some(SourceRule::new(instructions, reading, page.is_xml, &mut page.tape));
            page.complete()?;
        }
        tracker.start(&page.tape.entries, is_repairable, || page.first_base());
        if let Some(error) = tracker.error.clone() {
            return Err(error.into());
        }
        page.tracker = Some(lent);
        Ok(page)
    }

    fn first_base(&self) -> Option<u32> {
        let entries = (0..).zip(&self.tape.entries);
        let bases = entries.filter(|(_, entry)| (entry.name == Name::BASE) & (entry.kind == EntryKind::Open));
        bases.map(|(index, _)| index).find(|&index| {
            dom::namespace(Node::at(index), self) == dom::Namespace::Html
                && dom::has_attribute(Node::at(index), "href", self)
        })
    }
}
