//! Lets other threads decompress ahead of the reader.
//!
//! Where a member starts is certain only once the one before it has been decompressed. So the input is
//! cut at likely starts, and the reader uses a segment's result only if it arrives at exactly that offset.

use std::collections::VecDeque;
use std::io::Read;
use std::mem;
use std::sync::{Arc, Mutex, PoisonError};

use super::buffers::Buffers;
use super::codec::Codec;
use super::record::Member;
use crate::intake::PeekReader;

/// Small enough that the result is still in the cache when it is matched.
const SEGMENT_BYTES: usize = 128 << 10;

/// A member that is larger than these, before or after decompression, is left to the reader.
const MAX_SEGMENT_BYTES: usize = 4 << 20;
const MAX_DECODED_BYTES: usize = 16 << 20;

/// The whole members at the start of a segment.
#[derive(Default)]
pub(super) struct Decoded {
    pub(super) bytes: Vec<u8>,
    /// Relative to the segment and to `bytes`.
    pub(super) members: Vec<Member>,
    /// How much of the segment they take up.
    pub(super) used: usize,
}

enum Segment {
    Waiting(Codec, Buffers, Vec<u8>),
    Decoded(Decoded),
}

/// Decompression that any thread may do. The archive does it itself if nobody has.
#[derive(Clone)]
pub struct Decompression(Arc<Mutex<Segment>>);

impl Decompression {
    pub fn run(&self) {
        let mut segment = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Segment::Waiting(codec, buffers, input) = &*segment {
            *segment = Segment::Decoded(decode(codec, input, buffers.take()));
        }
    }

    fn into_result(self) -> Decoded {
        self.run();
        match &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            Segment::Decoded(decoded) => mem::take(decoded),
            Segment::Waiting(..) => unreachable!("the decompression has been run"),
        }
    }
}

/// Stops quietly at any trouble, which the reader then meets itself.
fn decode(codec: &Codec, input: &[u8], bytes: Vec<u8>) -> Decoded {
    let mut decoded = Decoded { bytes, ..Decoded::default() };
    let Ok(mut decoder) = codec.decoder() else { return decoded };
    let (mut used, mut whole) = (0, 0);
    while decoded.used < input.len() && decoded.bytes.len() < MAX_DECODED_BYTES {
        decoded.bytes.reserve(1);
        let filled = decoded.bytes.len();
        match decoder.run(&input[used..], &mut decoded.bytes) {
            Ok((count, true)) if decoder.restart().is_ok() => {
                used += count;
                decoded.members.push(Member { offset: decoded.used as u64, position: whole as u64 });
                (decoded.used, whole) = (used, decoded.bytes.len());
            }
            Ok((count, false)) if count > 0 || decoded.bytes.len() > filled => used += count,
            _ => break,
        }
    }
    decoded.bytes.truncate(whole);
    decoded
}

pub(super) struct Lookahead {
    /// How many segments may be ahead of the reader.
    depth: usize,
    /// With the offsets at which they start.
    pending: VecDeque<(u64, Decompression)>,
    /// The start of the segment whose end is being looked for.
    open: Option<u64>,
    /// Where that search goes on.
    searched: u64,
}

impl Lookahead {
    pub(super) fn new(depth: usize) -> Self {
        Lookahead { depth, pending: VecDeque::new(), open: None, searched: 0 }
    }

    /// Cuts another segment, unless there are enough or none is near.
    pub(super) fn next_decompression(
        &mut self,
        codec: &Codec,
        buffers: &Buffers,
        window: &mut PeekReader<impl Read>,
    ) -> Option<Decompression> {
        let reader = window.offset();
        while self.pending.len() < self.depth {
            let start = self.open.and_then(|start| start.checked_sub(reader)).map(|start| start as usize);
            let end =
                match codec.compression.find_member(window, self.searched.saturating_sub(reader) as usize) {
                    Ok(end) => end,
                    Err(next) => {
                        self.searched = reader + next as u64;
                        if next > start.unwrap_or(0) + MAX_SEGMENT_BYTES {
                            return None;
                        } else if window.fill() {
                            continue;
                        }
                        start.filter(|&start| start < window.buffer().len())?;
                        window.buffer().len()
                    }
                };
            self.open = Some(reader + end as u64);
            self.searched = reader + (end + SEGMENT_BYTES) as u64;
            if let Some(start) = start {
                let input = window.buffer()[start..end].to_vec();
                let decompression = Decompression(Arc::new(Mutex::new(Segment::Waiting(
                    codec.clone(),
                    buffers.clone(),
                    input,
                ))));
                self.pending.push_back((reader + start as u64, decompression.clone()));
                return Some(decompression);
            }
        }
        None
    }

    /// Whether a segment starts at `offset`. Those before it are dropped.
    pub(super) fn has(&mut self, offset: u64) -> bool {
        while self.pending.pop_front_if(|(start, _)| *start < offset).is_some() {}
        self.pending.front().is_some_and(|(start, _)| *start == offset)
    }

    /// The members that start at `offset`, if they were decompressed ahead.
    pub(super) fn take(&mut self, offset: u64) -> Option<Decoded> {
        let (_, decompression) = self.has(offset).then(|| self.pending.pop_front())??;
        Some(decompression.into_result()).filter(|decoded| decoded.used > 0)
    }
}
