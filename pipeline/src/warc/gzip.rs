//! Decompresses one gzip member from input that comes in pieces.
//!
//! The inflater could check the member itself, but its CRC takes a fourteenth of its time, and
//! `crc32fast` uses wider instructions.

use std::io::{self, ErrorKind, Read};
use std::mem;

use crc32fast::Hasher;
use flate2::bufread::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};

#[derive(PartialEq)]
enum Part {
    Header,
    Data,
    Trailer,
}

pub(super) struct GzipMember {
    next: Part,
    inflater: Decompress,
    crc: Hasher,
}

impl GzipMember {
    pub(super) fn new() -> Self {
        GzipMember { next: Part::Header, inflater: Decompress::new(false), crc: Hasher::new() }
    }

    pub(super) fn restart(&mut self) {
        self.next = Part::Header;
        self.inflater.reset(false);
        self.crc.reset();
    }

    /// As [`Decoder::run`](super::codec::Decoder::run). It uses a header or a trailer only once that is whole.
    pub(super) fn run(&mut self, input: &[u8], out: &mut Vec<u8>) -> io::Result<(usize, bool)> {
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

fn skip_header(input: &mut &[u8]) -> io::Result<()> {
    // With no flags there is nothing to parse, and making a decoder is dear.
    if let Some(([0x1f, 0x8b, 8, 0, ..], rest)) = input.split_first_chunk::<10>() {
        *input = rest;
        return Ok(());
    }
    let mut decoder = GzDecoder::new(input);
    // It keeps the header's error for the first read.
    if decoder.header().is_some() { Ok(()) } else { decoder.read(&mut [0]).map(drop) }
}
