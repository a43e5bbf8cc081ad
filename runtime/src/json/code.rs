//! Passes over the JavaScript that stands before, or in place of, a literal.

use super::token::{after_trivia, name_end, string};

/// What servers put before JSON so that it cannot run as a script. White space may part the tokens.
const GUARDS: [&[&str]; 4] =
    [&[")]}'", ","], &[")]}'"], &["for", "(", ";", ";", ")", ";"], &["while", "(", "1", ")", ";"]];

/// The offset at which a value must start: after white space, comments, a guard such as `for (;;);`
/// and the `callback(` of JSONP.
#[inline]
pub fn opening(text: &str) -> usize {
    if text.starts_with(['{', '[']) { 0 } else { after_prefixes(text.as_bytes()) }
}

/// Whether the first thing inside the brackets that start `text` is JavaScript's: a key without quotes,
/// or a single quote. `None` if the text ends before it.
pub(crate) fn starts_as_script(text: &str) -> Option<bool> {
    let is_start = |c: char| matches!(c, '{' | '[' | ..=' ');
    let (brackets, rest) = text.split_at(text.find(|c| !is_start(c))?);
    Some(rest.starts_with('\'') || (brackets.trim_end().ends_with('{') && !rest.starts_with(['"', '}'])))
}

fn after_prefixes(bytes: &[u8]) -> usize {
    let after_token = |at: usize, token: &&str| {
        bytes[at..].starts_with(token.as_bytes()).then(|| after_trivia(bytes, at + token.len()))
    };
    let mut start = after_trivia(bytes, 0);
    while let Some(end) = GUARDS.iter().find_map(|guard| guard.iter().try_fold(start, after_token)) {
        start = end;
    }
    let name = name_end(bytes, start, b".");
    if name == start || matches!(bytes[start], b'0'..=b'9' | b'.') {
        return start;
    }
    // With a space before it, `(404)` is more likely prose than a call.
    after_token(after_trivia(bytes, name), &"(")
        .filter(|&value| bytes[name] == b'(' || matches!(bytes.get(value), Some(b'{' | b'[')))
        .unwrap_or(start)
}

/// The next comma or closing bracket outside the code's own brackets, strings, regular expressions
/// and comments, or else the end of the text. Brackets of both shapes count alike, as in a skip.
#[cold]
pub(super) fn code_end(bytes: &[u8], mut at: usize, mut follows_operand: bool) -> usize {
    let (mut brackets, mut parentheses) = (0usize, 0usize);
    loop {
        at = after_trivia(bytes, at);
        let Some(&byte) = bytes.get(at) else { return at };
        let mut end = at + 1;
        match byte {
            b',' if brackets == 0 && parentheses == 0 => return at,
            b'}' | b']' if brackets == 0 => return at,
            b'}' | b']' => brackets -= 1,
            b'{' | b'[' => brackets += 1,
            b'(' => parentheses += 1,
            b')' => parentheses = parentheses.saturating_sub(1),
            b'"' | b'\'' | b'`' => end = bytes.len().min(string(bytes, at, |_| true).end + 1),
            b'/' if !follows_operand => end = regex_end(bytes, at, true),
            _ => end = end.max(name_end(bytes, at, b"")),
        }
        // A `/` after `<` closes a tag.
        follows_operand =
            (end > at + 1 || !b"(,=:[!&|?{;+-*%>".contains(&byte)) && &bytes[at..end] != b"return";
        at = end;
    }
}

/// The end of the regular expression at `slash`, whose quotes start no strings. It also ends with its line
/// and, if the slash `may_be_stray`, at a comma or closing bracket outside its own brackets.
pub(super) fn regex_end(bytes: &[u8], slash: usize, may_be_stray: bool) -> usize {
    let (mut in_class, mut depth, mut rest) = (false, 0usize, bytes.iter().enumerate().skip(slash + 1));
    while let Some((at, byte)) = rest.next() {
        match byte {
            b'\n' | b'\r' => return at,
            b'\\' => _ = rest.next(),
            _ if in_class => in_class = *byte != b']',
            b'/' => return at + 1,
            b'[' => in_class = true,
            _ if !may_be_stray => {}
            b',' | b')' | b'}' | b']' if depth == 0 => return at,
            b'(' | b'{' => depth += 1,
            b')' | b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    bytes.len()
}
