//! Tells a page from other things by its first bytes, as servers and names are often wrong about that.

use encoding_rs::{Encoding, UTF_8};
use scrapec_runtime::html::charset;

use super::content_type;

pub(crate) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
pub(crate) const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// As many as the MIME Sniffing standard looks at, near enough, and all that any signature needs.
const SNIFFED_BYTES: usize = 1 << 10;

/// Formats that begin as text does.
const TEXT_SIGNATURES: [(&[u8], &str); 6] = [
    (b"%PDF-", "a PDF"),
    (b"%!PS", "a PostScript file"),
    (b"{\\rtf", "an RTF file"),
    (b"filedesc://", "an ARC archive; convert it to WARC"),
    (b"WARC/0.", WARC),
    (b"WARC/1.", WARC),
];
const WARC: &str = "a WARC archive, which only `run` reads as an input";

pub(crate) enum Content {
    /// Markup, JSON or other text.
    Page,
    Utf16Json,
    /// A file that is compressed with this coding.
    Packed(&'static str),
    /// What it is, with its article.
    Other(String),
}

/// `None` if it takes more bytes to tell. That is never so if they are all there is.
pub(crate) fn content(start: &[u8], is_all: bool, content_type: Option<&str>) -> Option<Content> {
    let start = &start[..start.len().min(SNIFFED_BYTES)];
    let is_enough = is_all || start.len() == SNIFFED_BYTES;
    if let Some(content) = by_signature(start) {
        return Some(content);
    }
    if !is_enough && TEXT_SIGNATURES.iter().any(|(signature, _)| signature.starts_with(start)) {
        return None;
    }
    if let Some((encoding, length)) = Encoding::for_bom(start).filter(|&(encoding, _)| encoding != UTF_8) {
        let text = encoding.decode_without_bom_handling(&start[length..start.len() & !1]).0;
        return match first_byte(text.as_bytes()) {
            Some(b'{' | b'[') => Some(Content::Utf16Json),
            first => (is_enough || first.is_some()).then_some(Content::Page),
        };
    }
    if looks_like_page(start) {
        return Some(Content::Page);
    }
    is_enough.then(|| match content_type.map(content_type::essence) {
        Some(declared) if content_type::is_media(&declared) => Content::Other(format!("`{declared}` data")),
        _ if is_binary(start, content_type) => Content::Other("binary data".to_owned()),
        _ => Content::Page,
    })
}

/// What the bytes are, if they have the signature of a format.
pub(crate) fn by_signature(start: &[u8]) -> Option<Content> {
    let other = |what: &str| Some(Content::Other(what.to_owned()));
    if start.starts_with(GZIP_MAGIC) {
        return Some(Content::Packed("gzip"));
    } else if start.starts_with(ZSTD_MAGIC) {
        return Some(Content::Packed("zstd"));
    } else if let Some((_, what)) = TEXT_SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
    {
        return other(what);
    }
    // Some signatures are two letters, with which a text may begin too.
    if looks_like_page(start) || Encoding::for_bom(start).is_some() || !start.iter().any(is_control) {
        return None;
    }
    let format = infer::get(start)?;
    let (name, family) = (format.extension(), format.mime_type().split('/').next());
    match (family, name) {
        (Some("image"), _) => other(&format!("an image ({name})")),
        (Some("video"), _) => other(&format!("a video ({name})")),
        (Some("audio"), _) => other(&format!("audio ({name})")),
        (_, "zip" | "xz" | "bz2" | "7z" | "rar" | "tar" | "lz" | "lz4" | "Z") => {
            other(&format!("a file that is packed as {name}; unpack it first"))
        }
        // What is left of a damaged one, or a skippable frame, which only its decoder can judge.
        (_, "zst") => Some(Content::Packed("zstd")),
        _ => other(&format!("a binary file ({name})")),
    }
}

/// Whether the ending of a name is that of a PDF, an image, a program or the like.
pub(crate) fn is_named_as_no_page(name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    // Servers run programs under `.dll`.
    content_type::of_name(name).is_none()
        && ending.is_some_and(|ending| infer::is_supported(&ending) && ending != "dll")
}

/// Whether the bytes start as markup or JSON does.
pub(crate) fn looks_like_page(start: &[u8]) -> bool {
    matches!(first_byte(start), Some(b'<' | b'{' | b'['))
}

/// The first that is neither white space nor part of a UTF-8 BOM.
pub(crate) fn first_byte(start: &[u8]) -> Option<u8> {
    let bom = "\u{FEFF}".as_bytes();
    let rest = if bom.starts_with(start) { &[] } else { start.strip_prefix(bom).unwrap_or(start) };
    rest.trim_ascii_start().first().copied()
}

/// A tenth of compressed data is control characters. NUL does not count, as UTF-16 is text.
fn is_binary(start: &[u8], content_type: Option<&str>) -> bool {
    let controls = start.iter().filter(|&byte| *byte != 0 && is_control(byte)).count();
    controls > 3 + start.len() / 32
        && !is_utf8(start)
        && charset::declared(b"", content_type).is_none_or(Encoding::is_ascii_compatible)
}

/// The last character may be cut.
pub(super) fn is_utf8(start: &[u8]) -> bool {
    !str::from_utf8(start).is_err_and(|error| error.error_len().is_some())
}

/// Whether text is unlikely to have the byte. ISO-2022-JP uses ESC.
pub(crate) fn is_control(byte: &u8) -> bool {
    *byte < b' ' && !byte.is_ascii_whitespace() && *byte != 0x1b
}
