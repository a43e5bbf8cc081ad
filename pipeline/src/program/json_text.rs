//! Finds the parts of a result in its JSON, which is taken to be well-formed. Other text gives
//! meaningless parts, but no panic.
//!
//! The runtime's cursor would first need the bytes checked as UTF-8, and a second pass to tell what is empty.

use std::borrow::Cow;

use memchr::memchr2;

/// The position after the string whose opening quote is at `at`.
#[inline]
pub(super) fn string_end(json: &[u8], mut at: usize) -> usize {
    at += 1;
    while let Some(found) = json.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        at += found + 1;
        if json[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    json.len()
}

/// The start of the next value or closing bracket.
#[inline]
pub(super) fn next_token(json: &[u8], mut at: usize) -> usize {
    while let Some(b',' | b':' | b' ' | b'\n' | b'\r' | b'\t') = json.get(at) {
        at += 1;
    }
    at
}

/// The end of the value at `at`, and whether it holds anything but null, `""` and empty containers.
pub(super) fn pass_value(json: &[u8], mut at: usize) -> (usize, bool) {
    let (mut depth, mut has_data) = (0_usize, false);
    while let Some(&byte) = json.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => {
                at = string_end(json, start);
                has_data |= at - start > 2 && json.get(at) != Some(&b':');
            }
            _ => {
                at += json[at..].iter().take_while(|byte| !b",]} \n".contains(byte)).count();
                has_data |= byte != b'n';
            }
        }
        if depth == 0 {
            break;
        }
        at = next_token(json, at);
    }
    (at, has_data)
}

pub(super) fn has_data(json: &[u8]) -> bool {
    pass_value(json, 0).1
}

/// What stands between the brackets: items, or keys and values by turns.
fn parts(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 1;
    std::iter::from_fn(move || {
        let start = next_token(json, at);
        json.get(start).filter(|byte| !matches!(byte, b']' | b'}'))?;
        at = pass_value(json, start).0;
        Some(&json[start..at])
    })
}

/// A list's items. Null has none, and any other value is its own only item.
pub(super) fn items(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_list = json.starts_with(b"[");
    let single = (!is_list && json != b"null").then_some(json);
    parts(if is_list { json } else { &[] }).chain(single)
}

/// An object's quoted keys, with their values.
pub(super) fn members(json: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut parts = parts(if json.starts_with(b"{") { json } else { &[] });
    std::iter::from_fn(move || parts.next().zip(parts.next()))
}

/// The text of a quoted string.
pub(super) fn text(json: &[u8]) -> Option<Cow<'_, str>> {
    serde_json::from_slice(json)
        .map(Cow::Borrowed)
        .or_else(|_| serde_json::from_slice(json).map(Cow::Owned))
        .ok()
}

/// What is left of a dotted path after `name`, which may itself hold dots.
pub(super) fn path_after<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// Visits the values under a dotted path, which leads through lists.
pub(super) fn visit<'j>(json: &'j [u8], path: &str, each: &mut dyn FnMut(&'j [u8])) {
    if json.starts_with(b"[") {
        items(json).for_each(|item| visit(item, path, each));
    } else if path.is_empty() {
        each(json);
    } else {
        for (key, value) in members(json) {
            if let Some(rest) = text(key).and_then(|name| path_after(path, &name)) {
                visit(value, rest, each);
            }
        }
    }
}

/// The strings under a dotted path such as `links.url`, which leads through lists.
pub(crate) fn strings_at(json: &[u8], path: &str) -> Vec<String> {
    let mut strings = Vec::new();
    visit(json, path, &mut |value| strings.extend(text(value).map(Cow::into_owned)));
    strings
}
