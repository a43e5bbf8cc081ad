//! Opens a window of a stream. Its tape is completed at once, and shown to the stream's watch.

use super::{Base, Node, Page, Standing};
use crate::html::tape::{EntryKind, Tape};
use crate::html::tree::{SourceRule, browser, literal};
use crate::stream::{LentWatch, StreamError};
use crate::{Context, Document, Error, Name, Reading, TreeRule, dom};

impl<'a> Page<'a> {
    /// With `void` names, it is read as [`open_markup`](crate::navigate::walk::open_markup) reads.
    #[inline(never)]
    pub(crate) fn of_window(
        Document { text, origin }: Document<'a>,
        reading: Reading,
        void: Option<&[&str]>,
        mut lent: Box<LentWatch>,
        context: &Context,
    ) -> Result<Self, Error> {
        let (watch, instructions) = (lent.watch.get_mut(), context.instructions);
        let base = Base::new(context.base_url.clone());
        let mut page = Page::new(text, Tape::new(0), watch.is_xml, base, instructions);
        (page.charset, page.standing) = (origin.charset, Standing::of(&origin));
        let is_repairable = reading.tree == TreeRule::Browser && !page.is_xml;
        if let Some(void) = void {
            let unfinished_from = if watch.is_last { u32::MAX } else { watch.length };
            let passed = watch.passed();
            let tape = literal::build_window(
                &page.source,
                void,
                passed,
                watch.seen..unfinished_from,
                &mut watch.end_tags,
                instructions,
            );
            // HTML may leave end tags out, so there only the whole document tells what has content.
            let (tape, unended) =
                tape.filter(|_| page.is_xml).ok_or(StreamError::Changed("a missing end tag"))?;
            page.check_end(unended)?;
            page.tape = tape;
        } else if is_repairable {
            (page.tape, watch.tangles) = browser::build_window(&page.source, reading, instructions)?;
        } else {
            page.rule = Some(SourceRule::new(instructions, reading, page.is_xml, &mut page.tape));
            page.complete()?;
        }
        watch.start(&page.tape.entries, is_repairable, || page.first_base());
        if let Some(error) = watch.error.clone() {
            return Err(error.into());
        }
        page.watch = Some(lent);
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
