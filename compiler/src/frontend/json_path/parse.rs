//! Splits a JSON path into parts. Any text is a path: what is not understood is a key.

use scrapec_runtime::Context;
use scrapec_runtime::json::{self, Operator};

use crate::ir::Function;

pub(super) struct Part<'t> {
    pub kind: Kind<'t>,
    /// A `|` and not a `.` comes before it.
    pub is_piped: bool,
}

pub(super) enum Kind<'t> {
    /// With its escapes undone.
    Key(String),
    /// As written.
    Wildcard(&'t str),
    /// `#`
    Hash,
    /// `#(condition)`, or `#(condition)#` for all.
    Query {
        condition: &'t str,
        all: bool,
    },
    Modifier(Option<Function>),
    /// `@dig:name`
    Dig(String),
    /// `[paths]`
    Array(Vec<&'t str>),
    /// `{members}`
    Object(Vec<&'t str>),
}

const MODIFIERS: [(&str, Option<Function>); 5] = [
    ("@this", None),
    ("@reverse", Some(Function::ReverseJson)),
    ("@flatten", Some(Function::Flatten)),
    ("@keys", Some(Function::Keys)),
    ("@values", Some(Function::Values)),
];

const OPERATORS: [(&str, Operator); 9] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("!%", Operator::NotLike),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("%", Operator::Like),
];

/// The characters of `text` that are not escaped, with their offsets.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && c == '\\';
        !was_escaped && !is_escaped
    })
}

/// Of those, the ones outside quotes and brackets. A closing bracket counts as outside its pair.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_quoted) = (0usize, false);
    unescaped(text).filter(move |&(_, c)| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted
    })
}

/// What is inside the bracket that starts `text`, and what follows its partner.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (end, _) = outermost(text).next()?;
    Some((&text[1..end], &text[end + 1..]))
}

fn split_at_commas(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = outermost(text).filter(|&(_, c)| c == ',').map(|(at, _)| at).chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim())
        .filter(|path| !path.is_empty())
        .collect()
}

/// The parts of `path`, up to one more than `most`.
pub(super) fn parts(path: &str, most: usize) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let (mut rest, mut is_piped) = (Some(path).filter(|path| !path.is_empty()), false);
    while let Some(text) = rest.filter(|_| parts.len() <= most) {
        let (kind, after) = structured(text)
            .filter(|(_, after)| after.is_empty() || after.starts_with(['.', '|']))
            .unwrap_or_else(|| plain(text));
        parts.push(Part { kind, is_piped });
        (rest, is_piped) = (after.get(1..), after.starts_with('|'));
    }
    parts
}

fn structured(text: &str) -> Option<(Kind<'_>, &str)> {
    match text.as_bytes() {
        [b'#', b'(' | b'[', ..] => {
            let (condition, after) = bracketed(&text[1..])?;
            Some((
                Kind::Query { condition, all: after.starts_with('#') },
                after.strip_prefix('#').unwrap_or(after),
            ))
        }
        [b'[', ..] => bracketed(text).map(|(paths, after)| (Kind::Array(split_at_commas(paths)), after)),
        [b'{', ..] => bracketed(text).map(|(members, after)| (Kind::Object(split_at_commas(members)), after)),
        _ => None,
    }
}

fn plain(text: &str) -> (Kind<'_>, &str) {
    let end = unescaped(text).find(|(_, c)| matches!(c, '.' | '|')).map_or(text.len(), |(at, _)| at);
    let (written, after) = text.split_at(end);
    let kind = match MODIFIERS.iter().find(|(name, _)| *name == written) {
        Some(&(_, function)) => Kind::Modifier(function),
        None if let Some(name) = written.strip_prefix("@dig:") => Kind::Dig(without_escapes(name)),
        None if written == "#" => Kind::Hash,
        None if unescaped(written).any(|(_, c)| matches!(c, '*' | '?')) => Kind::Wildcard(written),
        None => Kind::Key(without_escapes(written)),
    };
    (kind, after)
}

fn without_escapes(written: &str) -> String {
    let mut chars = written.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

/// The path of a condition, and its comparison if it has one.
pub(super) fn condition(text: &str) -> (&str, Option<(Operator, String)>) {
    let found = outermost(text)
        .find_map(|(at, _)| Some((at, OPERATORS.iter().find(|(mark, _)| text[at..].starts_with(mark))?)));
    let Some((at, &(mark, operator))) = found else { return (text.trim(), None) };
    let value = text[at + mark.len()..].trim();
    let value = match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        // A wildcard pattern undoes its own escapes.
        Some(pattern) if matches!(operator, Operator::Like | Operator::NotLike) => pattern.to_owned(),
        Some(_) => string(value),
        None => value.to_owned(),
    };
    (text[..at].trim(), Some((operator, value)))
}

fn string(quoted: &str) -> String {
    json::string(&json::read(quoted.into(), &Context::new())).into_owned()
}

/// The name and the path of a member of a new object.
pub(super) fn member(text: &str, most_parts: usize) -> (String, &str) {
    if let Some((colon, _)) = outermost(text).find(|&(_, c)| c == ':').filter(|_| text.starts_with('"')) {
        return (string(&text[..colon]), text[colon + 1..].trim());
    }
    let last_key = parts(text, most_parts).pop().map(|part| match part.kind {
        Kind::Key(key) => key,
        Kind::Wildcard(written) => written.to_owned(),
        Kind::Hash => "#".to_owned(),
        _ => "_".to_owned(),
    });
    (last_key.unwrap_or_default(), text)
}
