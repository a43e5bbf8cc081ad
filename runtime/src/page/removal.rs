//! Copies of a page that lack some of its elements.
//!
//! A removed element's entries become seams, so every other node keeps its index. Each record of a list may want
//! a copy, so the tree of a dropped copy is repaired and kept as a spare. A whole tree is copied only when no
//! spare is free, which depends on how many copies are alive at once and not on how many are made.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Node, Page, dom};
use crate::budget;
use crate::html::tape::{Entry, Tape};
use crate::navigate::{is_element, outermost};

/// One state of a tree: the original, or its `parent` without some elements.
#[derive(Default)]
pub(super) struct Version {
    parent: Option<Arc<Version>>,
    /// Where each removed element starts, and its entries in the parent.
    removed: Vec<(u32, Box<[Entry]>)>,
    /// Trees in this state that no page uses. Each holds the text too, unless that is borrowed.
    spares: Mutex<Vec<Page<'static>>>,
}

impl<'a> Page<'a> {
    /// A copy of a complete page without the `removed` elements, which are in document order.
    ///
    /// All other nodes stay valid, and the text on the two sides of a removed element becomes one node. Links keep
    /// their base URL. The copy has no set's index, and reports to no stream.
    pub fn without(removed: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Page<'a> {
        let elements = outermost(removed.into_iter().filter(|&node| is_element(node, page)), page);
        let with_entries = |element: Node| {
            let entries =
                &page.tape.entries[element.entry as usize..=dom::content_end(element, page) as usize];
            budget::take(budget::NODE * entries.len()).then(|| (element.entry, entries.into()))
        };
        let parent = page.version.get_or_init(Arc::default);
        let removed = elements.map_while(with_entries).collect();
        let version = Version { parent: Some(parent.clone()), removed, spares: Mutex::default() };

        let mut spare = parent.take_spare().unwrap_or_else(|| page.new_spare());
        version.apply(&mut spare.tape);
        let text = match page.source {
            Cow::Borrowed(text) => Cow::Borrowed(text),
            Cow::Owned(_) => std::mem::take(&mut spare.source),
        };
        let mut copy = Page::blank(text, page.instructions);
        copy.swap_tree(&mut spare);
        copy.version = Arc::new(version).into();
        copy
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.version.get().is_some_and(|version| version.parent.is_some())
    }

    /// Those of `nodes` that this copy still has.
    pub fn kept(nodes: impl IntoIterator<Item = Node>, page: &Page<'_>) -> impl Iterator<Item = Node> {
        let removed = page.version.get().map_or(&[][..], |version| &version.removed);
        nodes.into_iter().filter(move |node| {
            let earlier = &removed[..removed.partition_point(|&(element, _)| element <= node.entry)];
            // The text after an element has the element's last entry.
            let end = node.entry as usize + usize::from(node.part == Node::TEXT);
            earlier.last().is_none_or(|(element, entries)| end >= *element as usize + entries.len())
        })
    }

    /// The parents and the bases are worked out now, since those of an original hold for all its versions.
    fn new_spare(&self) -> Page<'static> {
        budget::take_search(self.tape.entries.len());
        let text = match &self.source {
            Cow::Borrowed(_) => String::new(),
            Cow::Owned(text) => text.clone(),
        };
        let tape = Tape { entries: self.tape.entries.clone(), ..Tape::default() };
        let mut spare = Page::new(text.into(), tape, self.is_xml, self.settled_base(), self.instructions);
        (spare.charset, spare.parents) = (self.charset, dom::parents(self).to_vec().into());
        spare
    }
}

impl Version {
    fn spares(&self) -> MutexGuard<'_, Vec<Page<'static>>> {
        self.spares.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A tree in this state. One that comes from the parent stays here for as long as this version lives.
    fn take_spare(&self) -> Option<Page<'static>> {
        self.spares().pop().or_else(|| {
            let mut spare = self.parent.as_ref()?.take_spare()?;
            self.apply(&mut spare.tape);
            Some(spare)
        })
    }

    fn apply(&self, tape: &mut Tape) {
        self.removed.iter().for_each(|&(element, _)| tape.blank_out(element));
        tape.forget_answers();
    }

    /// Keeps the tree of a page that is being dropped, if that is a copy.
    pub fn give_back(self: Arc<Self>, page: &mut Page<'_>) {
        if self.parent.is_none() {
            return;
        }
        let text = match &mut page.source {
            Cow::Borrowed(_) => String::new(),
            Cow::Owned(text) => std::mem::take(text),
        };
        let mut spare = Page::blank(text.into(), page.instructions);
        spare.swap_tree(page);
        self.spares().push(spare);
    }
}

impl Drop for Version {
    fn drop(&mut self) {
        let Some(parent) = &self.parent else { return };
        for mut spare in self.spares().drain(..) {
            for (element, entries) in &self.removed {
                spare.tape.entries[*element as usize..][..entries.len()].copy_from_slice(entries);
            }
            parent.spares().push(spare);
        }
    }
}
