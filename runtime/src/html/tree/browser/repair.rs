//! Changes to earlier parts of the tape. They are noted as they come up and made in one pass at the end.

use std::ops::Range;

use crate::TextKind;
use crate::html::tape::{Entry, EntryKind, Tape};

/// Where entries go, relative to the element that opens at some index.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Just before it, after what went there earlier.
    Before(u32),
    /// Just after its start tag, and after what went there earlier.
    AtStartOf(u32),
    /// Just after its start tag, and before what went there earlier.
    AroundContentOf(u32),
    /// Just after its end, and after what went there earlier.
    After(u32),
}

struct Move {
    entries: Range<u32>,
    /// Whether `entries` are on the tape, or else among the added ones.
    is_on_tape: bool,
    place: Place,
}

#[derive(Default)]
pub(super) struct Repairs {
    moves: Vec<Move>,
    added: Vec<Entry>,
}

/// What happens just before the entry at some index.
enum Stop {
    Insert(Range<u32>),
    SkipTo(u32),
}

impl Repairs {
    pub fn added_entries(&self) -> usize {
        self.added.len()
    }

    /// Notes new entries, which have no text between them.
    pub fn add(&mut self, place: Place, entries: impl IntoIterator<Item = Entry>) {
        let start = self.added.len() as u32;
        self.added.extend(entries);
        self.moves.push(Move { entries: start..self.added.len() as u32, is_on_tape: false, place });
    }

    /// Notes that a stretch of the tape, which has a seam at each end, belongs elsewhere.
    pub fn relocate(&mut self, entries: Range<u32>, place: Place) {
        self.moves.push(Move { entries, is_on_tape: true, place });
    }

    /// Forgets the changes to elements from `index` on.
    pub fn cancel_from(&mut self, index: u32) {
        use Place::*;
        self.moves.retain(
            |Move { place: Before(at) | AtStartOf(at) | AroundContentOf(at) | After(at), .. }| *at < index,
        );
    }

    /// Puts a complete tape in document order.
    pub fn apply(self, tape: &mut Tape) {
        if self.moves.is_empty() {
            return;
        }
        let length = tape.len();
        tape.entries.reserve_exact(self.added.len());
        tape.entries.extend(self.added);
        tape.entries.shrink_to_fit();
        let stops = stops(self.moves, length, tape);
        reorder(tape, &document_order(&stops, length));
        tape.link_elements();
    }
}

/// Each move's stops, by index and rank. The ends of what moves are joined to the text at its new place.
fn stops(moves: Vec<Move>, added_from: u32, tape: &mut Tape) -> Vec<(u32, i64, Stop)> {
    const BEFORE: i64 = 1 << 32;
    let mut stops = Vec::with_capacity(moves.len());
    for (order, Move { mut entries, is_on_tape, place }) in (0..).zip(moves) {
        let (index, rank) = match place {
            Place::Before(element) => (element, BEFORE + order),
            Place::AtStartOf(element) => (element + 1, order),
            Place::AroundContentOf(element) => (element + 1, -order),
            Place::After(element) => (tape[element].close + 1, order),
        };
        if is_on_tape {
            stops.push((entries.start, i64::MAX, Stop::SkipTo(entries.end)));
        } else {
            entries = entries.start + added_from..entries.end + added_from;
        }
        let offset = if rank >= BEFORE { tape[index].start } else { tape[index - 1].end };
        tape.entries[entries.start as usize].start = offset;
        let last = &mut tape.entries[entries.end as usize - 1];
        (last.end, last.text) = (offset, TextKind::DataWithoutNuls);
        stops.push((index, rank, Stop::Insert(entries)));
    }
    stops.sort_unstable_by_key(|&(index, rank, _)| (index, rank));
    stops
}

/// The stretches of the tape, in the order that they should have.
fn document_order(stops: &[(u32, i64, Stop)], length: u32) -> Vec<Range<u32>> {
    let first_stop_from = |start: u32| stops.partition_point(|&(index, ..)| index < start);
    let (mut order, mut unfinished) = (Vec::new(), vec![(0..length, 0)]);
    while let Some((rest, next_stop)) = unfinished.pop() {
        let Some((index, _, stop)) = stops.get(next_stop).filter(|(index, ..)| *index < rest.end) else {
            order.push(rest);
            continue;
        };
        order.push(rest.start..*index);
        match stop {
            Stop::SkipTo(end) => unfinished.push((*end..rest.end, first_stop_from(*end))),
            Stop::Insert(entries) => {
                unfinished.push((*index..rest.end, next_stop + 1));
                unfinished.push((entries.clone(), first_stop_from(entries.start + 1)));
            }
        }
    }
    order
}

/// Works in place, since a second tape could take more memory than the page. Entries that `order`
/// leaves out are dropped, and only empty elements keep a true `close`.
fn reorder(tape: &mut Tape, order: &[Range<u32>]) {
    const DROPPED: u32 = u32::MAX;
    let mut places = vec![DROPPED; tape.entries.len()];
    let mut length = 0;
    for index in order.iter().cloned().flatten() {
        let entry = &mut tape.entries[index as usize];
        let close = if entry.close == index { length } else { Entry::STILL_OPEN };
        entry.close = std::hint::select_unpredictable(entry.kind == EntryKind::Open, close, entry.close);
        places[index as usize] = length;
        length += 1;
    }
    for start in 0..places.len() {
        let mut carried = tape.entries[start];
        let mut place = std::mem::replace(&mut places[start], DROPPED);
        while place != DROPPED {
            std::mem::swap(&mut carried, &mut tape.entries[place as usize]);
            place = std::mem::replace(&mut places[place as usize], DROPPED);
        }
    }
    tape.entries.truncate(length as usize);
}
