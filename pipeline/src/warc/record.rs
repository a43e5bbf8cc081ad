//! What an archive is cut into.

use std::ops::Range;
use std::str::FromStr;
use std::{fmt, mem};

use super::buffers::Buffers;

pub(super) const MAGIC: &[u8] = b"WARC/";

/// Where a gzip or zstd member starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    /// In the archive.
    pub(super) offset: u64,
    /// In the decompressed data.
    pub(super) position: u64,
}

/// The place of an entry in its archive, from which reading can resume. Later entries have greater ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The last place where an entry started and decompression can start too.
    pub(super) anchor: Member,
    /// How many entries have started since.
    pub(super) index: u64,
}

impl Position {
    /// The place of a line of JSON Lines, which is read from its start as an archive without members is.
    pub(crate) fn of_line(number: u64) -> Position {
        Position { anchor: Member::default(), index: number }
    }

    /// The offset in the archive at which to start reading, to get this entry again.
    pub fn offset(&self) -> u64 {
        self.anchor.offset
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.anchor.offset, self.anchor.position, self.index)
    }
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split(':').map(str::parse).collect::<Result<Vec<u64>, _>>().as_deref() {
            Ok(&[offset, position, index]) => Ok(Position { anchor: Member { offset, position }, index }),
            _ => Err("not a position in an archive"),
        }
    }
}

/// A record, or a damaged stretch.
pub struct Entry {
    /// Where it starts in the archive. If it shares a compressed member with the record before it,
    /// this is its offset in the decompressed archive.
    pub offset: u64,
    /// Its place, for resuming.
    pub position: Position,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// Its headers and block, in the batch.
    Whole(Range<usize>),
    /// The same, held over from the batch before.
    Held(Vec<u8>),
    /// The start of a record that is too large to hold.
    Oversized(Vec<u8>),
    Damaged(String),
}

/// Consecutive entries.
pub struct Batch {
    pub entries: Vec<Entry>,
    pub(super) bytes: Vec<u8>,
    pub(super) buffers: Buffers,
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.buffers.give_back(mem::take(&mut self.bytes));
    }
}
