//! Turns bytes, and what is known of them, into documents.
//!
//! Files, pipes, URLs, crawled pages, followed links, jobs' sources and WARC records all come this way, so
//! the same bytes give the same result. The steps are: undo the [`Codings`] that headers name; [`open`],
//! which unpacks a compressed file and refuses what is no page; and split JSON Lines into its documents.
//! The runtime then finds the charset, and tells HTML from XML.

mod coding;
pub(crate) mod content_type;
mod gzip;
mod json_lines;
mod peek_reader;
mod refusal;
pub(crate) mod sniff;

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use coding::MAX_LAYERS;
pub(crate) use coding::{Codings, Stream};
pub(crate) use gzip::GzipMember;
pub(crate) use json_lines::Documents;
pub(crate) use peek_reader::PeekReader;
pub(crate) use refusal::{CUT_OFF, NO_PAGE, NOT_JSON, Refusal, TOO_LARGE, UNREADABLE};
use sniff::Content;

/// A smaller document is read whole, so that its result rests on no assumption about what follows.
pub(crate) const MIN_STREAMED_BYTES: u64 = 16 << 20;

pub(crate) struct Opened<'a> {
    pub(crate) page: Stream<'a>,
    /// If so, the source's size says nothing about the page's.
    pub(crate) is_unpacked: bool,
}

/// The page in `source`, unpacked if that is a gzip or zstd file. It reads no more than it takes to tell.
pub(crate) fn open<'a>(mut source: Stream<'a>, content_type: Option<&str>) -> Result<Opened<'a>, Refusal> {
    for layers in 0..=MAX_LAYERS {
        let opened = |page| Ok(Opened { page, is_unpacked: layers > 0 });
        let mut reader = PeekReader::new(source, 0);
        source = match reader.peek(|start, is_all| sniff::content(start, is_all, content_type))? {
            Some(Content::Packed(coding)) => coding::undo(coding, Box::new(reader))?,
            Some(Content::Other(what)) => return Err(Refusal::no_page(&what)),
            // Lines are split as bytes. The BOM stays, so that it still beats any declared charset.
            Some(Content::Utf16Json) => {
                let text = encoding_rs_io::DecodeReaderBytes::new(reader);
                return opened(Box::new("\u{FEFF}".as_bytes().chain(text)));
            }
            Some(Content::Page) | None => return opened(Box::new(reader)),
        };
    }
    Err(Refusal::no_page("a file that is compressed again and again"))
}

/// A body that is in memory.
pub(crate) struct Whole<'a> {
    pub(crate) bytes: Cow<'a, [u8]>,
    /// Set if the compressed data breaks off, so that the bytes are only the body's start.
    pub(crate) cut_off: Option<Refusal>,
}

impl<'a> Whole<'a> {
    pub(crate) fn complete(self) -> Result<Cow<'a, [u8]>, Refusal> {
        self.cut_off.map_or(Ok(self.bytes), Err)
    }
}

/// Refuses an answer with status 206, unless its `Content-Range` covers the whole body.
pub(crate) fn require_whole_range(content_range: Option<&[u8]>) -> Result<(), Refusal> {
    let range = String::from_utf8_lossy(content_range.unwrap_or_default());
    let numbers = range.split([' ', '=', '-', '/']).filter_map(|number| number.parse::<u64>().ok());
    match Vec::from_iter(numbers)[..] {
        [0, last, length] if length.checked_sub(1) == Some(last) => Ok(()),
        _ => Err(Refusal::new("HTTP 206", "the server answered 206, with only a part of the page")),
    }
}

/// As [`open`], after undoing `codings`, for a body that is in memory. An ordinary page is not copied.
pub(crate) fn page<'a>(
    body: Cow<'a, [u8]>,
    codings: &Codings,
    content_type: Option<&str>,
    max_body: usize,
) -> Result<Whole<'a>, Refusal> {
    if codings.is_empty() && matches!(sniff::content(&body, true, content_type), Some(Content::Page)) {
        return within(Whole { bytes: body, cut_off: None }, max_body);
    }
    match codings.undo(Box::new(&*body)).and_then(|body| open(body, content_type)) {
        Err(refusal) if refusal.kind == CUT_OFF => {
            Ok(Whole { bytes: Cow::default(), cut_off: Some(refusal) })
        }
        opened => read_whole(opened?.page, max_body),
    }
}

/// Whether the start of a body is enough to know that it is a page. The error says what else it is.
pub(crate) fn probe(start: &[u8], codings: &Codings, content_type: Option<&str>) -> Result<bool, Refusal> {
    let start = codings.undo(Box::new(start.chain(NotYet)));
    match start.and_then(|start| open(start, content_type)) {
        Err(refusal) if refusal.kind == NO_PAGE => Err(refusal),
        outcome => Ok(outcome.is_ok()),
    }
}

/// Stands for bytes that have not arrived.
struct NotYet;

impl Read for NotYet {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(ErrorKind::WouldBlock.into())
    }
}

pub(crate) fn read_whole<'a>(source: Stream<'_>, max_body: usize) -> Result<Whole<'a>, Refusal> {
    within(read_start(source, max_body.saturating_add(1))?, max_body)
}

pub(crate) fn read_start<'a>(source: Stream<'_>, length: usize) -> Result<Whole<'a>, Refusal> {
    let mut bytes = Vec::new();
    match source.take(length as u64).read_to_end(&mut bytes).err().map(Refusal::from) {
        Some(refusal) if refusal.kind != CUT_OFF => Err(refusal),
        cut_off => Ok(Whole { bytes: bytes.into(), cut_off }),
    }
}

fn within(whole: Whole<'_>, max_body: usize) -> Result<Whole<'_>, Refusal> {
    if whole.bytes.len() > max_body { Err(Refusal::too_large(max_body)) } else { Ok(whole) }
}
