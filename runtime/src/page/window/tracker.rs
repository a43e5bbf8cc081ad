//! What a feed learns from one run of a matcher over a window of markup.
//!
//! A window's document carries a [`Tracker`]. The page that the matcher opens on that document takes it,
//! so that the tape which finds the cut is the matcher's own, and puts it back when it is dropped.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::StreamError;
use crate::html::tape::{Entry, EntryKind};
use crate::html::tree::browser::CutHazards;
use crate::html::tree::literal::EndTags;
use crate::page::Sharing;
use crate::{Document, Name, Node};

/// What is misplaced in a table goes before it. So what is found in a table waits for its end, unless
/// it gets longer than this.
const MOST_HELD_TABLE_BYTES: u32 = 256 * 1024;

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

/// The state of one wanted part of the result. All offsets are in the window.
#[derive(Clone, Default)]
pub(crate) struct PartState {
    /// Its bit.
    pub part: i64,
    pub takes_records: bool,
    /// The records before here have been handed over. It never goes back in the document.
    pub given: u32,
    /// From here on, more input may change what is found. It starts anew in each window, and then only falls.
    pub frontier: u32,
    /// Where an iteration starts that has not found all its anchors.
    pub begun: Option<u32>,
    /// Where an open element starts that may turn out to be the anchor after a repeat.
    pub bound: Option<u32>,
    /// Where an open table starts whose records have to wait.
    pub table: Option<u32>,
    /// Its records are a table's own rows or cells, which are never misplaced.
    pub takes_rows: bool,
    /// A bit for each choice that it makes.
    pub choices: u64,
    /// Those whose node has not been found before the frontier in this window.
    pub unmade_choices: u64,
    /// Something that it reads reaches the end of the window.
    pub is_unsettled: bool,
}

impl PartState {
    /// Keeps what starts at `from` or later for another window.
    #[inline]
    pub fn hold(&mut self, from: u32) {
        self.frontier = self.frontier.min(from);
    }
}

/// What a stream knows of its markup. The first fields last for the whole document, the next are set for each
/// window, and the last are what a run of the matcher finds out.
#[derive(Default)]
pub(crate) struct Tracker {
    pub states: Vec<PartState>,
    /// Any record has been handed over, in this window or before.
    pub has_given: bool,
    /// Some input is no longer in the window.
    pub has_dropped: bool,
    pub reads_base: bool,
    /// A `<base>` holds for the links before it too.
    pub base_reaches_back: bool,
    pub reads_root_attributes: bool,
    /// The document's kind, which a window's own start may no longer show.
    pub is_xml: bool,
    pub end_tags: EndTags,

    /// The window's length, less any stand-in.
    pub length: u32,
    /// How much of it the last window had.
    pub seen: u32,
    /// The late tags that end by here are known to change nothing.
    pub tried: u32,
    /// The first other tag that holds for input which has been dealt with.
    pub late_tag: Option<Range<u32>>,
    pub has_stand_in: bool,
    pub is_last: bool,

    pub entries: Vec<Entry>,
    pub hazards: CutHazards,
    /// The elements that are open at the end of the window, outermost first.
    pub open: Vec<u32>,
    /// The entries that the matcher has noted, which the skeleton may have to keep.
    pub marks: Vec<(u32, Role)>,
    /// Where the first record starts that is not complete.
    pub open_record: Option<u32>,
    /// The first entry of the area that a repeat takes records from.
    pub repeat_start: Option<u32>,
    pub error: Option<StreamError>,
}

/// An offset that orders nodes as they are written, and is below the start of any later tag.
#[inline]
pub(super) fn key(entry: &Entry) -> u32 {
    if entry.end > entry.start { entry.end - 1 } else { entry.start }
}

impl Tracker {
    /// The offset before which the earlier windows have been dealt with.
    pub(crate) fn passed(&self) -> u32 {
        self.states.iter().map(|state| state.given).max().unwrap_or(0)
    }

