//! The cursor, and what can be read from the one value that it is on.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::code::{opening, starts_as_script};
use super::graph::{self, Graph};
use super::number::{float, integer};
use super::skip::{Quoted, container_end};
use super::token::{self, Kind, Token};
use super::walk::Walk;
use crate::fault::mark_cut_off;
use crate::simd::with_lanes;
use crate::{Context, Instructions, Text};

/// A JSON value, or none. It knows only where the value is written, so it is cheap to make and to clone.
#[derive(Clone)]
pub struct Json<'a> {
    /// The start of the source is kept, so that offsets are the document's.
    source: Source<'a>,
    // A `Token`'s fields, which pack better here.
    start: usize,
    end: usize,
    kind: Kind,
    /// Whether the source is the whole input, which must not be cut off.
    is_input: bool,
    /// Whether it is an input that starts as plain JSON does, in which code is not looked for.
    pub(super) is_plain: bool,
    pub(super) instructions: Instructions,
}

#[derive(Clone)]
enum Source<'a> {
    Borrowed(&'a str),
    Shared(Arc<Shared<'a>>),
}

struct Shared<'a> {
    text: Text<'a>,
    /// The page's JSON-LD, if the text is some of it.
    graph: Option<Arc<Graph>>,
}

impl<'a> Json<'a> {
    /// What a search that finds nothing gives.
    pub const MISSING: Self = Json {
        source: Source::Borrowed(""),
        start: 0,
        end: 0,
        kind: Kind::Missing,
        is_input: false,
        is_plain: false,
        instructions: Instructions::PORTABLE,
    };

    /// The value that starts `text`.
    pub(crate) fn new(text: Text<'a>, instructions: Instructions) -> Self {
        let token = first_token(&text, 0);
        Json::of(text, token, None, instructions)
    }

    #[inline]
    pub(super) fn of(
        text: Text<'a>,
        token: Token,
        graph: Option<Arc<Graph>>,
        instructions: Instructions,
    ) -> Self {
        let source = match (text, graph) {
            (Text::Borrowed(text), None) => Source::Borrowed(text),
            (text, graph) => Source::Shared(Arc::new(Shared { text, graph })),
        };
        Json {
            source,
            start: token.start,
            end: token.end,
            kind: token.kind,
            is_input: false,
            is_plain: false,
            instructions,
        }
    }

