//! Undoes HTTP's content codings.
//!
//! Some servers name a coding that they did not apply, and some crawlers store the decoded body under the
//! original headers. So a coding that the body plainly does not have is ignored.

use std::io::{self, ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, ZlibDecoder};

use super::gzip::GzipReader;
use super::peek_reader::PeekReader;
use super::refusal::{CUT_OFF, Refusal, UNDECODABLE};
use super::sniff::{is_control, is_utf8};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// More than any server applies. Without a limit, a file that unpacks to itself would never end.
pub(super) const MAX_LAYERS: usize = 4;

/// Compressed data of this length does not pass for text.
const TEXT_PROBE_BYTES: usize = 256;

/// What was done to a body, in order, apart from chunking.
#[derive(Clone, Debug, Default)]
pub(crate) struct Codings(Vec<String>);

impl Codings {
    /// From the values of `Content-Encoding`, and then those of `Transfer-Encoding`.
    pub(crate) fn parse<'h>(lists: impl Iterator<Item = &'h [u8]>) -> Codings {
        let is_coding = |name: &String| !matches!(name.as_str(), "" | "identity" | "chunked");
        Codings(lists.flat_map(Codings::names).filter(is_coding).take(MAX_LAYERS).collect())
    }

    /// The names in a header's value, in lower case.
    pub(crate) fn names(list: &[u8]) -> impl Iterator<Item = String> {
        list.split(|&byte| byte == b',')
            .map(|name| name.trim_ascii().to_ascii_lowercase().escape_ascii().to_string())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// It reads the start of the body.
    pub(crate) fn undo<'a>(&self, body: Stream<'a>) -> Result<Stream<'a>, Refusal> {
        self.0.iter().rev().try_fold(body, |body, coding| undo(coding, body))
    }
}

pub(super) fn undo<'a>(coding: &str, body: Stream<'a>) -> Result<Stream<'a>, Refusal> {
    // The source's own errors become refusals first, so that they are not blamed on the decoder.
    let source: Stream<'a> = Box::new(Refusing { reader: body, refuse: Refusal::from });
    let mut body = PeekReader::new(source, 0);
    let is_text = body.peek(|start, is_all| {
        let start = &start[..start.len().min(TEXT_PROBE_BYTES)];
        (is_all || start.len() == TEXT_PROBE_BYTES || start.iter().any(is_control)).then(|| is_text(start))
    })?;
    // A few bytes of deflate or brotli can pass for text.
    if is_text == Some(true) && !decodes(coding, body.buffer()) {
        return Ok(Box::new(body));
    }
    body.fill_to(2);
    let decoder = decoder(coding, body).map_err(|error| explain(error, coding))?;
    let coding = coding.to_owned();
    Ok(Box::new(Refusing { reader: decoder, refuse: move |error| explain(error, &coding) }))
}

fn is_text(start: &[u8]) -> bool {
    let is_mostly_ascii = start.iter().filter(|byte| !byte.is_ascii()).count() <= start.len() / 8;
    !start.iter().any(is_control) && (is_mostly_ascii || is_utf8(start))
}

fn decodes(coding: &str, body: &[u8]) -> bool {
    let mut reader = PeekReader::new(Box::new(body) as Stream<'_>, 0);
    (1..TEXT_PROBE_BYTES).contains(&body.len())
        && reader.fill()
        && decoder(coding, reader).and_then(|mut decoder| io::copy(&mut decoder, &mut io::sink())).is_ok()
}

/// The reader must hold the first two bytes.
fn decoder<'a>(coding: &str, body: PeekReader<Stream<'a>>) -> io::Result<Stream<'a>> {
    Ok(match coding {
        "gzip" | "x-gzip" => Box::new(GzipReader::new(body)),
        // Servers send `deflate` with and without its zlib header.
        "deflate" if has_zlib_header(body.buffer()) => Box::new(ZlibDecoder::new(body)),
        "deflate" => Box::new(DeflateDecoder::new(body)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(body)?),
        "br" => Box::new(brotli_decompressor::Decompressor::new(EndIsError(body), 16 << 10)),
        // Browsers ignore one that they do not know, such as `utf-8` or `none`.
        _ => Box::new(body),
    })
}

fn has_zlib_header(body: &[u8]) -> bool {
    body.first_chunk()
        .is_some_and(|&[method, flags]| method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0)
}

/// Turns a reader's errors into refusals.
struct Refusing<'a, F> {
    reader: Stream<'a>,
    refuse: F,
}

impl<F: Fn(io::Error) -> Refusal> Read for Refusing<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            _ => (self.refuse)(error).into(),
        })
    }
}

fn explain(error: io::Error, coding: &str) -> Refusal {
    error.downcast().unwrap_or_else(|error| {
        let refusal = match error.kind() {
            ErrorKind::UnexpectedEof => Refusal::new(CUT_OFF, format!("the {coding} data is cut off")),
            _ => Refusal::new(UNDECODABLE, format!("cannot decode the {coding} body: {error}")),
        };
        refusal.caused_by(error)
    })
}

/// The brotli decoder would call a stream that is cut off invalid.
struct EndIsError<R>(R);

impl<R: Read> Read for EndIsError<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            count => Ok(count),
        }
    }
}
