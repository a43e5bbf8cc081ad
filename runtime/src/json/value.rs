//! The cursor, and what can be read from the one value that it is on.

use std::fmt;
use std::sync::Arc;

use super::skip::{quoted, value_end, word_end};
use super::walk::starts_value;
use crate::simd::with_lanes;
use crate::{Context, Instructions, Text};

/// A JSON value, or none. It knows only where the value starts, so it is cheap to make and to clone.
#[derive(Clone)]
pub struct Json<'a> {
    source: Source<'a>,
    /// The offset of the value in the source, whose start is kept so that offsets are the document's.
    pub(super) start: usize,
    pub(super) instructions: Instructions,
}

#[derive(Clone)]
enum Source<'a> {
    Borrowed(&'a str),
    Shared(Arc<str>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Missing,
    /// `null`, and any bare word that JSON does not have.
    Null,
    Boolean(bool),
    Number,
    String,
    Array,
    Object,
}

impl<'a> Json<'a> {
    /// What a search that finds nothing gives.
    pub const MISSING: Self =
        Json { source: Source::Borrowed(""), start: 0, instructions: Instructions::PORTABLE };

    /// The value that starts `text`.
    pub(super) fn new(text: Text<'a>, instructions: Instructions) -> Self {
        let source = match text {
            Text::Borrowed(text) => Source::Borrowed(text),
            Text::Owned(text) => Source::Shared(text.into()),
        };
        Json { source, start: 0, instructions }
    }

    /// The same value, with a source of its own.
    pub fn detached(&self) -> Json<'static> {
        Json::new(self.spelling_in(self.text()).to_owned().into(), self.instructions)
    }

    /// The value at another offset of the same source.
    #[inline]
    pub(super) fn at(&self, start: usize) -> Self {
        Json { start, ..self.clone() }
    }

    /// The whole source.
    #[inline]
    pub(super) fn text(&self) -> &str {
        match &self.source {
            Source::Borrowed(text) => text,
            Source::Shared(text) => text,
        }
    }

    /// What `take` makes of the source, copied only if it could not outlive this cursor.
    #[inline(always)]
    pub(super) fn lend(&self, take: impl FnOnce(&str) -> Text<'_>) -> Text<'a> {
        match &self.source {
            Source::Borrowed(text) => take(text),
            Source::Shared(text) => Text::Owned(take(text).into_owned()),
        }
    }

    #[inline]
    pub(super) fn first_byte(&self) -> Option<u8> {
        self.text().as_bytes().get(self.start).copied()
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        match self.first_byte() {
            None => Kind::Missing,
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b'"') => Kind::String,
            Some(b'-' | b'0'..=b'9') => Kind::Number,
            Some(_) => match self.word() {
                "true" => Kind::Boolean(true),
                "false" => Kind::Boolean(false),
                _ => Kind::Null,
            },
        }
    }

    /// The spelling of a number or a bare word.
    pub(super) fn word(&self) -> &str {
        word_at(self.text(), self.start)
    }

    /// The offset after the value. `None` if the source is cut off inside it.
    pub(super) fn end(&self) -> Option<usize> {
        let bytes = self.text().as_bytes();
        with_lanes!(self.instructions, lanes => value_end(lanes, bytes, self.start))
    }

    /// The value of a string, borrowed from this cursor.
    pub(super) fn decoded(&self) -> Text<'_> {
        self.decoded_in(self.text())
    }

    #[inline(always)]
    fn decoded_in<'t>(&self, text: &'t str) -> Text<'t> {
        let start = self.start;
        with_lanes!(self.instructions, lanes => quoted(lanes, text.as_bytes(), start)).decode(text)
    }

    fn spelling_in<'t>(&self, text: &'t str) -> &'t str {
        &text[self.start..self.end().unwrap_or(text.len())]
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        Self::MISSING
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Json({})", self.spelling_in(self.text()))
    }
}

/// The value that `text` begins with, after white space. Whatever follows the value is ignored.
pub fn read<'a>(text: Text<'a>, context: &Context) -> Json<'a> {
    let start = text.len() - text.trim_start_matches(|first| first <= ' ' || first == '\u{feff}').len();
    if !text.as_bytes().get(start).is_some_and(|&byte| starts_value(byte)) {
        return Json::MISSING;
    }
    let json = Json { start, ..Json::new(text, context.instructions) };
    if json.kind() == Kind::Null && json.word() != "null" { Json::MISSING } else { json }
}

/// Whether there is a value. `null` is one.
#[inline]
pub fn exists(json: &Json<'_>) -> bool {
    json.first_byte().is_some()
}

/// Whether the value is an array.
#[inline]
pub fn is_array(json: &Json<'_>) -> bool {
    json.first_byte() == Some(b'[')
}

/// Whether the value is a string.
#[inline]
pub fn is_string(json: &Json<'_>) -> bool {
    json.first_byte() == Some(b'"')
}

/// The value as text: a string decoded, an array or object as it is spelled, nothing for null or
/// missing. An integer keeps its spelling; any other number is the shortest decimal of its `f64`.
#[inline]
pub fn string<'a>(json: &Json<'a>) -> Text<'a> {
    match json.kind() {
        Kind::Missing | Kind::Null => Text::Borrowed(""),
        Kind::Boolean(true) => Text::Borrowed("true"),
        Kind::Boolean(false) => Text::Borrowed("false"),
        Kind::Number => json.lend(|text| decimal(word_at(text, json.start))),
        Kind::String => json.lend(|text| json.decoded_in(text)),
        Kind::Array | Kind::Object => json.lend(|text| json.spelling_in(text).into()),
    }
}

/// The value as it is spelled. `None` if it is null or missing.
pub fn spelling<'a>(json: &Json<'a>) -> Option<Text<'a>> {
    (!matches!(json.kind(), Kind::Missing | Kind::Null))
        .then(|| json.lend(|text| json.spelling_in(text).into()))
}

fn word_at(text: &str, start: usize) -> &str {
    &text[start..word_end(text.as_bytes(), start)]
}

/// What no `f64` can hold keeps its spelling.
fn decimal(spelling: &str) -> Text<'_> {
    if is_plain_decimal(spelling) {
        return spelling.into();
    }
    let shortest =
        spelling.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number.to_string());
    shortest.filter(|shortest| shortest != spelling).map_or(spelling.into(), Text::Owned)
}

/// Whether this is an integer, or a fraction that an `f64` gives back digit for digit.
fn is_plain_decimal(spelling: &str) -> bool {
    let unsigned = spelling.strip_prefix('-').unwrap_or(spelling).as_bytes();
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match unsigned.split_at(digits) {
        (_, []) => true,
        ([b'0'] | [b'1'..=b'9', ..], [b'.', middle @ .., b'1'..=b'9']) => {
            unsigned.len() <= f64::DIGITS as usize && middle.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}
