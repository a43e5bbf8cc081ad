//! Changes of a text's case, of its ends, and of its characters outside ASCII.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::{Textual, part_of};
use crate::Text;
use crate::case::{fold, without_prefix, without_suffix};

/// In upper case. A character whose capital is several, such as `ß`, stays.
pub fn upper<'a, T: Textual<'a>>(value: T) -> T {
    value.map_text(|text| recased(text, |_, c| capital(c)))
}

/// With the first character in upper case and the rest in lower case.
pub fn capitalize<'a, T: Textual<'a>>(value: T) -> T {
    value.map_text(|text| recased(text, |at, c| if at == 0 { capital(c) } else { fold(c) }))
}

fn capital(c: char) -> char {
    let mut capitals = c.to_uppercase();
    capitals.next().filter(|_| capitals.len() == 0).unwrap_or(c)
}

fn recased(text: Text<'_>, recase: impl Fn(usize, char) -> char) -> Text<'_> {
    if text.char_indices().all(|(at, c)| recase(at, c) == c) {
        return text;
    }
    text.char_indices().map(|(at, c)| recase(at, c)).collect()
}

/// With `stand_in` for each character that is not ASCII.
pub fn replace_non_ascii<'a, T: Textual<'a>>(value: T, stand_in: &str) -> T {
    value.map_text(|text| {
        if text.is_ascii() { text } else { Cow::Owned(text.replace(|c: char| !c.is_ascii(), stand_in)) }
    })
}

/// Trimmed, without `prefix` in any case, and trimmed again.
pub fn strip_prefix<'a, T: Textual<'a>>(value: T, prefix: &str) -> T {
    value.map_text(|text| part_of(text, |text| without_prefix(text.trim(), prefix).unwrap_or(text).trim()))
}

/// Trimmed, without `suffix` in any case, and trimmed again.
pub fn strip_suffix<'a, T: Textual<'a>>(value: T, suffix: &str) -> T {
    value.map_text(|text| part_of(text, |text| without_suffix(text.trim(), suffix).unwrap_or(text).trim()))
}

/// In lower case and without accents or `!(),`; with `_` for spaces and slashes, `a` for `@`, and `?`
/// for whatever else is not ASCII.
pub fn slug<'a, T: Textual<'a>>(value: T) -> T {
    value.map_text(|text| {
        let is_kept = |c: char| c.is_ascii() && slug_char(c) == Some(c);
        if text.chars().all(is_kept) { text } else { text.chars().filter_map(slug_char).collect() }
    })
}

fn slug_char(c: char) -> Option<char> {
    let mut base = None;
    decompose_canonical(fold(c), |part| _ = base.get_or_insert(part));
    match base? {
        ' ' | '/' => Some('_'),
        '!' | '(' | ')' | ',' => None,
        '@' => Some('a'),
        base if base.is_ascii() => Some(base),
        base => (!is_combining_mark(base)).then_some('?'),
    }
}
