//! Passes over the JavaScript that stands before, or in place of, a literal.

use super::token::{after_trivia, name_end, string};

/// What servers put before JSON so that it cannot run as a script. White space may part the tokens.
const GUARDS: [&[&str]; 4] =
    [&[")]}'", ","], &[")]}'"], &["for", "(", ";", ";", ")", ";"], &["while", "(", "1", ")", ";"]];

/// A `/` with no partner this near is no regular expression. The bound keeps the time linear.
const LONGEST_REGEX: usize = 256;

/// The offset at which a value must start: after white space, comments, a guard such as `for (;;);`
/// and the `callback(` of JSONP.
#[inline]
pub fn opening(text: &str) -> usize {
    if text.starts_with(['{', '[']) { 0 } else { after_prefixes(text.as_bytes()) }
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
            b'/' if !follows_operand => end = regex_end(bytes, at).unwrap_or(end),
            _ => end = end.max(name_end(bytes, at, b"")),
        }
        // A `/` after `<` closes a tag.
        follows_operand =
            (end > at + 1 || !b"(,=:[!&|?{;+-*%>".contains(&byte)) && &bytes[at..end] != b"return";
        at = end;
    }
}

fn regex_end(bytes: &[u8], slash: usize) -> Option<usize> {
    let (mut in_class, mut rest) = (false, bytes.iter().enumerate().skip(slash + 1).take(LONGEST_REGEX));
    loop {
        match rest.next()? {
            (_, b'\n' | b'\r') => return None,
            (_, b'\\') => _ = rest.next(),
            (_, bracket @ (b'[' | b']')) => in_class = *bracket == b'[',
            (at, b'/') if !in_class => return Some(at + 1),
            _ => {}
        }
    }
}
