//! Takes the line breaks out of text.

use super::values::trimmed;
use crate::Text;

/// Trims, and drops line breaks, but for one space where they alone part two words.
pub(super) fn tidy(text: Text<'_>) -> Text<'_> {
    let text = trimmed(text);
    if memchr::memchr2(b'\r', b'\n', text.as_bytes()).is_none() {
        return text;
    }
    let mut tidied = String::with_capacity(text.len());
    for line in text.split(['\r', '\n']) {
        if tidied.ends_with(|c: char| !c.is_whitespace()) && line.starts_with(|c: char| !c.is_whitespace()) {
            tidied.push(' ');
        }
        tidied.push_str(line);
    }
    tidied.into()
}
