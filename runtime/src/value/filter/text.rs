//! Tests and changes of text. A result is borrowed for as long as it is a part of the input.

use std::borrow::Cow;
use std::convert::Infallible;

use crate::budget;
use crate::case::{fold, folded};
use crate::{Backtracking, Error, Text};

/// Text, or a value that may be text. A change of text leaves any other value as it is.
pub trait Textual<'a>: Sized {
    /// Changes its text, if it is text.
    fn try_map_text<E>(self, change: impl FnOnce(Text<'a>) -> Result<Text<'a>, E>) -> Result<Self, E>;

    /// The same, for a change that cannot fail.
    #[inline(always)]
    fn map_text(self, change: impl FnOnce(Text<'a>) -> Text<'a>) -> Self {
        let Ok(changed) = self.try_map_text(
            #[inline(always)]
            |text| Ok::<_, Infallible>(change(text)),
        );
        changed
    }
}

impl<'a> Textual<'a> for Text<'a> {
    #[inline(always)]
    fn try_map_text<E>(self, change: impl FnOnce(Text<'a>) -> Result<Text<'a>, E>) -> Result<Self, E> {
        change(self)
    }
}

/// The part of `text` that `part` picks.
#[inline]
pub(crate) fn part_of<'a>(text: Text<'a>, part: impl FnOnce(&str) -> &str) -> Text<'a> {
    match text {
        Cow::Borrowed(text) => Cow::Borrowed(part(text)),
        Cow::Owned(mut text) => {
            let kept = part(&text);
            // An empty part need not lie in the text.
            let start = if kept.is_empty() { 0 } else { kept.as_ptr().addr() - text.as_ptr().addr() };
            text.truncate(start + kept.len());
            text.drain(..start);
            Cow::Owned(text)
        }
    }
}

/// Without Unicode white space at either end.
#[inline(always)]
pub fn trim<'a, T: Textual<'a>>(text: T) -> T {
    text.map_text(
        #[inline(always)]
        |text| match text {
            Cow::Borrowed(text) => Cow::Borrowed(trimmed(text)),
            owned => part_of(owned, trimmed),
        },
    )
}

/// Whether each byte passes. A `test` without branches becomes a vector test, which on short text is done
/// before memchr has started.
#[inline(always)]
pub(crate) fn all_bytes(text: &str, test: impl Fn(u8) -> bool + Copy) -> bool {
    #[inline(always)]
    fn in_chunks<const N: usize>(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<bool> {
        let passes = |chunk: &[u8; N]| chunk.iter().fold(true, |all, &byte| all & test(byte));
        Some(passes(bytes.last_chunk()?) && bytes.as_chunks().0.iter().all(passes))
    }
    let bytes = text.as_bytes();
    in_chunks::<16>(bytes, test)
        .or_else(|| in_chunks::<8>(bytes, test))
        .unwrap_or_else(|| text.bytes().all(test))
}

/// [`str::trim`], without a call for text that has visible ASCII at both ends.
#[inline(always)]
pub(crate) fn trimmed(text: &str) -> &str {
    let is_visible = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) { text } else { text.trim() }
}

