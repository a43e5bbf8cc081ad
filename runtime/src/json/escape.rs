//! Backslash escapes in strings, read and written.

use super::skip::Quoted;
use crate::Text;

impl Quoted {
    /// The string's value, where `text` is what it was found in.
    #[inline(always)]
    pub fn decode(self, text: &str) -> Text<'_> {
        let content = &text[self.start..self.end];
        if self.has_escapes { Text::Owned(unescape(content)) } else { Text::Borrowed(content) }
    }

    /// Whether it is a key without double quotes.
    #[inline(always)]
    pub(super) fn is_bare(self, bytes: &[u8]) -> bool {
        bytes[self.end] != b'"'
    }

    /// A key as it is written, with any quotes.
    pub(super) fn spelling(self, text: &str) -> &str {
        let quotes = usize::from(matches!(text.as_bytes()[self.end], b'"' | b'\''));
        &text[self.start - quotes..self.end + quotes]
    }

    /// Whether the string's value is `wanted`.
    #[inline(always)]
    pub fn is(self, text: &str, wanted: &str) -> bool {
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

/// Undoes JavaScript's escapes. An unknown one, such as `\'`, is the character after the backslash.
fn unescape(mut rest: &str) -> String {
    let mut decoded = String::with_capacity(rest.len());
    while let Some(backslash) = next_backslash(rest) {
        decoded.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (character, length) = match (unicode_escape(rest.as_bytes()), rest.as_bytes()) {
            (Some((character, length)), _) => (Some(character), length),
            (_, [_, same @ (b'"' | b'/' | b'\\'), ..]) => (Some(char::from(*same)), 2),
            (_, [_, b'n', ..]) => (Some('\n'), 2),
            _ => rare_escape(&rest[1..]),
        };
        decoded.extend(character);
        rest = &rest[length..];
    }
    decoded + rest
}

/// What a backslash and the text `after` it stand for, and the length of the whole escape.
fn rare_escape(after: &str) -> (Option<char>, usize) {
    let digits = |from: usize, most: usize, radix: u32| {
        let count = after[from..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        (u32::from_str_radix(&after[from..from + count], radix).ok().and_then(char::from_u32), from + count)
    };
    let (character, length) = match after.as_bytes() {
        [b'b', ..] => (Some('\u{8}'), 1),
        [b'f', ..] => (Some('\u{c}'), 1),
        [b'r', ..] => (Some('\r'), 1),
        [b't', ..] => (Some('\t'), 1),
        [b'v', ..] => (Some('\u{b}'), 1),
        [b'0'..=b'3', ..] => digits(0, 3, 8),
        [b'4'..=b'7', ..] => digits(0, 2, 8),
        [b'x', ..] if digits(1, 2, 16).1 == 3 => digits(1, 2, 16),
        [b'u', b'{', ..] => match digits(2, 8, 16) {
            (Some(character), end) if after[end..].starts_with('}') => (Some(character), end + 1),
            _ => (Some('u'), 1),
        },
        // An escaped line break continues the string on the next line.
        [b'\r', b'\n', ..] => (None, 2),
        [b'\r' | b'\n', ..] => (None, 1),
        _ => (after.chars().next(), after.chars().next().map_or(0, char::len_utf8)),
    };
    (character, 1 + length)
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
pub(crate) fn push_quoted(spelling: &mut String, value: &str) {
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
