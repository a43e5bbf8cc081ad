//! Undoes the backslash escapes of a string literal.

use std::borrow::Cow;

use crate::Text;

/// Replaces `\\ \' \" \/ \a \b \f \n \r \t \v`, `\xHH`, octal escapes and escaped line feeds. Any
/// other backslash stays.
pub fn unescape(text: Text<'_>) -> Text<'_> {
    if !text.contains('\\') {
        return text;
    }
    let mut result = String::with_capacity(text.len());
    let mut rest = &*text;
    while let Some((before, after)) = rest.split_once('\\') {
        let (c, length) = escape(after).unwrap_or((Some('\\'), 0));
        result.push_str(before);
        result.extend(c);
        rest = &after[length..];
    }
    result.push_str(rest);
    Cow::Owned(result)
}

/// What the text after a backslash stands for, and how long it is.
fn escape(after: &str) -> Option<(Option<char>, usize)> {
    let c = match after.as_bytes() {
        [b'\n', ..] => return Some((None, 1)),
        [b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
            return Some((Some(u8::from_str_radix(&after[1..3], 16).ok()?.into()), 3));
        }
        [b'0'..=b'7', ..] => {
            let length = after.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            let code = u16::from_str_radix(&after[..length], 8).ok()?;
            return Some((Some(char::from(code as u8)), length));
        }
        [same @ (b'\\' | b'\'' | b'"' | b'/'), ..] => char::from(*same),
        [b'a', ..] => '\x07',
        [b'b', ..] => '\x08',
        [b'f', ..] => '\x0C',
        [b'n', ..] => '\n',
        [b'r', ..] => '\r',
        [b't', ..] => '\t',
        [b'v', ..] => '\x0B',
        _ => return None,
    };
    Some((Some(c), 1))
}
