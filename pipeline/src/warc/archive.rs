//! An archive that is being read.

use std::io::{self, Read};

use super::codec::{Codec, Compression};
use super::lookahead::Decompression;
use super::members::{Continuation, Members, PIECE_BYTES};
use super::record::{Batch, Content, Entry, Position};
use super::splitter::Splitter;
use crate::intake::PeekReader;

/// How many segments each thread has in hand or waiting.
const LOOKAHEAD_PER_THREAD: usize = 2;

const MAX_HELD_BYTES: usize = 256 << 20;

/// What comes next in an archive.
pub enum Step {
    /// Work that speeds up the reading if another thread does it.
    Decompression(Decompression),
    /// The next entries.
    Batch(Batch),
}

enum Data<R> {
    Plain { source: R, error: Option<io::Error> },
    Compressed(Box<Members<R>>),
}

/// Gives an archive's entries in order, damaged ones included. An error from the source ends it.
pub struct Archive<R> {
    data: Data<R>,
    splitter: Splitter,
    has_ended: bool,
    /// Followed links, which go in one batch with the page after them.
    held: Vec<Entry>,
    held_bytes: usize,
}

impl<R: Read> Archive<R> {
    /// Reads from `start` on, where `source` must stand. `head` is what
    /// `Format::detect` read, which may hold a dictionary. Records whose body
    /// is over `max_body` are passed over, and segments are handed out to be decompressed if there are several `threads`.
    pub fn new(
        source: R,
        compression: Option<Compression>,
        head: &[u8],
        start: Position,
        max_body: usize,
        threads: usize,
    ) -> io::Result<Self> {
        let lookahead = if threads > 1 { threads * LOOKAHEAD_PER_THREAD } else { 0 };
        let data = match compression {
            None => Data::Plain { source, error: None },
            Some(compression) => {
                let window = PeekReader::new(source, start.offset());
                Data::Compressed(Box::new(Members::new(window, Codec::of(compression, head)?, lookahead)?))
            }
        };
        Ok(Archive {
            data,
            splitter: Splitter::new(start.anchor, compression.is_some(), max_body),
            has_ended: false,
            held: Vec::new(),
            held_bytes: 0,
        })
    }

    /// How many of the archive's bytes have been used.
    pub fn offset(&self) -> u64 {
        match &self.data {
            Data::Plain { .. } => self.splitter.text.end(),
            Data::Compressed(members) => members.window.offset(),
        }
    }

    fn next_step(&mut self) -> io::Result<Option<Step>> {
        while !self.has_ended {
            let text = &mut self.splitter.text;
            let flow = match &mut self.data {
                Data::Plain { error, .. } if error.is_some() => return error.take().map_or(Ok(None), Err),
                Data::Plain { source, error } => {
                    text.bytes.reserve(PIECE_BYTES);
                    // What came before an error is kept, and is cut first.
                    let count = source.take(PIECE_BYTES as u64).read_to_end(&mut text.bytes);
                    let flow = if matches!(count, Ok(0)) { Continuation::End } else { Continuation::More };
                    *error = count.err();
                    flow
                }
                Data::Compressed(members) => match members.next_decompression(&text.buffers) {
                    Some(decompression) => return Ok(Some(Step::Decompression(decompression))),
                    None => members.append(text)?,
                },
            };
            self.has_ended = flow == Continuation::End;
            if let Some(batch) = self.splitter.cut(&flow) {
                return Ok(Some(Step::Batch(self.regroup(batch))));
            }
        }
        Ok(None)
    }

    fn regroup(&mut self, mut batch: Batch) -> Batch {
        let count = batch.entries.iter().rev().take_while(|entry| batch.is_followed(entry)).count();
        let mut links = batch.entries.split_off(batch.entries.len() - count);
        if !batch.entries.is_empty() || self.held_bytes > MAX_HELD_BYTES {
            batch.entries.splice(..0, self.held.drain(..));
            self.held_bytes = 0;
        }
        for entry in &mut links {
            if let Content::Whole(range) = &entry.content {
                self.held_bytes += range.len();
                entry.content = Content::Held(batch.bytes[range.clone()].to_vec());
            }
        }
        self.held.append(&mut links);
        batch
    }
}

impl<R: Read> Iterator for Archive<R> {
    type Item = io::Result<Step>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_step().inspect_err(|_| self.has_ended = true).transpose()
    }
}
