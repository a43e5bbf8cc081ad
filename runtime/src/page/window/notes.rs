//! What a matcher tells the feed that runs it. Outside a window these calls do nothing.
//!
//! `parts` has a bit for each part of the result that the call is made for.

use super::tracker::{PartState, Role, Tracker, key};
use crate::html::tree::nesting::TABLE_PARTS;
use crate::page::Position;
use crate::{Area, Node, Page, dom};

/// Says what a node is to the matcher, and gives it back.
#[inline]
pub fn note(node: Node, role: Role, parts: i64, page: &Page<'_>) -> Node {
    if let Some(lent) = &page.tracker {
        lent.tracker.borrow_mut().note(node, role, parts);
    }
    node
}

/// Says that the positions of a node's first `count` child elements matter, and gives the node back.
#[inline]
pub fn count_children(parent: Node, count: i64, parts: i64, page: &Page<'_>) -> Node {
    if let Some(lent) = &page.tracker {
        let children = dom::child_elements(parent, page).take(count.try_into().unwrap_or(0));
        children.for_each(|child| lent.tracker.borrow_mut().note(child, Role::CountedChild, parts));
    }
    parent
}

/// Whether to make the records of a node now: it is complete, and they have not been made before.
#[inline]
pub fn is_due(node: Node, parts: i64, page: &Page<'_>) -> bool {
    page.tracker.as_ref().is_none_or(|lent| lent.tracker.borrow_mut().is_due(node, parts))
}

/// Says what an area is to the matcher. False ends a repeat, whose iteration is not complete.
#[inline]
pub fn note_area(area: Area, role: Role, parts: i64, page: &Page<'_>) -> bool {
    page.tracker.as_ref().is_none_or(|lent| lent.tracker.borrow_mut().note_area(area, role, parts))
}

/// The part of a repeat's area that no records have come from yet.
#[inline]
pub fn resume(area: Area, parts: i64, page: &Page<'_>) -> Area {
    page.tracker.as_ref().map_or(area, |lent| lent.tracker.borrow_mut().resume(area, parts))
}

impl Tracker {
    #[inline]
    fn state(&mut self, parts: i64) -> Option<&mut PartState> {
        self.states.iter_mut().find(|state| state.part & parts != 0)
    }

    fn note(&mut self, node: Node, role: Role, parts: i64) {
        if self.state(parts).is_none() || !self.check_order(node, parts) || self.is_last {
            return;
        }
        let (entry, is_open) = (self.entries[node.entry as usize], self.is_open(node));
        if role != Role::Candidate {
            self.marks.push((node.entry, role));
        } else if is_open {
            self.open_record.get_or_insert(entry.start);
        }
        let Some(state) = self.state(parts) else { return };
        match role {
            // Every record may need this value, so none is final while it can grow.
            Role::Kept if is_open && state.takes_records => state.frontier = 0,
            Role::Tested | Role::Kept | Role::Candidate if is_open => {
                state.hold(entry.start);
                state.bound = state.bound.or((role == Role::Tested).then_some(entry.start));
            }
            // Past the frontier, more input could still put another node in its place.
            Role::Chosen(choice) if key(&entry) < state.frontier => {
                state.unmade_choices &= !(1 << choice);
                state.is_unsettled |= is_open;
            }
            _ => {}
        }
    }

    fn is_due(&mut self, node: Node, parts: i64) -> bool {
        let (entry, is_open) = (self.entries[node.entry as usize], self.is_open(node));
        let is_new = self.state(parts).is_some_and(|state| state.takes_records && key(&entry) >= state.given);
        if !is_new || !self.check_order(node, parts) {
            return false;
        }
        let is_last = self.is_last;
        let Some(state) = self.state(parts) else { return false };
        if is_open {
            state.hold(entry.start);
        }
        // Anything in a table but its own rows and cells may yet be overtaken by what is misplaced there.
        if entry.name.is_among(&TABLE_PARTS) && state.table.is_some_and(|table| entry.start > table) {
            (state.takes_rows, state.table) = (true, None);
        } else if let Some(table) = state.table.take_if(|table| key(&entry) >= *table) {
            state.hold(table);
        }
        // Records come in document order and the frontier only falls, so none after one that waits is due.
        let is_due = is_last || (state.unmade_choices == 0 && key(&entry) < state.frontier);
        if is_open {
            self.open_record.get_or_insert(entry.start);
        }
        self.has_given |= is_due;
        is_due
    }

    fn note_area(&mut self, area: Area, role: Role, parts: i64) -> bool {
        let (length, is_last) = (self.length, self.is_last);
        let is_complete = role == Role::Left && self.is_after_complete_anchor(area);
        let Some(state) = self.state(parts) else { return true };
        match role {
            Role::Read => state.is_unsettled |= area.end.offset >= length,
            Role::Begun => state.begun = Some(area.start.offset),
            // The iteration is final, and lies before any open element that may yet end the repeat.
            _ if is_last || (is_complete && state.bound.is_none_or(|bound| area.start.offset <= bound)) => {
                (state.begun, state.given) = (None, area.start.offset);
                self.has_given = true;
            }
            _ => return false,
        }
        true
    }

    /// Whether more input cannot lengthen the anchor that `rest` follows.
    fn is_after_complete_anchor(&self, rest: Area) -> bool {
        let previous = &self.entries[rest.start.entry as usize - 1];
        // An anchor that the stand-in, or a match that needs it, cuts short may go on.
        let may_be_cut_short = self.has_stand_in && rest.start == rest.end;
        let ends_in_own_tag = previous.start < previous.end && previous.end == self.length;
        !may_be_cut_short && (rest.start.offset < self.length || ends_in_own_tag)
    }

    fn resume(&mut self, area: Area, parts: i64) -> Area {
        // A list that nobody wants gets an empty area, so it neither costs time nor holds input.
        let Some(state) = self.state(parts).filter(|state| state.takes_records) else {
            return Area { start: area.end, end: area.end }.within(&self.entries);
        };
        state.hold(area.end.offset);
        let offset = state.given;
        self.repeat_start = Some(area.start.entry);
        if offset <= area.start.offset {
            return area;
        }
        let entry = self.entries.partition_point(|entry| entry.start < offset) as u32;
        let start = if offset < area.end.offset { Position { entry, offset } } else { area.end };
        Area { start, end: area.end }.within(&self.entries)
    }
}

impl Area {
    /// With exact entries, where the whole document's end has none.
    fn within(mut self, entries: &[crate::html::tape::Entry]) -> Area {
        self.start.entry = self.start.entry.min(entries.len() as u32 - 1);
        self
    }
}
