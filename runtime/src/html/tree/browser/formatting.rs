//! Formatting elements: reopening those that were closed too early, and the adoption agency.
//!
//! While they nest properly, the stack alone says what the list would hold. So the list takes in the
//! open elements only when something is about to go wrong.

use super::Builder;
use super::context::*;
use super::repair::Place;
use super::stack::OpenElement;
use super::traits::{FORMATTING, MARKER, Scope};
use crate::Name;
use crate::html::tape::{Entry, EntryKind};
use crate::html::tokenizer::Token;

/// The standard's limits on the adoption agency's two loops.
const MOST_ADOPTIONS: usize = 8;
const MOST_COPIES: usize = 3;

impl Builder<'_> {
    /// Brings the list up to date with the stack.
    pub(super) fn track(&mut self) {
        let tracked = (0..=self.stack.depth).rfind(|&depth| self.stack[depth].has(TRACKED)).unwrap_or(0);
        for depth in tracked + 1..=self.stack.depth {
            let open = self.stack[depth];
            self.stack[depth].context |= TRACKED;
            if open.traits().is(MARKER) {
                self.stack[depth].context |= ENDS_WITH_CARE;
                self.formatting.push_marker();
            } else if open.traits().is(FORMATTING) {
                let tag = self.writer.tape[open.entry].start;
                let (item, twin) = self.formatting.push(open.name, tag, depth, self.source);
                self.stack[depth].context |= ENDS_WITH_CARE;
                self.stack[depth].item = item;
                if let Some(twin) = twin {
                    self.unlist(twin);
                }
            }
        }
    }

    fn unlist(&mut self, item: u32) {
        if let Some(depth) = self.depth_of(item) {
            self.stack[depth].item = 0;
        }
        self.formatting.remove(item);
    }

    #[inline]
    fn depth_of(&self, item: u32) -> Option<usize> {
        let depth = self.formatting[item].depth as usize;
        (depth <= self.stack.depth && self.stack[depth].item == item).then_some(depth)
    }

    #[inline]
    fn awaits_reopening(&self, item: u32) -> bool {
        !self.formatting[item].is_marker() && self.depth_of(item).is_none()
    }

    #[inline]
    pub(super) fn has_formatting_to_reopen(&self) -> bool {
        self.awaits_reopening(self.formatting.last())
    }

    /// The standard's "reconstruct the active formatting elements".
    #[inline]
    pub(super) fn reopen_formatting(&mut self) {
        if self.has_formatting_to_reopen() {
            self.reopen_closed_formatting();
        }
    }

    fn reopen_closed_formatting(&mut self) {
        let mut id = self.formatting.last();
        while self.awaits_reopening(self.formatting[id].previous) {
            id = self.formatting[id].previous;
        }
        self.foster_if_misplaced();
        while id != 0 {
            let item = self.formatting[id];
            let entry = self.writer.open_copy(item.name, item.tag);
            self.stack.push(OpenElement {
                item: id,
                ..OpenElement::html(entry, item.name, TRACKED | ENDS_WITH_CARE)
            });
            self.formatting[id].depth = self.stack.depth as u32;
            id = item.next;
        }
    }

    pub(super) fn start_formatting(&mut self, tag: Token) {
        let may_have_twins = self.stack.current().has(CROWDED | IN_LINK) || self.has_formatting_to_reopen();
        if tag.name == Name::A && may_have_twins {
            self.end_previous_link(tag);
        }
        self.reopen_formatting();
        if tag.name == Name::NOBR && self.find(Name::NOBR, Scope::Default).is_some() {
            self.adopt(tag);
            self.reopen_formatting();
        }
        let is_crowded = self.stack.current().has(if tag.name == Name::A { IN_LINK } else { CROWDED });
        self.insert(tag);
        if is_crowded {
            self.track();
        }
    }

    fn end_previous_link(&mut self, tag: Token) {
        self.track();
        let Some(link) = self.formatting.last_named(Name::A) else { return };
        let copies = self.formatting[link].copies;
        self.adopt(tag);
        if self.formatting.get(link).is_some_and(|item| item.copies == copies) {
            let depth = self.depth_of(link);
            self.unlist(link);
            if let Some(depth) = depth {
                self.remove_from_stack(depth);
            }
        }
    }

    /// The adoption agency algorithm.
    pub(super) fn adopt(&mut self, tag: Token) {
        if self.stack.current().html_name() == tag.name && self.stack.current().item == 0 {
            return self.pop_unlisted();
        }
        self.track();
        for _ in 0..MOST_ADOPTIONS {
            let Some(item) = self.formatting.last_named(tag.name) else { return self.end_inline(tag) };
            let Some(depth) = self.depth_of(item) else { return self.unlist(item) };
            if self.stack.current().has(WALLED)
                && !self.stack.is_in_scope(depth, self.source, &self.writer.tape)
            {
                return;
            }
            match (depth + 1..=self.stack.depth).find(|&inner| self.stack[inner].is_wall(Scope::Inline)) {
                Some(block) => self.move_inside_block(depth, block),
                None => {
                    self.pop_through(depth);
                    return self.unlist(item);
                }
            }
        }
    }

    /// Ends the formatting element at `depth` before the block, and goes on with a copy inside it.
    /// Nothing changes places in document order, so the tape needs only more tags around the block's.
    fn move_inside_block(&mut self, depth: usize, block_depth: usize) {
        let (element, block) = (self.stack[depth], self.stack[block_depth]);
        if let Some(hazards) = &mut self.hazards {
            hazards.begin(self.formatting[element.item].tag);
        }
        let outermost = (1..depth).rfind(|&outer| !self.stack[outer].has(REMOVED)).unwrap_or(0) + 1;

        let mut reopened = [element; MOST_COPIES + 2];
        let (mut count, mut passed) = (0, 0);
        for between in (depth + 1..block_depth).rev() {
            let open = self.stack[between];
            passed += usize::from(!open.has(REMOVED));
            if open.item != 0 && passed > MOST_COPIES {
                self.unlist(open.item);
            } else if open.item != 0 {
                reopened[count] = open;
                count += 1;
            }
        }
        if count > 0 {
            self.formatting.move_after(element.item, reopened[0].item);
        }
        reopened[..count].reverse();

        let Entry { start, end, .. } = self.writer.tape[block.entry];
        let copy = |open: &OpenElement, at: u32| {
            let tag = self.formatting[open.item].tag;
            [Entry::seam(at, tag), Entry::new(EntryKind::Open, open.name, tag, at)]
        };
        let ended = self.stack.elements[outermost..block_depth].iter().rev().filter(|open| !open.has(GAP));
        let ends = ended.map(|open| Entry::close_in(open.namespace, open.name, start, start));
        let copies = reopened[..count].iter().flat_map(|open| copy(open, start));
        self.writer.repairs.add(Place::Before(block.entry), ends.chain(copies));
        self.writer.repairs.add(Place::AroundContentOf(block.entry), copy(&element, end));

        reopened[count] = OpenElement { context: block.context | ENDS_WITH_CARE, ..block };
        let reopened = &reopened[..count + 2];
        let old_depth = self.stack.depth;
        let end = self.stack.replace(outermost..block_depth + 1, reopened);
        let last_moved = if self.stack.depth < old_depth { self.stack.depth } else { block_depth };
        for depth in outermost..=last_moved {
            if let item @ 1.. = self.stack[depth].item {
                self.formatting[item].depth = depth as u32;
                self.formatting[item].copies += u32::from(depth < end);
            }
        }
    }
}