/// Without spaces, tabs and line breaks at either end, and with each run of them made one space.
pub fn normalize_space(text: Text<'_>) -> Text<'_> {
    const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
    let text = part_of(text, |text| text.trim_matches(SPACES));
    if !text.contains(&SPACES[1..]) && !text.contains("  ") {
        return text;
    }
    Cow::Owned(text.split(SPACES).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}

/// With each character in its simple lower-case form.
#[inline]
pub fn lower_case<'a, T: Textual<'a>>(text: T) -> T {
    text.map_text(|text| if text.chars().all(|c| fold(c) == c) { text } else { Cow::Owned(folded(&text)) })
}

/// With each match replaced as by [`Backtracking::replace`].
#[inline]
pub fn replace_matches<'a, T: Textual<'a>>(
    text: T,
    regex: &Backtracking,
    template: &str,
) -> Result<T, Error> {
    text.try_map_text(|text| regex.replace(text, template))
}

/// With each ASCII letter in lower case.
#[inline]
pub fn ascii_lower_case(text: Text<'_>) -> Text<'_> {
    if all_bytes(&text, |byte| !byte.is_ascii_uppercase()) {
        text
    } else {
        Cow::Owned(text.to_ascii_lowercase())
    }
}

/// With each `from` replaced. An empty one stands before every character and at the end.
pub fn replace<'a>(text: Text<'a>, from: &str, to: &str) -> Text<'a> {
    // A long replacement may come from the page, and then the result can be quadratic in it.
    let growth = if to.len() > 64 { text.matches(from).count().saturating_mul(to.len()) } else { 0 };
    if budget::take_text(growth) && text.contains(from) { Cow::Owned(text.replace(from, to)) } else { text }
}

/// With each character of `from` replaced by the one at its place in `to`, or dropped if `to` is shorter.
pub fn translate<'a>(text: &str, from: &str, to: &str) -> Text<'a> {
    // Each character is looked for in `from`, which may come from the page.
    if from.len() > 256 && !budget::take_search(text.len().saturating_mul(from.len())) {
        return Text::default();
    }
    let translated =
        |c: char| from.chars().position(|other| other == c).map_or(Some(c), |index| to.chars().nth(index));
    text.chars().filter_map(translated).collect()
}

/// All the `parts`, with `separator` between them.
#[inline]
pub fn join<'a>(parts: impl IntoIterator<Item = Text<'a>>, separator: &str) -> Text<'a> {
    let mut parts = parts.into_iter();
    let mut text = parts.next().unwrap_or_default();
    for part in parts {
        if text.is_empty() && separator.is_empty() {
            text = part;
        } else if (!part.is_empty() || !separator.is_empty())
            && budget::take_text(separator.len() + part.len())
        {
            match &mut text {
                Cow::Borrowed(first) => text = Cow::Owned([*first, separator, &part].concat()),
                Cow::Owned(joined) => joined.extend([separator, &part]),
            }
        }
    }
    text
}

/// What precedes the first `mark`, or nothing if there is none.
pub fn before<'a>(text: Text<'a>, mark: &str) -> Text<'a> {
    part_of(text, |text| text.split_once(mark).map_or("", |(before, _)| before))
}

/// What follows the first `mark`, or nothing if there is none.
pub fn after<'a>(text: Text<'a>, mark: &str) -> Text<'a> {
    part_of(text, |text| text.split_once(mark).map_or("", |(_, after)| after))
}

/// The characters whose positions, from 1, are at least `start` and less than `end`.
pub fn substring(text: Text<'_>, start: f64, end: f64) -> Text<'_> {
    part_of(text, |text| {
        let offset = |position: f64| {
            text.char_indices().nth((position - 1.0) as usize).map_or(text.len(), |(at, _)| at)
        };
        if start < end { &text[offset(start)..offset(end)] } else { "" }
    })
}

/// The number of characters.
#[inline]
pub fn length(text: &str) -> f64 {
    text.chars().count() as f64
}

/// Whether there is only white space.
#[inline]
pub fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// The text, unless it is [blank](is_blank).
#[inline]
pub fn empty_if_blank(text: Text<'_>) -> Text<'_> {
    if is_blank(&text) { Text::default() } else { text }
}

/// Whether the two are the same.
#[inline]
pub fn equals(text: &str, other: &str) -> bool {
    text == other
}

/// Whether `part` is in `text`.
#[inline]
pub fn contains(text: &str, part: &str) -> bool {
    text.contains(part)
}

/// Whether `text` starts with `part`.
#[inline]
pub fn starts_with(text: &str, part: &str) -> bool {
    text.starts_with(part)
}

/// Whether `text` ends with `part`.
#[inline]
pub fn ends_with(text: &str, part: &str) -> bool {
    text.ends_with(part)
}

/// Whether `word` is one of those that ASCII spaces separate in `text`.
#[inline]
pub fn has_word(text: &str, word: &str) -> bool {
    text.split_ascii_whitespace().any(|other| other == word)
}

/// Whether `text` is `code`, alone or followed by `-` and more, as language codes are.
#[inline]
pub fn has_code(text: &str, code: &str) -> bool {
    text.strip_prefix(code).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
