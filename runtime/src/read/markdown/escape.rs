//! Spells text so that it is read as text. What cannot be mistaken, such as `2 * 3` or `snake_case`, is left alone.

use std::cell::OnceCell;
use std::ops::Range;

use super::emphasis::Side;
use crate::value::filter::all_bytes;

/// Escapes parts of the text of one block.
pub(super) struct Escaper<'t> {
    text: &'t str,
    has_link_syntax: OnceCell<bool>,
    has_two_tildes: OnceCell<bool>,
    has_at_sign: OnceCell<bool>,
}

static MAY_BE_SYNTAX: [bool; 256] = {
    let (mut table, mut bytes) = ([false; 256], b"\\`*_[]<&~".as_slice());
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
};

impl<'t> Escaper<'t> {
    pub fn new(text: &'t str) -> Self {
        let (has_link_syntax, has_two_tildes, has_at_sign) = Default::default();
        Escaper { text, has_link_syntax, has_two_tildes, has_at_sign }
    }

    /// Appends a part of the text, which may have a mark on either side.
    #[inline]
    pub fn push(&self, part: Range<usize>, is_in_link: bool, markdown: &mut String) {
        let mut copied = part.start;
        for (at, &byte) in (part.start..).zip(&self.text.as_bytes()[part.clone()]) {
            if MAY_BE_SYNTAX[usize::from(byte)] && self.is_syntax(at, &part, is_in_link) {
                markdown.extend([&self.text[copied..at], "\\"]);
                copied = at;
            }
        }
        markdown.push_str(&self.text[copied..part.end]);
    }

    #[inline(never)]
    fn is_syntax(&self, at: usize, part: &Range<usize>, is_in_link: bool) -> bool {
        let (text, rest) = (self.text, &self.text[at + 1..]);
        let sides = [text[part.start..at].chars().next_back(), text[at + 1..part.end].chars().next()];
        let is_between = |test: fn(char) -> bool| sides.into_iter().all(|side| side.is_some_and(test));
        match text.as_bytes()[at] {
            b'\\' => sides[1].is_none_or(|next| next.is_ascii_punctuation() || next == '\n'),
            b'*' => !is_between(|c| c == ' '),
            b'_' => !is_between(|c| c == ' ') && !is_between(|c| Side::of(c) == Side::Word),
            // The output defines no reference, so only these make a link of brackets.
            b'[' | b']' => {
                is_in_link || *self.has_link_syntax.get_or_init(|| text.contains("](") || text.contains("]:"))
            }
            b'<' => {
                rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
                    || !rest.starts_with(' ') && *self.has_at_sign.get_or_init(|| text.contains('@'))
            }
            b'&' => ends_reference(rest),
            b'~' => *self.has_two_tildes.get_or_init(|| text.matches('~').nth(1).is_some()),
            _ => true,
        }
    }
}

/// Whether `rest` would make a character reference of an `&` before it.
fn ends_reference(rest: &str) -> bool {
    let name = rest.strip_prefix('#').unwrap_or(rest);
    let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    after.len() < name.len() && after.starts_with(';')
}

/// Where a line of a paragraph has what would start another block, or underline the line above.
pub(super) fn block_marker(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let ends_word = |at: usize| matches!(bytes.get(at), None | Some(b' '));
    let is_marker = match bytes.first()? {
        b'>' => true,
        b'#' => ends_word(line.len() - line.trim_start_matches('#').len()),
        b'+' => ends_word(1),
        b'=' => bytes.iter().all(|&byte| byte == b'='),
        b'-' if ends_word(1) => true,
        b'-' | b':' | b'|' => line.contains('-') && bytes.iter().all(|byte| b"-:| ".contains(byte)),
        b'[' => ["[ ] ", "[x] ", "[X] "].iter().any(|checkbox| line.starts_with(checkbox)),
        b'0'..=b'9' => {
            let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
            return (matches!(bytes.get(digits), Some(b'.' | b')')) && ends_word(digits + 1))
                .then_some(digits);
        }
        _ => false,
    };
    is_marker.then_some(0)
}

/// Where a heading ends in `#` that would be dropped.
pub(super) fn closing_hashes(heading: &str) -> Option<usize> {
    let rest = heading.trim_end_matches('#');
    (rest.is_empty() || rest.ends_with(' ')).then_some(rest.len())
}

/// At least so many backquotes, and more than `code` has in a row.
pub(super) fn fence(code: &str, least: usize) -> String {
    let longest = if code.contains('`') { code.split(|c| c != '`').map(str::len).max() } else { None };
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

pub(super) fn push_code(code: &str, markdown: &mut String) {
    let (fence, padding) =
        (fence(code, 1), if code.starts_with('`') || code.ends_with('`') { " " } else { "" });
    markdown.extend([&fence, padding, code, padding, &fence]);
}

/// Appends `](url)`.
pub(super) fn push_destination(url: &str, markdown: &mut String) {
    let is_plain = |byte: u8| {
        (byte > b' ')
            & (byte != 0x7F)
            & (byte | 1 != b')')
            & (byte != b'<')
            & (byte != b'\\')
            & (byte != b';')
    };
    if all_bytes(url, is_plain) {
        return markdown.extend(["](", url, ")"]);
    }
    let mut parentheses = url.matches(['(', ')']).zip(["(", ")"].into_iter().cycle());
    let are_paired =
        parentheses.all(|(found, due)| found == due) && url.matches(['(', ')']).count().is_multiple_of(2);
    let is_bare = are_paired && !url.contains(|c: char| c == ' ' || c == '<' || c.is_ascii_control());
    markdown.push_str(if is_bare { "](" } else { "](<" });
    for (at, c) in url.char_indices() {
        if c == '\\' || !is_bare && matches!(c, '<' | '>') || c == '&' && ends_reference(&url[at + 1..]) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown.push_str(if is_bare { ")" } else { ">)" });
}
