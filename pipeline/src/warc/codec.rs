//! Decompresses one member at a time: a gzip member or a zstd frame.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use memchr::memmem;
use zstd::stream::raw::{self, InBuffer, Operation, OutBuffer};

use super::record::MAGIC;
use crate::intake::{GzipMember, PeekReader, sniff};

/// Starts the skippable frame in which a `.warc.zst` keeps its dictionary.
pub(super) const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";
const MAX_DICTIONARY_BYTES: usize = 16 << 20;

/// Enough for a gzip header with a file name, and the codes of the first block.
const GZIP_PROBE_BYTES: usize = 2 << 10;

/// How a file is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    /// In one or more gzip members.
    Gzip,
    /// In one or more zstd frames.
    Zstd,
}

impl Compression {
    /// What the end of an output's name asks for.
    pub(crate) fn of_file(path: &Path) -> Option<Compression> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Compression::Gzip),
            "zst" | "zstd" => Some(Compression::Zstd),
            _ => None,
        }
    }

    pub(super) fn magic(self) -> &'static [u8] {
        match self {
            Compression::Gzip => sniff::GZIP_MAGIC,
            Compression::Zstd => sniff::ZSTD_MAGIC,
        }
    }

    /// Looks in the window, from `from` on, for what is probably the first member of a record.
    /// The error is where to look next, once the window has more.
    pub(super) fn find_member(
        self,
        window: &mut PeekReader<impl Read>,
        mut from: usize,
    ) -> Result<usize, usize> {
        while let Some(found) = window.buffer().get(from..).and_then(|rest| memmem::find(rest, self.magic()))
        {
            let at = from + found;
            // A zstd frame gives nothing before a whole block is in, but its magic is longer.
            if self == Compression::Zstd {
                return Ok(at);
            }
            window.fill_to(at + GZIP_PROBE_BYTES);
            let candidate = &window.buffer()[at..];
            let mut start = Vec::with_capacity(MAGIC.len());
            let _ = Decoder::gzip().run(&candidate[..candidate.len().min(GZIP_PROBE_BYTES)], &mut start);
            if start.starts_with(MAGIC) {
                return Ok(at);
            }
            from = at + 1;
        }
        Err(from.max(window.buffer().len().saturating_sub(self.magic().len() - 1)))
    }
}

/// All that it takes to make a decoder for an archive.
#[derive(Clone)]
pub(super) struct Codec {
    pub(super) compression: Compression,
    dictionary: Arc<[u8]>,
}

impl Codec {
    /// Takes the dictionary from the start of an archive, if there is one.
    pub(super) fn of(compression: Compression, head: &[u8]) -> io::Result<Codec> {
        let stored = dictionary_end(head).and_then(|end| head.get(8..end)).unwrap_or_default();
        let mut dictionary = Vec::new();
        if stored.starts_with(Compression::Zstd.magic()) {
            zstd::Decoder::new(stored)?.take(MAX_DICTIONARY_BYTES as u64).read_to_end(&mut dictionary)?;
        } else {
            dictionary.extend_from_slice(stored);
        }
        Ok(Codec { compression, dictionary: dictionary.into() })
    }

    pub(super) fn decoder(&self) -> io::Result<Decoder> {
        match self.compression {
            Compression::Gzip => Ok(Decoder::gzip()),
            Compression::Zstd => raw::Decoder::with_dictionary(&self.dictionary).map(Decoder::Zstd),
        }
    }
}

/// The end of the dictionary frame that `head` starts with.
pub(super) fn dictionary_end(head: &[u8]) -> Option<usize> {
    let length = u32::from_le_bytes(*head.strip_prefix(DICTIONARY_MAGIC)?.first_chunk()?) as usize;
    (length <= MAX_DICTIONARY_BYTES).then_some(8 + length)
}

pub(super) enum Decoder {
    Gzip(GzipMember),
    Zstd(raw::Decoder<'static>),
}

impl Decoder {
    fn gzip() -> Self {
        Decoder::Gzip(GzipMember::new())
    }

    /// Prepares for a new member.
    pub(super) fn restart(&mut self) -> io::Result<()> {
        match self {
            Decoder::Gzip(member) => member.restart(),
            Decoder::Zstd(decoder) => decoder.reinit()?,
        }
        Ok(())
    }

    /// Fills the spare capacity of `out`. Gives how much input it used, and whether the member has ended.
    pub(super) fn run(&mut self, input: &[u8], out: &mut Vec<u8>) -> io::Result<(usize, bool)> {
        match self {
            Decoder::Gzip(member) => member.run(input, out),
            Decoder::Zstd(decoder) => {
                let (mut input, filled) = (InBuffer::around(input), out.len());
                let wanted = decoder.run(&mut input, &mut OutBuffer::around_pos(out, filled))?;
                Ok((input.pos(), wanted == 0))
            }
        }
    }
}