    /// Takes in the window's complete tape, before the matcher reads it. `base` is its first `<base href>`.
    pub(crate) fn start(
        &mut self,
        entries: &[Entry],
        is_repairable: bool,
        base: impl FnOnce() -> Option<u32>,
    ) {
        self.entries.clear();
        self.entries.extend_from_slice(entries);
        self.marks.clear();
        (self.open_record, self.repeat_start) = (None, None);
        self.find_open_elements();

        let is_real = |entry: &&Entry| entry.kind == EntryKind::Open && entry.start < entry.end;
        let mut tags = entries.iter().filter(is_real).filter(|entry| entry.end <= self.length);
        // What is misplaced in a table comes before tags that were written earlier.
        let last_tag =
            if self.hazards.fostered.is_empty() { tags.next_back() } else { tags.max_by_key(|tag| tag.end) };
        let unstable = self.open.iter().map(|&index| &entries[index as usize]).find(|entry| {
            let may_get_more = !self.states.iter().any(|state| state.takes_records);
            is_repairable
                && (CutHazards::may_arise_in(entry.name) || (may_get_more && entry.name == Name::TABLE))
        });
        // Text after the last start tag may go on, and a browser may still rearrange the other two.
        let limits = [
            Some(last_tag.map_or(0, |tag| tag.end)),
            unstable.map(|entry| entry.start),
            self.hazards.since(),
        ];
        let frontier = limits.into_iter().flatten().min().unwrap_or(0);
        for state in &mut self.states {
            let may_wait = |entry: &&Entry| {
                entry.name == Name::TABLE
                    && entry.start >= state.given
                    && self.length - entry.start < MOST_HELD_TABLE_BYTES
            };
            let table = self.open.iter().map(|&index| &entries[index as usize]).find(may_wait);
            *state = PartState {
                frontier,
                table: table.filter(|_| is_repairable && !state.takes_rows).map(|table| table.start),
                begun: None,
                bound: None,
                unmade_choices: state.choices,
                is_unsettled: false,
                ..*state
            };
        }

        // These tags hold for what came before them, which matters once some of that is out of reach.
        let base = self.reads_base.then(base).flatten();
        self.marks.extend(base.map(|base| (base, Role::Counted)));
        let base =
            base.filter(|_| self.base_reaches_back && self.has_given).map(|base| &entries[base as usize]);
        let base = base.map(|entry| (entry.start..entry.end, "a late <base> tag"));
        let minds_amendments = self.reads_root_attributes && (self.has_given || self.has_dropped);
        let amendments = self.hazards.amendments.iter().filter(|_| minds_amendments);
        let late = amendments.map(|tag| (tag.clone(), "a repeated <html> or <body> tag")).chain(base);
        let first =
            late.filter(|(tag, _)| tag.end > self.seen.max(self.tried)).min_by_key(|(tag, _)| tag.end);
        (self.late_tag, self.error) = first.map(|(tag, cause)| (tag, StreamError::Changed(cause))).unzip();
    }

    fn find_open_elements(&mut self) {
        self.open.clear();
        let mut index = 1;
        while let Some(entry) = self.entries.get(index as usize).filter(|_| !self.is_last) {
            let is_element = entry.kind == EntryKind::Open;
            if is_element && entry.end <= self.length && self.is_open(Node::at(index)) {
                self.open.push(index);
            } else if is_element {
                index = entry.close;
            }
            index += 1;
        }
    }

    /// Whether only the end of the window has ended an element.
    #[inline]
    pub(super) fn is_open(&self, node: Node) -> bool {
        let entry = &self.entries[node.entry as usize];
        let is_element = entry.kind == EntryKind::Open && entry.close != node.entry;
        !self.is_last
            && node.part == Node::ITSELF
            && (node.entry == 0 || (is_element && self.entries[entry.close as usize].start >= self.length))
    }

    /// Deals with a node that a browser moves to before its table. False after an error.
    #[inline]
    pub(super) fn check_order(&mut self, node: Node, parts: i64) -> bool {
        if !self.hazards.fostered.is_empty() {
            self.check_fostered(node, parts);
        }
        self.error.is_none()
    }

    #[cold]
    fn check_fostered(&mut self, node: Node, parts: i64) {
        let (at, fostered) = (key(&self.entries[node.entry as usize]), &self.hazards.fostered);
        let earlier = &fostered[..fostered.partition_point(|(range, _)| range.start <= at)];
        let tables = earlier.iter().filter(|(range, _)| range.contains(&at));
        let Some(table) = tables.map(|&(_, table)| table).min() else { return };
        let is_open = self.open.iter().any(|&index| self.entries[index as usize].start == table);
        for state in self.states.iter_mut().filter(|state| state.part & parts != 0) {
            if self.has_given && table < state.given && at >= state.given {
                self.error = Some(StreamError::Changed("an element that is misplaced in a table"));
            } else if is_open {
                state.hold(table);
            }
        }
    }
}

/// Holds a tracker while no page has it.
#[derive(Default)]
pub(crate) struct TrackerSlot(Mutex<Option<Box<Tracker>>>);

impl TrackerSlot {
    pub fn put(&self, tracker: Box<Tracker>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(tracker);
    }

    pub fn take(&self) -> Option<Box<Tracker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// A tracker that a page has.
pub(crate) struct LentTracker {
    pub tracker: RefCell<Tracker>,
    slot: Arc<TrackerSlot>,
}

impl LentTracker {
    /// The tracker of `document`, if that is a window. A plan opens its input only once.
    #[inline]
    pub fn of(document: &Document<'_>) -> Option<Box<LentTracker>> {
        let Sharing::Window(slot) = &document.origin.sharing else { return None };
        let tracker = slot.take()?;
        Some(Box::new(LentTracker { tracker: RefCell::new(*tracker), slot: slot.clone() }))
    }
}

impl Drop for LentTracker {
    fn drop(&mut self) {
        self.slot.put(Box::new(self.tracker.take()));
    }
}