    /// The same value, with a source of its own.
    pub fn detached(&self) -> Json<'static> {
        let spelling = self.spelling_in(self.text());
        let token = Token { kind: self.kind, start: 0, end: self.end.saturating_sub(self.start) };
        Json::of(spelling.to_owned().into(), token, self.graph().cloned(), self.instructions)
    }

    /// Another value of the same source.
    #[inline]
    pub(super) fn at(&self, Token { kind, start, end }: Token) -> Self {
        Json { start, end, kind, ..self.clone() }
    }

    /// Moves the value field by field. A wider copy of fields that were just written stalls the processor.
    #[inline(always)]
    pub(super) fn by_fields(self) -> Self {
        let Json { source, start, end, kind, is_input, is_plain, instructions } = self;
        Json { source, start, end, kind, is_input, is_plain, instructions }
    }

    /// The text that it is read from, and its bytes there.
    pub fn written(&self) -> (&str, Range<usize>) {
        (self.text(), self.start()..self.end().unwrap_or(self.text().len()))
    }

    /// The whole source.
    #[inline]
    pub(super) fn text(&self) -> &str {
        match &self.source {
            Source::Borrowed(text) => text,
            Source::Shared(shared) => &shared.text,
        }
    }

    #[inline]
    pub(super) fn graph(&self) -> Option<&Arc<Graph>> {
        match &self.source {
            Source::Borrowed(_) => None,
            Source::Shared(shared) => shared.graph.as_ref(),
        }
    }

    /// The value itself or, for a JSON-LD list of one, that one.
    #[inline]
    pub(super) fn single(&self) -> Cow<'_, Self> {
        if self.is_linked_list() { Cow::Owned(graph::single(self)) } else { Cow::Borrowed(self) }
    }

    #[inline]
    pub(super) fn is_linked_list(&self) -> bool {
        self.kind == Kind::Array && is_linked(self)
    }

    /// What `take` makes of the source, copied only if it could not outlive this cursor.
    #[inline(always)]
    pub(super) fn lend(&self, take: impl FnOnce(&str) -> Text<'_>) -> Text<'a> {
        match &self.source {
            Source::Borrowed(text) => take(text),
            Source::Shared(shared) => match &shared.text {
                Text::Borrowed(text) => take(text),
                Text::Owned(text) => Text::Owned(take(text).into_owned()),
            },
        }
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        self.kind
    }

    #[inline]
    pub(super) fn start(&self) -> usize {
        self.start
    }

    /// A walk of this array or object.
    #[inline]
    pub(super) fn walk(&self) -> Walk {
        Walk::inside(self.start)
    }

    /// The spelling of a number or a bare word.
    #[inline]
    pub(super) fn word(&self) -> &str {
        &self.text()[self.start..self.end]
    }

    /// The offset after the value. `None` if the source is cut off inside it.
    pub(super) fn end(&self) -> Option<usize> {
        if self.end != 0 || self.kind == Kind::Missing {
            return Some(self.end.max(self.start));
        }
        let (text, start) = (self.text(), self.start);
        with_lanes!(self.instructions, lanes => container_end(lanes, text, start))
    }

    /// Notes that reading has run into the end of the source, inside this value.
    #[cold]
    pub(super) fn run_out(&self) {
        if self.is_input {
            mark_cut_off(match self.kind {
                Kind::Array => "an array",
                Kind::Object => "an object",
                _ => "a string",
            });
        }
    }

    /// The value of a string, borrowed from this cursor.
    #[inline]
    pub(super) fn decoded(&self) -> Text<'_> {
        self.decoded_in(self.text())
    }

    #[inline(always)]
    fn decoded_in<'t>(&self, text: &'t str) -> Text<'t> {
        Quoted { start: self.start + 1, end: self.end - 1, has_escapes: self.kind == Kind::Escaped }
            .decode(text)
    }

    fn spelling_in<'t>(&self, text: &'t str) -> &'t str {
        let end = self.end().unwrap_or_else(|| {
            self.run_out();
            text.len()
        });
        &text[self.start..end]
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        Self::MISSING
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, range) = self.written();
        write!(formatter, "Json({})", &text[range])
    }
}

/// The value at `start`, outside any container. A string that is never closed is missing, and ends with the text.
#[inline]
pub(super) fn first_token(text: &str, start: usize) -> Token {
    let bytes = text.as_bytes();
    match bytes.get(start) {
        Some(&bracket @ (b'{' | b'[')) => Token::container(bracket, start),
        Some(b'"' | b'\'') => match Token::string(token::string(bytes, start, |_| true)) {
            string if string.end <= bytes.len() => string,
            _ => Token { start: bytes.len(), end: bytes.len(), ..Token::MISSING },
        },
        _ => token::word(bytes, start).unwrap_or(Token::MISSING),
    }
}

/// The value that a document begins with, after its [`opening`]. Whatever follows the value is ignored.
#[inline]
pub fn read<'a>(text: Text<'a>, context: &Context) -> Json<'a> {
    read_text(text, false, context)
}

pub(crate) fn read_text<'a>(text: Text<'a>, is_input: bool, context: &Context) -> Json<'a> {
    let token = first_token(&text, opening(&text));
    let is_plain =
        is_input && text.trim_start().starts_with(['{', '[']) && starts_as_script(&text) != Some(true);
    let json = Json { is_input, is_plain, ..Json::of(text, token, None, context.instructions) };
    if json.kind == Kind::Missing && json.end != 0 {
        json.run_out();
    }
    json
}

/// Whether there is a value. `null` is one.
#[inline]
pub fn exists(json: &Json<'_>) -> bool {
    json.kind != Kind::Missing
}

/// Whether the value is part of a page's JSON-LD.
#[inline]
pub fn is_linked(json: &Json<'_>) -> bool {
    json.graph().is_some()
}

