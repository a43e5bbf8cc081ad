//! Cuts decompressed data into records, and finds the next record after a damaged one.

use std::mem;

use super::framing::{CUT_OFF, Found, MAX_HEADER_BYTES, WRONG_LENGTH, count_line_ends, examine, find_record};
use super::members::{Continuation, Decompressed};
use super::record::{Batch, Content, Entry, MAGIC, Member, Position};

enum Mode {
    Reading,
    /// After damage.
    Searching,
    /// Passing over a record that is too large, up to `end`. Unless its length is confirmed, the start of
    /// another record shows that to be wrong.
    Passing {
        entry: Entry,
        end: u64,
        is_confirmed: bool,
    },
}

pub(super) struct Splitter {
    pub(super) text: Decompressed,
    is_compressed: bool,
    max_block: usize,
    mode: Mode,
    next: Position,
    /// The offset of the last damaged entry, as a damaged member may show itself twice.
    last_damage: Option<u64>,
}

impl Splitter {
    pub(super) fn new(start: Member, is_compressed: bool, max_body: usize) -> Self {
        Splitter {
            text: Decompressed { start: start.position, ..Decompressed::default() },
            is_compressed,
            max_block: max_body.saturating_add(MAX_HEADER_BYTES),
            mode: Mode::Reading,
            next: Position { anchor: start, index: 0 },
            last_damage: None,
        }
    }

    /// Takes the entries that are complete, and keeps the rest of the data.
    pub(super) fn cut(&mut self, flow: &Continuation) -> Option<Batch> {
        let (mut entries, mut at) = (Vec::new(), 0);
        while self.advance(&mut at, flow, &mut entries) {}
        if *flow != Continuation::More {
            self.close(at, flow, &mut entries);
            at = self.text.bytes.len();
        }
        self.text.start += at as u64;
        while self.text.members.pop_front_if(|member| member.position < self.text.start).is_some() {}
        if entries.is_empty() {
            self.text.bytes.drain(..at);
            return None;
        }
        let (buffers, mut rest) = (self.text.buffers.clone(), self.text.buffers.take());
        rest.extend_from_slice(&self.text.bytes[at..]);
        Some(Batch { entries, bytes: mem::replace(&mut self.text.bytes, rest), buffers })
    }

    /// Takes one step, and says whether another is possible.
    fn advance(&mut self, at: &mut usize, flow: &Continuation, entries: &mut Vec<Entry>) -> bool {
        let rest = &self.text.bytes[*at..];
        match mem::replace(&mut self.mode, Mode::Reading) {
            Mode::Reading => {
                *at += count_line_ends(rest);
                return self.read_record(at, flow, entries);
            }
            Mode::Searching => match find_record(rest) {
                Ok(found) => *at += found,
                Err(passed) => {
                    (*at, self.mode) = (*at + passed, Mode::Searching);
                    return false;
                }
            },
            Mode::Passing { entry, end, is_confirmed } => {
                let left = usize::try_from(end - self.position_of(*at)).unwrap_or(usize::MAX);
                let block = &rest[..rest.len().min(left)];
                match if is_confirmed { Err(block.len()) } else { find_record(block) } {
                    Ok(found) => {
                        *at += found;
                        entries.push(Entry { content: Content::Damaged(WRONG_LENGTH.to_owned()), ..entry });
                    }
                    Err(_) if block.len() == left => {
                        *at += left;
                        entries.push(entry);
                    }
                    Err(passed) => {
                        (*at, self.mode) = (*at + passed, Mode::Passing { entry, end, is_confirmed });
                        return false;
                    }
                }
            }
        }
        true
    }

    fn read_record(&mut self, at: &mut usize, flow: &Continuation, entries: &mut Vec<Entry>) -> bool {
        let start = *at;
        let overruns = |length| self.runs_into_member(start, length);
        match examine(&self.text.bytes[start..], flow, self.max_block, overruns) {
            Found::Unfinished => return false,
            Found::Record { length } => {
                *at += length;
                entries.push(self.entry(start, Content::Whole(start..*at)));
            }
            Found::Oversized { head, length, is_confirmed } => {
                *at += head;
                let kept = self.text.bytes[start..*at + MAX_HEADER_BYTES].to_vec();
                let (entry, end) = (self.entry(start, Content::Oversized(kept)), self.position_of(*at));
                self.mode = Mode::Passing { entry, end: end.saturating_add(length), is_confirmed };
            }
            Found::Damage { reason, length } => {
                *at += length;
                entries.push(self.entry(start, Content::Damaged(reason.to_owned())));
                self.mode = Mode::Searching;
            }
        }
        true
    }

    /// Whether a record that has a member of its own claims some of the next record's.
    fn runs_into_member(&self, start: usize, length: u64) -> bool {
        let Some(index) = self.member_at(start) else { return false };
        self.text.members.get(index + 1).is_some_and(|next| {
            let distance = next.position - self.position_of(start);
            distance < length && self.text.bytes[start + distance as usize..].starts_with(MAGIC)
        })
    }

    /// Reports what the end of the data, or a break in it, has left unfinished at `at`.
    fn close(&mut self, at: usize, flow: &Continuation, entries: &mut Vec<Entry>) {
        match (mem::replace(&mut self.mode, Mode::Reading), flow) {
            (Mode::Passing { entry, .. }, _) => {
                entries.push(Entry { content: Content::Damaged(CUT_OFF.to_owned()), ..entry })
            }
            (_, Continuation::Break(offset, _)) if self.last_damage == Some(*offset) => {}
            (_, Continuation::Break(_, reason)) => {
                entries.push(self.entry(at, Content::Damaged(reason.clone())))
            }
            _ => {}
        }
    }

    fn position_of(&self, at: usize) -> u64 {
        self.text.start + at as u64
    }

    fn member_at(&self, at: usize) -> Option<usize> {
        self.text.members.binary_search_by_key(&self.position_of(at), |member| member.position).ok()
    }

    fn entry(&mut self, at: usize, content: Content) -> Entry {
        let position = self.position_of(at);
        let own_member = match self.is_compressed {
            true => self.member_at(at).map(|index| self.text.members[index]),
            false => Some(Member { offset: position, position }),
        };
        if let Some(anchor) = own_member.filter(|&member| member != self.next.anchor) {
            self.next = Position { anchor, index: 0 };
        }
        let entry = Entry {
            offset: own_member.map_or(position, |member| member.offset),
            position: self.next,
            content,
        };
        self.next.index += 1;
        self.last_damage = matches!(entry.content, Content::Damaged(_)).then_some(entry.offset);
        entry
    }
}
