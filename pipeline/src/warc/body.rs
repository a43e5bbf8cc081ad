//! Undoes the chunking and compression of a stored response.
//!
//! Some crawlers store the decoded body under the original headers. So a coding that the body plainly
//! does not have is ignored.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use memchr::memchr;

use super::headers::Headers;

/// More than any server applies.
const MAX_CODINGS: usize = 4;

/// The kind of failure, and its reason.
type Refusal = (&'static str, String);

/// Gives the body, and whether it ends too soon.
pub(super) fn decode<'a>(
    http: Headers<'_>,
    payload: &'a [u8],
    max_body: usize,
) -> Result<(Cow<'a, [u8]>, bool), Refusal> {
    let codings: Vec<_> = (http.all("Content-Encoding").chain(http.all("Transfer-Encoding")))
        .flat_map(|list| list.split(|&byte| byte == b','))
        .map(|coding| coding.trim_ascii().to_ascii_lowercase())
        .filter(|coding| !matches!(&coding[..], b"" | b"identity"))
        .take(MAX_CODINGS)
        .collect();
    let mut is_cut =
        codings.is_empty() && http.content_length().is_some_and(|length| length > payload.len() as u64);
    let mut body = Cow::Borrowed(payload);
    for coding in codings.iter().rev() {
        let decoded =
            if coding == b"chunked" { join_chunks(&body) } else { decompress(coding, &body, max_body)? };
        if let Some((bytes, is_whole)) = decoded {
            (body, is_cut) = (Cow::Owned(bytes), is_cut || !is_whole);
        }
    }
    if body.len() > max_body { Err(too_large(max_body)) } else { Ok((body, is_cut)) }
}

pub(super) fn too_large(max_body: usize) -> Refusal {
    ("too large", format!("the body is over the limit of {max_body} bytes, which --max-body sets"))
}

/// Gives the data and whether its last chunk came, or `None` if it is not chunked.
fn join_chunks(mut rest: &[u8]) -> Option<(Vec<u8>, bool)> {
    chunk_size(rest)?;
    let mut body = Vec::with_capacity(rest.len());
    while let Some((size, data)) = chunk_size(rest) {
        if size == 0 {
            return Some((body, true));
        }
        let (chunk, after) = data.split_at(size.min(data.len()));
        body.extend_from_slice(chunk);
        rest = after.trim_ascii_start();
    }
    Some((body, false))
}

fn chunk_size(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (line, data) = bytes.split_at(memchr(b'\n', bytes)? + 1);
    let digits = line.split(|&byte| byte == b';').next()?.trim_ascii();
    Some((usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?, data))
}

/// Gives the data and whether it is whole, or `None` if it is not compressed.
fn decompress(coding: &[u8], input: &[u8], max_body: usize) -> Result<Option<(Vec<u8>, bool)>, Refusal> {
    let (mut body, mut rest) = (Vec::new(), input);
    let mut read = |reader: &mut dyn Read| {
        reader.take((max_body + 1 - body.len()) as u64).read_to_end(&mut body).map(|_| body.len())
    };
    let outcome = match coding {
        b"gzip" | b"x-gzip" => loop {
            // As in browsers, what follows the last member is ignored.
            match read(&mut GzDecoder::new(&mut rest)) {
                Ok(length) if length <= max_body && rest.starts_with(b"\x1f\x8b") => {}
                outcome => break outcome,
            }
        },
        // Servers send `deflate` with and without its zlib header.
        b"deflate" if has_zlib_header(input) => read(&mut ZlibDecoder::new(input)),
        b"deflate" => read(&mut DeflateDecoder::new(input)),
        b"zstd" => zstd::Decoder::with_buffer(input).and_then(|mut decoder| read(&mut decoder)),
        b"br" => read(&mut brotli_decompressor::Decompressor::new(EndIsError(input), 1 << 12)),
        _ => Err(io::Error::other("that coding is unknown")),
    };
    match outcome {
        Ok(length) if length > max_body => Err(too_large(max_body)),
        Ok(_) => Ok(Some((body, true))),
        Err(_) if is_text(input) => Ok(None),
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(Some((body, false))),
        Err(error) => {
            Err(("undecodable body", format!("cannot decode the {} body: {error}", coding.escape_ascii())))
        }
    }
}

/// The brotli decoder would call a stream that is cut off invalid.
struct EndIsError<'a>(&'a [u8]);

impl Read for EndIsError<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(ErrorKind::UnexpectedEof.into()) } else { self.0.read(buffer) }
    }
}

fn has_zlib_header(input: &[u8]) -> bool {
    input
        .first_chunk()
        .is_some_and(|&[method, flags]| method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0)
}

/// Compressed data has control characters all over.
fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().take(512).all(|&byte| byte >= b' ' || byte.is_ascii_whitespace() || byte == 0x1b)
}
