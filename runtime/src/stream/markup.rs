//! Cuts HTML and XML into windows.

use std::sync::Arc;

use super::history::History;
use super::window::{Cutter, Progress, Runner, UNCUT_BYTES};
use super::{Cutting, Reach, StreamError};
use crate::html::tape::EntryKind;
use crate::html::xml;
use crate::page::Sharing;
use crate::page::window::{PartState, Tracker, TrackerSlot};
use crate::{Error, Format};

pub(super) struct MarkupCutter<'e> {
    tracker: Box<Tracker>,
    slot: Arc<TrackerSlot>,
    is_sequence: bool,
    /// What the document's `Content-Type` says that it is.
    named: Option<Format>,
    /// No more input can change whether it is XML, or where that starts.
    knows_kind: bool,
    can_settle: bool,
    has_small_records: bool,
    stand_in: &'e str,
    /// Kept if a late tag can change the records.
    history: Option<History>,
    skeleton: String,
}

impl<'e> MarkupCutter<'e> {
    /// `parts` has each wanted part's index, its reach, and whether its records are taken.
    pub fn new(cutting: Cutting, parts: &[(usize, &'e Reach, bool)], named: Option<Format>) -> Self {
        let any = |flag: fn(&Reach) -> bool| parts.iter().any(|part| flag(part.1));
        let state = |&(index, reach, takes_records): &(usize, &Reach, bool)| PartState {
            part: 1 << index,
            takes_records,
            choices: (1 << reach.choices) - 1,
            ..PartState::default()
        };
        let mut tracker = Box::<Tracker>::default();
        tracker.states = parts.iter().map(state).collect();
        tracker.reads_base = any(|reach| reach.reads_base);
        tracker.base_reaches_back = cutting == Cutting::Tree;
        tracker.reads_root_attributes = any(|reach| reach.reads_root_attributes);
        let lists = || parts.iter().filter(|part| part.2).map(|part| part.1);
        let list_bits = parts.iter().filter(|part| part.2).fold(0, |bits, part| bits | 1 << part.0);
        let minds_late_tags = cutting == Cutting::Tree
            && list_bits != 0
            && (tracker.reads_base || tracker.reads_root_attributes);
        let history = minds_late_tags.then(|| History::new(list_bits, parts.iter().any(|part| !part.2)));
        MarkupCutter {
            tracker,
            slot: Arc::default(),
            is_sequence: cutting == Cutting::Sequence,
            named,
            knows_kind: false,
            can_settle: !any(|reach| !reach.can_settle),
            has_small_records: lists().all(|reach| reach.has_small_records),
            stand_in: lists().next().map_or("", |reach| &reach.stand_in),
            history,
            skeleton: String::new(),
        }
    }

    /// Runs the matcher on `text` up to `end`, and again after each late tag that proves harmless.
    fn run(
        &mut self,
        text: &mut String,
        end: usize,
        is_last: bool,
        runner: &mut Runner<'_, '_>,
    ) -> Result<(), Error> {
        let fresh = &text[(self.tracker.seen as usize).min(end)..end];
        self.history =
            self.history.take().filter(|_| !self.tracker.is_xml).and_then(|history| history.extended(fresh));
        self.tracker.tried = 0;
        loop {
            let outcome = self.run_once(text, end, is_last, runner);
            // Until a record is given, the feed can still read the document whole.
            if let Some(tag) = self.tracker.late_tag.take().filter(|_| self.tracker.has_given)
                && self.history.as_mut().is_some_and(|history| history.is_harmless(tag.clone(), end, runner))
            {
                self.tracker.tried = tag.end;
            } else {
                self.tracker.seen = end as u32;
                return outcome;
            }
        }
    }

    /// Runs the matcher with the tracker on its page.
    fn run_once(
        &mut self,
        text: &mut String,
        end: usize,
        is_last: bool,
        runner: &mut Runner<'_, '_>,
    ) -> Result<(), Error> {
        let stand_in = if is_last { "" } else { self.stand_in };
        let tracker = &mut self.tracker;
        (tracker.length, tracker.is_last, tracker.has_stand_in) = (end as u32, is_last, !stand_in.is_empty());
        self.slot.put(std::mem::take(tracker));
        let sharing = Sharing::Window(self.slot.clone());
        let outcome = match is_last {
            true => runner.run(text, sharing, true),
            false => runner.run_with_ending(text, end, stand_in, sharing),
        };
        // The matcher's page has been dropped by now, which has put the tracker back.
        self.tracker = self.slot.take().unwrap_or_default();
        outcome.and(self.tracker.error.take().map_or(Ok(()), |error| Err(error.into())))
    }

    /// Moves each list past the records that it has given. Gives the offset from which input is still needed.
    fn pass_records(&mut self) -> u32 {
        let last_element = self.tracker.cut_before(self.tracker.length).filter(|_| self.is_sequence);
        let last_element = last_element.map_or(0, |index| self.tracker.entries[index as usize].start);
        let mut needed = u32::MAX;
        for state in &mut self.tracker.states {
            if self.is_sequence && state.takes_records {
                // A repeat must not go on inside an element that it would have passed over.
                state.hold(state.begun.unwrap_or(u32::MAX).min(last_element));
            }
            state.hold(state.table.unwrap_or(u32::MAX));
            // This is the condition under which the matcher has given all the records before the frontier.
            if state.takes_records && state.unmade_choices == 0 {
                state.given = state.given.max(state.frontier);
            }
            needed = needed.min(if state.takes_records { state.given } else { state.frontier });
        }
        needed
    }

    /// Replaces input before `needed` by a skeleton, and moves each offset that outlives the window with it.
    fn drop_before(&mut self, needed: u32, text: &mut String) {
        let Some(cut) = self.tracker.cut_before(needed) else { return };
        let dropped = self.tracker.entries[cut as usize].start;
        self.skeleton.clear();
        if self.tracker.write_skeleton(text, cut, &mut self.skeleton) {
            text.replace_range(..dropped as usize, &self.skeleton);
            for state in self.tracker.states.iter_mut().filter(|state| state.takes_records) {
                state.given = state.given - dropped + self.skeleton.len() as u32;
            }
            self.tracker.seen = self.tracker.seen - dropped + self.skeleton.len() as u32;
            self.tracker.has_dropped = true;
        }
    }

    /// Where the record or token starts that may not be complete.
    fn unfinished_start(&self) -> usize {
        let Tracker { entries, length, .. } = &*self.tracker;
        let last = entries.iter().rfind(|entry| entry.start < entry.end && entry.start < *length);
        // Only a start tag is sure to be complete: an end tag's entry may have taken in what followed it.
        let token = last.map_or(0, |last| {
            if last.kind == EntryKind::Open && last.end <= *length { last.end } else { last.start }
        });
        self.tracker.open_record.filter(|_| self.has_small_records).map_or(token, |record| record.min(token))
            as usize
    }
}

impl Cutter for MarkupCutter<'_> {
    fn may_complete(&self, fresh: &[u8]) -> bool {
        fresh.contains(&b'>')
    }

    fn advance(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<Progress, Error> {
        if !self.knows_kind {
            let Some(detected) = xml::so_far(text.as_bytes(), self.named) else {
                return Ok(Progress::Waiting { unfinished: text.len() });
            };
            let is_xml = runner.context.format.map_or(detected.is_xml, |format| format == Format::Xml);
            let junk = if is_xml { detected.start } else { 0 };
            if self.tracker.seen > 0 && (is_xml != self.tracker.is_xml || junk > 0) {
                return Err(StreamError::Changed("a late XML declaration").into());
            }
            (self.knows_kind, self.tracker.is_xml, runner.origin.is_xml) =
                (detected.is_final, is_xml, is_xml);
            text.drain(..junk);
        }
        // A window that ends in `>` cuts no character reference and no name short.
        let end = memchr::memrchr(b'>', text.as_bytes()).map_or(0, |at| at + 1);
        let had_given = self.tracker.has_given;
        let has_matched = match self.run(text, end, false, runner) {
            // What is missing may still come. Nothing is given or dropped until it has.
            Err(Error::NoMatch { .. }) => {
                self.tracker.has_given = had_given;
                false
            }
            outcome => outcome.map(|()| true)?,
        };
        let unfinished = text.len() - self.unfinished_start();
        let is_settled = |state: &PartState| state.unmade_choices == 0 && !state.is_unsettled;
        if has_matched && self.can_settle && self.tracker.states.iter().all(is_settled) {
            if !self.is_sequence {
                self.pass_records();
            }
            text.truncate(end);
            return Ok(Progress::Settled);
        }
        let takes_records = self.tracker.states.iter().any(|state| state.takes_records);
        if has_matched && takes_records && (self.is_committed() || text.len() > UNCUT_BYTES) {
            let needed = self.pass_records();
            // The start of the document is needed for as long as its format is in doubt.
            if self.knows_kind {
                self.drop_before(needed, text);
            }
        }
        Ok(Progress::Waiting { unfinished })
    }

    fn is_xml(&self) -> bool {
        self.tracker.is_xml
    }

    fn finish(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<(), Error> {
        // The document has ended before it could be told what it is.
        if !self.knows_kind && self.tracker.seen == 0 {
            runner.origin.is_xml = xml::is_xml(text.as_bytes(), self.named);
            return runner.run(text, Sharing::None, true);
        }
        if !self.is_committed() && !self.tracker.states.iter().any(|state| state.takes_records) {
            return runner.run(text, Sharing::None, true);
        }
        let end = text.len();
        match self.run(text, end, true, runner) {
            // The last window has no stand-in, and the earlier ones matched only because of it.
            Err(Error::NoMatch { .. }) if self.tracker.has_given => Err(StreamError::MissingAnchor.into()),
            outcome => outcome,
        }
    }

    fn has_given(&self) -> bool {
        self.tracker.has_given
    }

    fn is_committed(&self) -> bool {
        self.tracker.has_dropped || self.tracker.has_given
    }
}
