//! Finds the literal that a script assigns to a name.

use smallvec::SmallVec;

use super::code::opening;
use super::escape::push_quoted;
use super::script::Names;
use super::token::{Kind, Token, after_trivia, name_end, string};
use super::value::{Json, exists, first_token};
use crate::{Instructions, Text, budget};

/// The parts of a name such as `app.routes["home"]`.
type Path<'s> = SmallVec<[Text<'s>; 4]>;

enum Literal {
    /// It can be read where it is in the script.
    Written(Token),
    /// It had to be decoded.
    Decoded(Json<'static>),
}

/// The first literal, or `JSON.parse` of a string, that one of `scripts` assigns to the whole `name`.
/// `window.`, `self.` and a declaration's keyword are optional, and `["a"]` is `.a`.
pub fn assigned<'a>(scripts: impl IntoIterator<Item = Text<'a>>, name: &str) -> Json<'a> {
    let name = match name.trim().split_once(char::is_whitespace) {
        Some(("var" | "let" | "const", declared)) => declared.trim_start(),
        _ => name.trim(),
    };
    let (wanted, end) = path(name, 0);
    let Some(last) = wanted.last().filter(|_| end == name.len()) else { return Json::MISSING };
    let prefilter = memchr::memmem::Finder::new(last.as_bytes());
    let mut paid = scripts.into_iter().take_while(|script| budget::take_search(script.len()));
    let found = paid.find_map(|script| {
        prefilter.find(script.as_bytes())?;
        Some(match first_assigned(&script, &wanted)? {
            Literal::Written(token) => Json::of(script, token, None, Instructions::best()),
            Literal::Decoded(json) => json,
        })
    });
    found.unwrap_or_default()
}

/// The search goes on after whatever was read of an assignment, which keeps it linear.
fn first_assigned(script: &str, wanted: &Path<'_>) -> Option<Literal> {
    let (bytes, mut names) = (script.as_bytes(), Names::new(script));
    // Where the value of the wanted name starts. In `a = b = 1` that is another assignment.
    let mut wanted_value = None;
    while let Some(start) = names.next() {
        let (target, end) = path(script, start);
        names.resume_at(end);
        let Some(equals) = after(bytes, end, "=").filter(|&at| !matches!(bytes.get(at), Some(b'=' | b'>')))
        else {
            continue;
        };
        if target == *wanted || wanted_value == Some(start) {
            let value = after_trivia(bytes, equals);
            wanted_value = Some(value);
            match literal(script, value) {
                Some((Some(literal), _)) => return Some(literal),
                Some((None, end)) => names.resume_at(end),
                None => names.resume_at(equals),
            }
        }
    }
    None
}

/// The name at `start`, without the global object, and its end.
fn path(script: &str, start: usize) -> (Path<'_>, usize) {
    let bytes = script.as_bytes();
    let name = |start| {
        let end = name_end(bytes, start, b"");
        (end > start).then(|| (Text::Borrowed(&script[start..end]), end))
    };
    let index = |start| {
        let (key, end) = match bytes.get(start)? {
            b'0'..=b'9' => name(start)?,
            b'"' | b'\'' | b'`' => quoted(script, start)?,
            // A variable keeps its brackets, so that `a[b]` is not `a.b`.
            _ => name(start).map(|(variable, end)| (format!("[{variable}]").into(), end))?,
        };
        Some((key, after(bytes, end, "]")?))
    };
    let (mut path, mut end, mut part) = (Path::new(), start, name(start));
    while let Some((key, key_end)) = part {
        if matches!(&path[..], [only] if only == "window" || only == "self") {
            path.clear();
        }
        path.push(key);
        end = key_end;
        let next = after_trivia(bytes, end);
        part = match bytes.get(next) {
            Some(b'.') => name(after_trivia(bytes, next + 1)),
            Some(b'[') => index(after_trivia(bytes, next + 1)),
            _ => None,
        };
    }
    (path, end)
}

/// The literal at `start` and its end. It has no value if it is only the start of an expression.
fn literal(script: &str, start: usize) -> Option<(Option<Literal>, usize)> {
    let bytes = script.as_bytes();
    let decoded = |text: String| {
        let token = first_token(&text, opening(&text));
        Some(Json::of(text.into(), token, None, Instructions::best())).filter(exists).map(Literal::Decoded)
    };
    let call = ["JSON", ".", "parse", "("].iter().try_fold(start, |at, token| after(bytes, at, token));
    let (literal, end) = if let Some(argument) = call {
        let (text, end) = quoted(script, after_trivia(bytes, argument))?;
        let end = after(bytes, end, ")")?;
        (decoded(text.into_owned()), end)
    } else if bytes.get(start) == Some(&b'`') {
        let ((text, end), mut spelling) = (quoted(script, start)?, String::new());
        push_quoted(&mut spelling, &text);
        (decoded(spelling), end)
    } else {
        let token = Some(first_token(script, start)).filter(|token| token.kind != Kind::Missing)?;
        match Json::of(script.into(), token, None, Instructions::best()).end() {
            Some(end) => (Some(Literal::Written(Token { end, ..token })), end),
            None => (Some(Literal::Written(token)), script.len()),
        }
    };
    Some((literal.filter(|_| !goes_on(bytes, end)), end))
}

/// The value and end of the string at `start`, or of a template with no substitution.
fn quoted(script: &str, start: usize) -> Option<(Text<'_>, usize)> {
    let quote = script.as_bytes().get(start).filter(|quote| matches!(quote, b'"' | b'\'' | b'`'))?;
    let content = string(script.as_bytes(), start, |_| true);
    let is_computed = *quote == b'`' && script[content.start..content.end].contains("${");
    (content.end < script.len() && !is_computed).then(|| (content.decode(script), content.end + 1))
}

/// Whether the literal that ends at `end` is an operand.
fn goes_on(bytes: &[u8], end: usize) -> bool {
    let next = after_trivia(bytes, end);
    let is_same_line = !bytes[end..next].contains(&b'\n');
    match &bytes[next..] {
        // An array or object is never false, so it is the value of `{…} || {}`.
        [b'|', b'|', ..] | [b'?', b'?', ..] => !matches!(bytes[end - 1], b'}' | b']' | b')'),
        [b'(' | b'[' | b'!', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] | [b'<', b'!', ..] => is_same_line,
        [first, ..] => match &bytes[next..name_end(bytes, next, b"")] {
            [] => b".+-*/%?|&^<>=".contains(first),
            // As in `1_000` and `5n`.
            word => next == end || matches!(word, b"in" | b"instanceof"),
        },
        [] => false,
    }
}

/// The offset after `token`, if that comes next.
fn after(bytes: &[u8], at: usize, token: &str) -> Option<usize> {
    let start = after_trivia(bytes, at);
    bytes[start..].starts_with(token.as_bytes()).then_some(start + token.len())
}
