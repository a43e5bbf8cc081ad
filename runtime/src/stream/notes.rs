//! What a matcher tells the feed that runs it. Outside a window these calls do nothing.
//!
//! `parts` has a bit for each part of the result that the call is made for.

use super::watch::{Track, Watch, key};
use crate::html::tree::nesting::TABLE_PARTS;
use crate::page::Position;
use crate::{Area, Node, Page, dom};

/// What a node or an area is to the matcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A node whose content decides what is found in it.
    Tested,
    /// A node whose content a value needs.
    Kept,
    /// A node that a choice has to count past.
    Counted,
    /// As `Counted`, for a choice among one parent's children.
    CountedChild,
    /// An element that may turn out to be a record, or a part of one.
    Candidate,
    /// An area that a value is taken from.
    Read,
    /// The first anchor of an iteration.
    Begun,
    /// The area that is left after an iteration's last anchor.
    Left,
    /// The node that the part's choice of this number picks.
    Chosen(u8),
}

/// Says what a node is to the matcher, and gives it back.
#[inline]
pub fn note(node: Node, role: Role, parts: i64, page: &Page<'_>) -> Node {
    if let Some(lent) = &page.watch {
        lent.watch.borrow_mut().note(node, role, parts);
    }
    node
}

/// Says that the positions of a node's first `count` child elements matter, and gives the node back.
#[inline]
pub fn count_children(parent: Node, count: i64, parts: i64, page: &Page<'_>) -> Node {
    if let Some(lent) = &page.watch {
        let children = dom::child_elements(parent, page).take(count.try_into().unwrap_or(0));
        children.for_each(|child| lent.watch.borrow_mut().note(child, Role::CountedChild, parts));
    }
    parent
}

/// Whether to make the records of a node now: it is complete, and they have not been made before.
#[inline]
pub fn is_due(node: Node, parts: i64, page: &Page<'_>) -> bool {
    page.watch.as_ref().is_none_or(|lent| lent.watch.borrow_mut().is_due(node, parts))
}

/// Says what an area is to the matcher. False ends a repeat, whose iteration is not complete.
#[inline]
pub fn note_area(area: Area, role: Role, parts: i64, page: &Page<'_>) -> bool {
    page.watch.as_ref().is_none_or(|lent| lent.watch.borrow_mut().note_area(area, role, parts))
}

/// The part of a repeat's area that no records have come from yet.
#[inline]
pub fn resume(area: Area, parts: i64, page: &Page<'_>) -> Area {
    page.watch.as_ref().map_or(area, |lent| lent.watch.borrow_mut().resume(area, parts))
}

impl Watch {
    #[inline]
    fn track(&mut self, parts: i64) -> Option<&mut Track> {
        self.tracks.iter_mut().find(|track| track.part & parts != 0)
    }

    fn note(&mut self, node: Node, role: Role, parts: i64) {
        if self.track(parts).is_none() || !self.check_order(node, parts) || self.is_last {
            return;
        }
        let (entry, is_open) = (self.entries[node.entry as usize], self.is_open(node));
        if role != Role::Candidate {
            self.marks.push((node.entry, role));
        } else if is_open {
            self.open_record.get_or_insert(entry.start);
        }
        let Some(track) = self.track(parts) else { return };
        match role {
            Role::Kept if is_open && track.takes_records => track.frontier = 0,
            Role::Tested | Role::Kept | Role::Candidate if is_open => {
                track.hold(entry.start);
                track.bound = track.bound.or((role == Role::Tested).then_some(entry.start));
            }
            Role::Chosen(choice) if key(&entry) < track.frontier => {
                track.unmade_choices &= !(1 << choice);
                track.is_unsettled |= is_open;
            }
            _ => {}
        }
    }

    fn is_due(&mut self, node: Node, parts: i64) -> bool {
        let (entry, is_open) = (self.entries[node.entry as usize], self.is_open(node));
        let is_new = self.track(parts).is_some_and(|track| track.takes_records && key(&entry) >= track.given);
        if !is_new || !self.check_order(node, parts) {
            return false;
        }
        let is_last = self.is_last;
        let Some(track) = self.track(parts) else { return false };
        if is_open {
            track.hold(entry.start);
        }
        if entry.name.is_among(&TABLE_PARTS) && track.table.is_some_and(|table| entry.start > table) {
            (track.takes_rows, track.table) = (true, None);
        } else if let Some(table) = track.table.take_if(|table| key(&entry) >= *table) {
            track.hold(table);
        }
        let is_due = is_last || (track.unmade_choices == 0 && key(&entry) < track.frontier);
        if is_open {
            self.open_record.get_or_insert(entry.start);
        }
        self.has_given |= is_due;
        is_due
    }

    fn note_area(&mut self, area: Area, role: Role, parts: i64) -> bool {
        let (length, is_last) = (self.length, self.is_last);
        let is_complete = role == Role::Left && self.is_after_complete_anchor(area);
        let Some(track) = self.track(parts) else { return true };
        match role {
            Role::Read => track.is_unsettled |= area.end.offset >= length,
            Role::Begun => track.begun = Some(area.start.offset),
            _ if is_last || (is_complete && track.bound.is_none_or(|bound| area.start.offset <= bound)) => {
                (track.begun, track.given) = (None, area.start.offset);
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
        let Some(track) = self.track(parts).filter(|track| track.takes_records) else {
            return Area { start: area.end, end: area.end }.within(&self.entries);
        };
        track.hold(area.end.offset);
        let offset = track.given;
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
