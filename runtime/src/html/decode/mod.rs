//! Turns source text into the characters that it stands for.

use std::borrow::Cow;
use std::ops::Range;

mod reference;

use reference::reference;

use crate::simd::near::{self, Bytes};

/// Where a piece of text stands, which decides what its `&` and NUL mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum TextKind {
    /// Between ordinary tags.
    Data,
    /// In an HTML element of a browser's tree, where NULs are dropped.
    DataWithoutNuls,
    /// A CDATA section in which NULs are dropped.
    CdataWithoutNuls,
    /// In `title` or `textarea`, or in SVG or MathML.
    Rcdata,
    /// In `script`, `style` and their like, a comment or a name: it has no references.
    Raw,
    /// Raw text, or the value of an attribute in XML, in which references count if they end in `;`.
    RawWithReferences,
    /// Between the tags of XML, where references count if they end in `;`.
    Xml,
    /// In a CDATA section.
    Cdata,
    /// An attribute's value.
    Attribute,
}

impl TextKind {
    #[inline(always)]
    fn needs_semicolons(self) -> bool {
        matches!(self, TextKind::RawWithReferences | TextKind::Xml)
    }

    #[inline]
    pub(crate) fn drops_nuls(self) -> bool {
        matches!(self, TextKind::DataWithoutNuls | TextKind::CdataWithoutNuls)
    }
}

/// The one or two characters that some source text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decoded {
    pub first: char,
    pub second: Option<char>,
    /// Bytes of source.
    pub length: usize,
}

impl Decoded {
    fn one(first: char, length: usize) -> Self {
        Decoded { first, second: None, length }
    }

    #[inline(always)]
    pub fn push_to(self, text: &mut String) {
        text.push(self.first);
        if let Some(second) = self.second {
            text.push(second);
        }
    }

    pub fn chars(self) -> impl Iterator<Item = char> {
        std::iter::once(self.first).chain(self.second)
    }
}

/// Decodes the start of `source`, which is not empty. What follows a reference can change its
/// meaning, so `source` should run on past the range that is wanted.
#[inline(always)]
pub(crate) fn decode_first(source: &str, kind: TextKind) -> Decoded {
    match source.as_bytes() {
        [b'&', ..] => reference(source.as_bytes(), kind).unwrap_or(Decoded::one('&', 1)),
        [b'\r', b'\n', ..] => Decoded::one('\n', 2),
        [b'\r', ..] => Decoded::one('\n', 1),
        [0, ..] if !matches!(kind, TextKind::Data | TextKind::Xml | TextKind::Cdata) => {
            Decoded::one('\u{FFFD}', 1)
        }
        _ => {
            let c = source.chars().next().unwrap_or_default();
            Decoded::one(c, c.len_utf8())
        }
    }
}

/// Decodes a whole piece of text as the HTML tokenizer does.
pub fn decode(source: &str, kind: TextKind) -> Cow<'_, str> {
    decode_if_changed(source, 0..source.len(), kind).map_or(Cow::Borrowed(source), Cow::Owned)
}

/// What [`decode`] gives for a part of `source`, unless that is the part itself. Having what follows
/// the part makes it faster.
#[inline]
pub(crate) fn decode_if_changed(source: &str, part: Range<usize>, kind: TextKind) -> Option<String> {
    let mut text = String::new();
    let copied = push_changed_part(source, part.clone(), kind, &mut text);
    (copied > part.start).then(|| text + &source[copied..part.end])
}

/// Appends what [`decode`] gives for a part of `source`.
pub(crate) fn push_decoded(source: &str, part: Range<usize>, kind: TextKind, text: &mut String) {
    let copied = push_changed_part(source, part.clone(), kind, text);
    text.push_str(&source[copied..part.end]);
}

/// Decodes up to the last place that decoding changes, and gives the offset after it.
#[inline(never)]
fn push_changed_part(source: &str, part: Range<usize>, kind: TextKind, text: &mut String) -> usize {
    // No reference runs past these.
    let is_closed = matches!(source.as_bytes().get(part.end), Some(b'<' | b'"'));
    let (mut copied, readable) = (part.start, if is_closed { source } else { &source[..part.end] });
    let may_change = |bytes: Bytes| bytes.equal(b'&') | bytes.equal(b'\r') | bytes.equal(0);
    for at in near::places::<32>(source.as_bytes(), part.clone(), may_change) {
        let decoded = decode_first(&readable[at..], kind);
        let byte = source.as_bytes()[at];
        let is_dropped = byte == 0 && kind.drops_nuls();
        if is_dropped || decoded.length > 1 || decoded.first != char::from(byte) {
            if text.capacity() == 0 {
                *text = String::with_capacity(part.len());
            }
            text.push_str(&source[copied..at]);
            if !is_dropped {
                decoded.push_to(text);
            }
            copied = at + decoded.length;
        }
    }
    copied
}
