//! A page's charset, found as the HTML standard says.

mod declaration;
mod decoder;
mod undeclared;

use std::borrow::Cow;

use declaration::Quoted;
pub(crate) use decoder::Decoder;
use encoding_rs::{CoderResult, Encoding, UTF_8};
use undeclared::{Tally, guess};

use crate::Format;

/// The standard stops at 1,024 bytes, but real pages declare late.
const PRESCAN_BYTES: usize = 64 * 1024;

/// What is said about a document from outside.
#[derive(Clone, Copy)]
pub(crate) struct Hints {
    charset: Option<&'static Encoding>,
    format: Option<Format>,
}

impl Hints {
    /// The `charset` that a pattern gives takes the place of the header's.
    pub fn new(content_type: Option<&str>, charset: Option<&str>) -> Hints {
        let charset = match charset {
            Some(label) => Encoding::for_label(label.as_bytes()),
            None => content_type.and_then(|value| declaration::in_content_type(value.as_bytes())),
        };
        Hints { charset, format: Format::named_by(content_type) }
    }

    fn declared(self, bytes: &[u8]) -> Option<&'static Encoding> {
        let in_document = || self.in_document(bytes, Quoted::IsSkipped);
        Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(self.charset).or_else(in_document)
    }

    /// The charset of a document that begins with `start`, declares none and is not UTF-8. A `<meta>` that a
    /// script may write is a better clue than any guess from the `sample`.
    fn inferred(self, start: &[u8], sample: &[u8]) -> &'static Encoding {
        let quoted = self.in_document(start, Quoted::Counts);
        quoted.filter(|&quoted| quoted != UTF_8).unwrap_or_else(|| guess(sample))
    }

    fn in_document(self, bytes: &[u8], quoted: Quoted) -> Option<&'static Encoding> {
        declaration::in_document(&bytes[..bytes.len().min(PRESCAN_BYTES)], self.format, quoted)
    }
}

/// The charset that a document's BOM, `Content-Type` header, `<meta>` or XML declaration names,
/// in that order. Failing those, that of a `<meta>` inside a script.
pub fn declared(bytes: &[u8], content_type: Option<&str>) -> Option<&'static Encoding> {
    let hints = Hints::new(content_type, None);
    hints.declared(bytes).or_else(|| hints.in_document(bytes, Quoted::Counts))
}

/// Decodes a document. An undeclared one is UTF-8 if it has no more malformed sequences than well-formed
/// ones of several bytes; else the charset is guessed.
pub fn decode<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    read(bytes, Hints::new(content_type, None)).0
}

/// As [`decode`], with the charset.
pub(crate) fn read(bytes: &[u8], hints: Hints) -> (Cow<'_, str>, &'static Encoding) {
    let encoding = match hints.declared(bytes) {
        Some(encoding) if encoding != UTF_8 => encoding,
        declared => match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => return (Cow::Borrowed(text), UTF_8),
            Err(_) => declared.unwrap_or_else(|| {
                if Tally::of(bytes).is_utf8() { UTF_8 } else { hints.inferred(bytes, bytes) }
            }),
        },
    };
    if encoding.is_ascii_compatible() && bytes.is_ascii() {
        return (encoding.decode_without_bom_handling(bytes).0, encoding);
    }
    (Cow::Owned(transcode(bytes, encoding)), encoding)
}

/// Grows the text as needed, where `Encoding::decode` would set aside three times the page.
fn transcode(mut bytes: &[u8], encoding: &'static Encoding) -> String {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::new();
    loop {
        text.reserve_exact(bytes.len() + (bytes.len() + text.len()) / 16 + 16);
        let (result, read, _) = decoder.decode_to_string(bytes, &mut text, true);
        if result == CoderResult::InputEmpty {
            return text;
        }
        bytes = &bytes[read..];
    }
}
