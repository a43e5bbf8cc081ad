//! Decompresses an archive piece by piece, and finds the next member after a damaged one.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::mem;

use super::buffers::Buffers;
use super::codec::{Codec, Decoder};
use super::lookahead::{Decompression, Lookahead};
use super::record::Member;
use crate::intake::PeekReader;

/// A piece ends with the member that brings it to this size.
pub(super) const PIECE_BYTES: usize = 256 << 10;

/// A member is handed over in parts only past this size. A smaller one is first checked to its end.
const PART_BYTES: usize = 1 << 20;

/// Decompressed data.
#[derive(Default)]
pub(super) struct Decompressed {
    pub(super) bytes: Vec<u8>,
    /// The position of the first byte.
    pub(super) start: u64,
    /// The members that start in it.
    pub(super) members: VecDeque<Member>,
    pub(super) buffers: Buffers,
}

impl Decompressed {
    pub(super) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

/// What follows a piece.
#[derive(PartialEq)]
pub(super) enum Continuation {
    More,
    /// The rest of the member at this offset is lost, for this reason.
    Break(u64, String),
    End,
}

enum State {
    BetweenMembers,
    /// In the member at this offset.
    Within(u64),
    /// Looking for a member, after a damaged one.
    Lost,
}

pub(super) struct Members<R> {
    pub(super) window: PeekReader<R>,
    codec: Codec,
    decoder: Decoder,
    state: State,
    lookahead: Lookahead,
}

impl<R: Read> Members<R> {
    pub(super) fn new(window: PeekReader<R>, codec: Codec, lookahead: usize) -> io::Result<Self> {
        let (decoder, lookahead) = (codec.decoder()?, Lookahead::new(lookahead));
        Ok(Members { window, codec, decoder, state: State::BetweenMembers, lookahead })
    }

    pub(super) fn next_decompression(&mut self, buffers: &Buffers) -> Option<Decompression> {
        self.lookahead.next_decompression(&self.codec, buffers, &mut self.window)
    }

    /// Appends a piece. An error means that the archive cannot be read any further.
    pub(super) fn append(&mut self, text: &mut Decompressed) -> io::Result<Continuation> {
        if matches!(self.state, State::Lost) {
            self.find_member();
        }
        if matches!(self.state, State::BetweenMembers) && self.append_from_lookahead(text) {
            return Ok(Continuation::More);
        }
        let piece_start = text.bytes.len();
        loop {
            let (part_start, is_first) = (text.bytes.len(), text.bytes.len() == piece_start);
            if matches!(self.state, State::BetweenMembers) {
                let is_enough = part_start - piece_start >= PIECE_BYTES || self.window.buffer().is_empty();
                if !is_first && (is_enough || self.lookahead.has(self.window.offset())) {
                    return Ok(Continuation::More);
                } else if !self.window.fill_to(1) {
                    return self.window.check().map(|()| Continuation::End);
                }
                self.decoder.restart()?;
                self.state = State::Within(self.window.offset());
                note_member(text, Member { offset: self.window.offset(), position: text.end() });
            }
            let Err(damage) = self.decode_part(&mut text.bytes) else {
                if matches!(self.state, State::Within(_)) {
                    return Ok(Continuation::More);
                }
                continue;
            };
            if !is_first {
                // The sound members go first, and the next call meets the damage again.
                text.bytes.truncate(part_start);
                self.state = State::BetweenMembers;
                return Ok(Continuation::More);
            }
            return self.give_up_member(damage, part_start, text);
        }
    }

    fn append_from_lookahead(&mut self, text: &mut Decompressed) -> bool {
        let (offset, position) = (self.window.offset(), text.end());
        let Some(mut decoded) = self.lookahead.take(offset) else { return false };
        for member in decoded.members {
            note_member(
                text,
                Member { offset: offset + member.offset, position: position + member.position },
            );
        }
        if text.bytes.is_empty() {
            mem::swap(&mut text.bytes, &mut decoded.bytes);
        } else {
            text.bytes.extend_from_slice(&decoded.bytes);
        }
        text.buffers.give_back(decoded.bytes);
        self.window.consume(decoded.used);
        true
    }

    /// Goes on to the member's end, or for one part. It consumes nothing if it fails, with `None` at
    /// the end of the input.
    fn decode_part(&mut self, out: &mut Vec<u8>) -> Result<(), Option<io::Error>> {
        let (start, mut used) = (out.len(), 0);
        while out.len() - start < PART_BYTES && used < PART_BYTES {
            out.reserve(if out.capacity() == out.len() { PART_BYTES } else { 0 });
            let filled = out.len();
            let (count, has_ended) = self.decoder.run(&self.window.buffer()[used..], out)?;
            used += count;
            if has_ended {
                self.state = State::BetweenMembers;
                break;
            } else if count == 0 && out.len() == filled && !self.window.fill() {
                return Err(None);
            }
        }
        self.window.consume(used);
        Ok(())
    }

    fn give_up_member(
        &mut self,
        damage: Option<io::Error>,
        part_start: usize,
        text: &mut Decompressed,
    ) -> io::Result<Continuation> {
        let reason = match damage {
            Some(error) => {
                text.bytes.truncate(part_start);
                format!("it cannot be decompressed: {error}")
            }
            None => self.window.check().map(|()| "it is cut off".to_owned())?,
        };
        let offset = if let State::Within(offset) = self.state { offset } else { self.window.offset() };
        // A member that was cut off has run on into the next, so the search starts within it.
        self.window.consume(self.window.buffer().len().min(1));
        self.state = State::Lost;
        Ok(Continuation::Break(offset, reason))
    }

    fn find_member(&mut self) {
        self.state = State::BetweenMembers;
        loop {
            let found = self.codec.compression.find_member(&mut self.window, 0);
            let (Ok(passed) | Err(passed)) = found;
            self.window.consume(passed);
            if found.is_ok() {
                return;
            } else if !self.window.fill() {
                return self.window.consume(self.window.buffer().len());
            }
        }
    }
}

/// An empty member gives way to the next.
fn note_member(text: &mut Decompressed, member: Member) {
    text.members.pop_back_if(|last| last.position == member.position);
    text.members.push_back(member);
}
