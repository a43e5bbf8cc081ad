//! Backslash escapes in strings, read and written.

use super::skip::Quoted;
use crate::Text;

impl Quoted {
    /// The string's value, where `text` is what it was found in.
    #[inline(always)]
    pub(super) fn decode(self, text: &str) -> Text<'_> {
        let content = &text[self.start..self.end];
        if self.has_escapes { Text::Owned(unescape(content)) } else { Text::Borrowed(content) }
    }

    /// Whether the string's value is `wanted`.
    #[inline(always)]
    pub(super) fn is(self, text: &str, wanted: &str) -> bool {
        if self.has_escapes {
            self.decode(text) == wanted
        } else {
            // Keys are too short to repay a call.
            self.end - self.start == wanted.len()
                && text.as_bytes()[self.start..]
                    .iter()
                    .zip(wanted.bytes())
                    .all(|(&byte, wanted)| byte == wanted)
        }
    }
}

/// An unknown escape, such as `\'`, is the character after the backslash.
fn unescape(mut rest: &str) -> String {
    let mut decoded = String::with_capacity(rest.len());
    while let Some(backslash) = next_backslash(rest) {
        decoded.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        if let Some((character, length)) = unicode_escape(rest.as_bytes()) {
            decoded.push(character);
            rest = &rest[length..];
            continue;
        }
        let mut after = rest[1..].chars();
        decoded.extend(after.next().map(|letter| match letter {
            'b' => '\u{8}',
            'f' => '\u{c}',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            other => other,
        }));
        rest = after.as_str();
    }
    decoded + rest
}

/// Text outside ASCII is often one escape after another, for which a search is slow to start.
fn next_backslash(text: &str) -> Option<usize> {
    if text.starts_with('\\') { Some(0) } else { memchr::memchr(b'\\', text.as_bytes()) }
}

/// The character that one `\uXXXX` or a surrogate pair stands for, and the length of its spelling.
fn unicode_escape(bytes: &[u8]) -> Option<(char, usize)> {
    const LENGTH: usize = r"\uXXXX".len();
    let first = code_unit(bytes)?;
    let units = std::iter::once(first).chain(std::iter::once_with(|| code_unit(&bytes[LENGTH..])).flatten());
    let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, character.len_utf16() * LENGTH))
}

pub(super) fn code_unit(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(br"\u")?.first_chunk::<4>()?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}

/// Writes `value` as a JSON string.
pub(super) fn push_quoted(spelling: &mut String, value: &str) {
    spelling.push('"');
    for character in value.chars() {
        match character {
            '"' | '\\' => spelling.extend(['\\', character]),
            ..' ' => spelling.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ => spelling.push(character),
        }
    }
    spelling.push('"');
}
