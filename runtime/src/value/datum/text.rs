//! Changes of text. Any other value passes through them as it is.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::Datum;
use crate::case::fold;
use crate::value::filter::{self, lower_case, part_of};
use crate::{Backtracking, Error, Text};

/// Without white space at either end.
#[inline]
pub fn trim(value: Datum<'_>) -> Datum<'_> {
    value.map_text(filter::trim)
}

/// In lower case.
#[inline]
pub fn lower(value: Datum<'_>) -> Datum<'_> {
    value.map_text(lower_case)
}

/// In upper case. A character whose capital is several, such as `ß`, stays.
pub fn upper(value: Datum<'_>) -> Datum<'_> {
    value.map_text(|text| recased(text, |_, c| capital(c)))
}

/// With the first character in upper case and the rest in lower case.
pub fn capitalize(value: Datum<'_>) -> Datum<'_> {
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
pub fn replace_non_ascii<'a>(value: Datum<'a>, stand_in: &str) -> Datum<'a> {
    value.map_text(|text| {
        if text.is_ascii() { text } else { Cow::Owned(text.replace(|c: char| !c.is_ascii(), stand_in)) }
    })
}

/// Trimmed, without `prefix` in any case, and trimmed again.
pub fn strip_prefix<'a>(value: Datum<'a>, prefix: &str) -> Datum<'a> {
    value.map_text(|text| part_of(text, |text| without_prefix(text.trim(), prefix).unwrap_or(text).trim()))
}

/// Trimmed, without `suffix` in any case, and trimmed again.
pub fn strip_suffix<'a>(value: Datum<'a>, suffix: &str) -> Datum<'a> {
    value.map_text(|text| part_of(text, |text| without_suffix(text.trim(), suffix).unwrap_or(text).trim()))
}

/// What follows `prefix`, if `text` starts with it in any case.
pub(super) fn without_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    prefix.chars().try_fold(text, |rest, wanted| rest.strip_prefix(|c| fold(c) == fold(wanted)))
}

/// What precedes `suffix`, if `text` ends with it in any case.
pub(super) fn without_suffix<'t>(text: &'t str, suffix: &str) -> Option<&'t str> {
    suffix.chars().rev().try_fold(text, |rest, wanted| rest.strip_suffix(|c| fold(c) == fold(wanted)))
}

/// With each match replaced as by [`Backtracking::replace`].
#[inline]
pub fn replace_matches<'a>(
    value: Datum<'a>,
    regex: &Backtracking,
    template: &str,
) -> Result<Datum<'a>, Error> {
    let Datum::Text(text) = value else { return Ok(value) };
    regex.replace(text, template).map(Datum::Text)
}

/// [`replace_matches`], and then trimmed.
#[inline]
pub fn substitute<'a>(value: Datum<'a>, regex: &Backtracking, template: &str) -> Result<Datum<'a>, Error> {
    replace_matches(value, regex, template).map(trim)
}

/// In lower case and without accents or `!(),`; with `_` for spaces and slashes, `a` for `@`, and `?`
/// for whatever else is not ASCII.
pub fn slug(value: Datum<'_>) -> Datum<'_> {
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
