//! Turns source text into the characters that it stands for.

use std::borrow::Cow;

use htmlize::{BARE_ENTITY_MAX_LENGTH, ENTITIES, ENTITY_MAX_LENGTH, ENTITY_MIN_LENGTH};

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
    /// Raw text in which references count if they end in `;`.
    RawWithReferences,
    /// In a CDATA section.
    Cdata,
    /// An attribute's value.
    Attribute,
}

impl TextKind {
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

    pub fn chars(self) -> impl Iterator<Item = char> {
        std::iter::once(self.first).chain(self.second)
    }
}

/// Decodes the start of `source`, which is not empty. What follows a reference can change its
/// meaning, so `source` should run on past the range that is wanted.
#[inline]
pub(crate) fn decode_first(source: &str, kind: TextKind) -> Decoded {
    match source.as_bytes() {
        [b'&', ..] => reference(source.as_bytes(), kind).unwrap_or(Decoded::one('&', 1)),
        [b'\r', b'\n', ..] => Decoded::one('\n', 2),
        [b'\r', ..] => Decoded::one('\n', 1),
        [0, ..] if !matches!(kind, TextKind::Data | TextKind::Cdata) => Decoded::one('\u{FFFD}', 1),
        _ => {
            let c = source.chars().next().unwrap_or_default();
            Decoded::one(c, c.len_utf8())
        }
    }
}

/// Decodes a whole piece of text as the HTML tokenizer does.
pub fn decode(source: &str, kind: TextKind) -> Cow<'_, str> {
    let mut text = String::new();
    match push_changed_part(source, kind, &mut text) {
        0 => Cow::Borrowed(source),
        copied => Cow::Owned(text + &source[copied..]),
    }
}

/// Appends what [`decode`] gives.
pub(crate) fn push_decoded(source: &str, kind: TextKind, text: &mut String) {
    let copied = push_changed_part(source, kind, text);
    text.push_str(&source[copied..]);
}

/// Decodes up to the last place that decoding changes, and gives the offset after it.
#[inline]
fn push_changed_part(source: &str, kind: TextKind, text: &mut String) -> usize {
    let mut copied = 0;
    for at in memchr::memchr3_iter(b'&', b'\r', 0, source.as_bytes()) {
        let decoded = decode_first(&source[at..], kind);
        let is_dropped = kind.drops_nuls() && source.as_bytes()[at] == 0;
        if is_dropped || decoded.length > 1 || !source[at..].starts_with(decoded.first) {
            text.reserve(source.len() - copied);
            text.push_str(&source[copied..at]);
            if !is_dropped {
                text.extend(decoded.chars());
            }
            copied = at + decoded.length;
        }
    }
    copied
}

/// The character reference at the start of `source`.
fn reference(source: &[u8], kind: TextKind) -> Option<Decoded> {
    if matches!(kind, TextKind::Raw | TextKind::Cdata | TextKind::CdataWithoutNuls) {
        return None;
    }
    let decoded = match source {
        // The commonest references are spared the table's hashing.
        [_, b'a', b'm', b'p', b';', ..] => Decoded::one('&', 5),
        [_, b'l', b't', b';', ..] => Decoded::one('<', 4),
        [_, b'g', b't', b';', ..] => Decoded::one('>', 4),
        [_, b'q', b'u', b'o', b't', b';', ..] => Decoded::one('"', 6),
        [_, b'n', b'b', b's', b'p', b';', ..] => Decoded::one('\u{A0}', 6),
        [_, b'#', b'x' | b'X', ..] => numeric(source, 3, 16)?,
        [_, b'#', ..] => numeric(source, 2, 10)?,
        _ => named(source, kind)?,
    };
    (kind != TextKind::RawWithReferences || source[decoded.length - 1] == b';').then_some(decoded)
}

fn numeric(source: &[u8], digits_start: usize, radix: u32) -> Option<Decoded> {
    let digits = source[digits_start..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
    let (code, end) = digits.fold((0u32, digits_start), |(code, end), digit| {
        (code.saturating_mul(radix).saturating_add(digit), end + 1)
    });
    if end == digits_start {
        return None;
    }
    let c = match code {
        0 => None,
        0x80..=0x9F => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[code as u8]).0.chars().next(),
        _ => char::from_u32(code),
    };
    Some(Decoded::one(c.unwrap_or('\u{FFFD}'), end + usize::from(source.get(end) == Some(&b';'))))
}

fn named(source: &[u8], kind: TextKind) -> Option<Decoded> {
    let look_up = |length: usize| {
        let mut chars = std::str::from_utf8(ENTITIES.get(&source[..length])?).ok()?.chars();
        Some(Decoded { first: chars.next()?, second: chars.next(), length })
    };
    let end =
        1 + source[1..].iter().take(ENTITY_MAX_LENGTH).take_while(|b| b.is_ascii_alphanumeric()).count();
    let next = source.get(end);
    if next == Some(&b';')
        && let Some(decoded) = look_up(end + 1)
    {
        return Some(decoded);
    }
    match kind {
        // `?a=1&copy=2` in a URL keeps its meaning.
        TextKind::Attribute if next == Some(&b'=') => None,
        TextKind::Attribute => look_up(end),
        TextKind::RawWithReferences => None,
        _ => (ENTITY_MIN_LENGTH..=end.min(BARE_ENTITY_MAX_LENGTH)).rev().find_map(look_up),
    }
}
