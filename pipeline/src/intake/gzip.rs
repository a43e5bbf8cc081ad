//! Decompresses gzip: one member from input that comes in pieces, or all the members of a stream.
//!
//! The inflater could check the member itself, but its CRC takes a fourteenth of its time, and
//! `crc32fast` uses wider instructions.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};
use std::mem;

use crc32fast::Hasher;
use flate2::bufread::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};

use super::peek_reader::PeekReader;

const OUTPUT_BYTES: usize = 64 << 10;

#[derive(PartialEq)]
enum Part {
    Header,
    Data,
    Trailer,
}

pub(crate) struct GzipMember {
    next: Part,
    inflater: Decompress,
    crc: Hasher,
}

impl GzipMember {
    pub(crate) fn new() -> Self {
        GzipMember { next: Part::Header, inflater: Decompress::new(false), crc: Hasher::new() }
    }

    pub(crate) fn restart(&mut self) {
        self.next = Part::Header;
        self.inflater.reset(false);
        self.crc.reset();
    }

    /// Fills the spare capacity of `out`. Gives how much input it used, and whether the member has ended.
    /// It uses a header or a trailer only once that is whole.
    pub(crate) fn run(&mut self, input: &[u8], out: &mut Vec<u8>) -> io::Result<(usize, bool)> {
        let mut rest = input;
        if self.next == Part::Header {
            match skip_header(&mut rest) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok((0, false)),
                other => other?,
            }
            self.next = Part::Data;
        }
        if self.next == Part::Data {
            let (used, filled) = (self.inflater.total_in(), out.len());
            if self.inflater.decompress_vec(rest, out, FlushDecompress::None)? == Status::StreamEnd {
                self.next = Part::Trailer;
            }
            self.crc.update(&out[filled..]);
            rest = &rest[(self.inflater.total_in() - used) as usize..];
        }
        let used = input.len() - rest.len();
        let Some(trailer) = rest.first_chunk::<8>().filter(|_| self.next == Part::Trailer) else {
            return Ok((used, false));
        };
        let expected =
            [mem::take(&mut self.crc).finalize(), self.inflater.total_out() as u32].map(u32::to_le_bytes);
        if trailer != expected.as_flattened() {
            return Err(io::Error::other("the checksum is wrong"));
        }
        Ok((used + trailer.len(), true))
    }
}

/// Reads as browsers do: the last member needs no trailer, and zeros or text may follow it.
pub(super) struct GzipReader<R> {
    source: PeekReader<R>,
    member: GzipMember,
    is_between_members: bool,
    output: Cursor<Vec<u8>>,
}

impl<R: Read> GzipReader<R> {
    pub(super) fn new(source: PeekReader<R>) -> Self {
        let output = Cursor::new(Vec::with_capacity(OUTPUT_BYTES));
        GzipReader { source, member: GzipMember::new(), is_between_members: false, output }
    }

    /// Replaces the output, perhaps with nothing, and says whether there may be more.
    fn inflate(&mut self) -> io::Result<bool> {
        self.output.set_position(0);
        self.output.get_mut().clear();
        if self.is_between_members {
            // Anything but padding is a member, sound or damaged.
            let is_padding = |byte: &&u8| matches!(byte, 0 | b'\t' | b'\n' | b'\r' | b' '..);
            let rest = self.source.fill_buf()?;
            match rest.iter().take_while(is_padding).count() {
                0 if rest.is_empty() => return Ok(false),
                0 => self.is_between_members = false,
                count => self.source.consume(count),
            }
            return Ok(true);
        }
        let (used, has_ended) = self.member.run(self.source.buffer(), self.output.get_mut())?;
        self.source.consume(used);
        if has_ended {
            self.member.restart();
            self.is_between_members = true;
        } else if used == 0 && self.output.get_ref().is_empty() && !self.source.fill() {
            self.source.check()?;
            let is_whole = self.member.next == Part::Trailer;
            return if is_whole { Ok(false) } else { Err(ErrorKind::UnexpectedEof.into()) };
        }
        Ok(true)
    }
}

impl<R: Read> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.fill_buf()?.is_empty() && self.inflate()? {}
        self.output.read(buffer)
    }
}

fn skip_header(input: &mut &[u8]) -> io::Result<()> {
    // With no flags there is nothing to parse, and making a decoder is costly.
    if let Some(([0x1f, 0x8b, 8, 0, ..], rest)) = input.split_first_chunk::<10>() {
        *input = rest;
        return Ok(());
    }
    let mut decoder = GzDecoder::new(input);
    // It keeps the header's error for the first read.
    if decoder.header().is_some() { Ok(()) } else { decoder.read(&mut [0]).map(drop) }
}