/// Whether its strings may be HTML, as those of JSON-LD are. Microdata's are a page's text already.
#[inline]
pub(crate) fn may_hold_html(json: &Json<'_>) -> bool {
    json.graph().is_some_and(|graph| graph.may_hold_html)
}

/// Whether there is a value other than null.
#[inline]
pub fn has_value(json: &Json<'_>) -> bool {
    !is_null(json)
}

/// Whether the value is a number, or a JSON-LD list of one number.
#[inline]
pub(crate) fn is_number(json: &Json<'_>) -> bool {
    json.single().kind == Kind::Number
}

/// Whether the value is an object, or an array other than a JSON-LD list of one scalar.
#[inline]
pub(crate) fn is_container(json: &Json<'_>) -> bool {
    matches!(json.single().kind, Kind::Array | Kind::Object)
}

/// Whether the value is an array. In JSON-LD, any value but null counts as a list of one.
#[inline]
pub fn is_array(json: &Json<'_>) -> bool {
    json.kind == Kind::Array || (is_linked(json) && !is_null(json))
}

/// Whether the value is a string, or a JSON-LD list of one string.
#[inline]
pub fn is_string(json: &Json<'_>) -> bool {
    match json.kind {
        Kind::String | Kind::Escaped => true,
        _ => json.is_linked_list() && matches!(graph::single(json).kind, Kind::String | Kind::Escaped),
    }
}

/// Whether the value is null or missing.
#[inline]
pub(super) fn is_null(json: &Json<'_>) -> bool {
    matches!(json.kind, Kind::Missing | Kind::Null | Kind::Code)
}

/// The value of a finite number, or of a JSON-LD list of one.
#[inline(always)]
pub fn as_number(json: &Json<'_>) -> Option<f64> {
    match json.kind {
        Kind::Number => float(json.text(), json.start..json.end).filter(|number| number.is_finite()),
        _ if json.is_linked_list() => only_number(json),
        _ => None,
    }
}

#[inline(never)]
fn only_number(list: &Json<'_>) -> Option<f64> {
    as_number(Some(&graph::single(list)).filter(|only| only.kind == Kind::Number)?)
}

/// The value of a number that is whole and fits, such as `30.0` or `2.5e3`, or of a JSON-LD list of one.
pub fn exact_int(json: &Json<'_>) -> Option<i64> {
    let json = json.single();
    if json.kind == Kind::Number { integer(json.word()) } else { None }
}

/// The value as text: a string decoded, an array or object as it is spelled, nothing for null or
/// missing. An integer keeps its spelling; any other number is the shortest decimal of its `f64`.
/// A JSON-LD list of one gives the text of that one.
#[inline(always)]
pub fn string<'a>(json: &Json<'a>) -> Text<'a> {
    match json.source {
        Source::Borrowed(text) if json.kind == Kind::String => text[json.start + 1..json.end - 1].into(),
        _ => any_string(json),
    }
}

#[inline(never)]
fn any_string<'a>(json: &Json<'a>) -> Text<'a> {
    if json.is_linked_list() { own_string(&graph::single(json)) } else { own_string(json) }
}

#[inline]
fn own_string<'a>(json: &Json<'a>) -> Text<'a> {
    match json.kind {
        Kind::Missing | Kind::Null | Kind::Code => Text::Borrowed(""),
        Kind::True => Text::Borrowed("true"),
        Kind::False => Text::Borrowed("false"),
        Kind::Number => json.lend(|text| decimal(&text[json.start..json.end])),
        Kind::String | Kind::Escaped => json.lend(|text| json.decoded_in(text)),
        Kind::Array | Kind::Object => json.lend(|text| json.spelling_in(text).into()),
    }
}

/// The value as it is spelled. `None` if it is null or missing.
pub fn spelling<'a>(json: &Json<'a>) -> Option<Text<'a>> {
    (!is_null(json)).then(|| json.lend(|text| json.spelling_in(text).into()))
}

/// What no `f64` can hold keeps its spelling.
fn decimal(spelling: &str) -> Text<'_> {
    if is_plain_decimal(spelling) {
        return spelling.into();
    }
    let shortest = float(spelling, 0..spelling.len())
        .filter(|number| number.is_finite())
        .map(|number| number.to_string());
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
