//! A page's charset, found as the HTML standard says.

mod declaration;
mod decoder;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub(crate) use decoder::Decoder;
use encoding_rs::{CoderResult, Encoding, UTF_8};

/// The standard stops at 1,024 bytes, but real pages declare late.
const PRESCAN_BYTES: usize = 64 * 1024;
/// Guessing is slow, and has long since settled after this much text that is not UTF-8.
const GUESS_BYTES: usize = 1024 * 1024;

/// The charset that a document's BOM, `Content-Type` header, `<meta>` or XML declaration names,
/// in that order.
pub fn declared(bytes: &[u8], content_type: Option<&str>) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| declaration::in_content_type(content_type?.as_bytes()))
        .or_else(|| declaration::in_document(&bytes[..bytes.len().min(PRESCAN_BYTES)]))
}

/// Decodes a document. An undeclared one is UTF-8 if it is valid as such; else the charset is guessed.
pub fn decode<'a>(bytes: &'a [u8], content_type: Option<&str>) -> Cow<'a, str> {
    let encoding = match declared(bytes, content_type) {
        Some(encoding) if encoding != UTF_8 => encoding,
        declared => match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => return Cow::Borrowed(text),
            Err(error) => declared.unwrap_or_else(|| guess(bytes, error.valid_up_to())),
        },
    };
    if encoding.is_ascii_compatible() && bytes.is_ascii() {
        return encoding.decode_without_bom_handling(bytes).0;
    }
    Cow::Owned(transcode(bytes, encoding))
}

fn guess(bytes: &[u8], first_invalid: usize) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(first_invalid + GUESS_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end: a download cut off inside a character keeps its charset.
    detector.feed(sample, false);
    let cut_off_utf8 = bytes.len() - first_invalid < 4 && !bytes[..first_invalid].is_ascii();
    detector.guess(None, if cut_off_utf8 { Utf8Detection::Allow } else { Utf8Detection::Deny })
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
