//! The lenient grammar: steps from one child of an array or object to the next.
//!
//! What well-formed JSON has is read inline, and all else by cold functions. On any text, a walk ends
//! at the bracket where skipping the whole container would end.

use super::code::code_end;
use super::skip::{Quoted, container_end, quoted};
use super::token::{self, Kind, Token, after_trivia, ends_string, name_end, plain_word};
use crate::simd::{Block, Lanes};

/// A place among the children of a container. Once it has given `None` it must not be stepped again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    at: usize,
    place: Place,
    /// Whether it looks past a container for code such as `.join()`, which takes a skip of it.
    looks_ahead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Between,
    /// At the start of the last child given, a container that is skipped only if the walk goes on.
    OnContainer,
    Closed,
    /// At the end of the text, with the container still open.
    CutOff,
}

impl Walk {
    /// Before the first child of the container whose bracket is at `bracket`.
    #[inline(always)]
    pub fn inside(bracket: usize) -> Self {
        Walk { at: bracket + 1, place: Place::Between, looks_ahead: false }
    }

    /// Sets whether a container that is only the start of some code counts as that code.
    #[inline(always)]
    pub fn looking_ahead(self, looks_ahead: bool) -> Self {
        Walk { looks_ahead, ..self }
    }

    /// Goes on from `end`, which is that of the last child.
    #[inline(always)]
    pub fn resume_at(&mut self, end: usize) {
        (self.at, self.place) = (end, Place::Between);
    }

    /// How far it has read.
    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The offset after the container, if it was its bracket that ended the walk.
    pub fn end(&self) -> Option<usize> {
        (self.place == Place::Closed).then_some(self.at)
    }

    /// Whether it ran into the end of the text. More text could then change the last child given.
    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.place == Place::CutOff
    }

    /// The next element. It is missing if the end of the text cuts it.
    #[inline(always)]
    pub fn next_element(&mut self, lanes: impl Lanes, text: &str) -> Option<Token> {
        self.reach_child(lanes, text)?;
        let value = self.value(lanes, text.as_bytes(), false);
        let checks = self.looks_ahead && value.kind == Kind::Array;
        Some(if checks { self.unless_in_code(lanes, text, value, false) } else { value })
    }

    /// The next member whose key is `wanted` and whose value is no code. That value is missing if the
    /// end of the text cuts it.
    #[inline(always)]
    pub fn next_member(
        &mut self,
        lanes: impl Lanes,
        text: &str,
        wanted: Option<&str>,
    ) -> Option<(Quoted, Token)> {
        let bytes = text.as_bytes();
        loop {
            self.reach_child(lanes, text)?;
            let Some(key) = self.key(lanes, bytes) else { continue };
            let mut value = self.value(lanes, bytes, true);
            if let Some(wanted) = wanted
                && !key.is(text, wanted)
            {
                continue;
            }
            // An object is hardly ever an operand, and JSON's are too common to skip twice.
            if self.looks_ahead && value.is_container() && (value.kind == Kind::Array || key.is_bare(bytes)) {
                value = self.unless_in_code(lanes, text, value, true);
            }
            if value.kind != Kind::Code {
                return Some((key, value));
            }
        }
    }

    /// Goes to the start of the next child, past any number of separators.
    #[inline(always)]
    fn reach_child(&mut self, lanes: impl Lanes, text: &str) -> Option<()> {
        let bytes = text.as_bytes();
        if self.place == Place::OnContainer {
            self.resume_at(container_end(lanes, text, self.at).unwrap_or(bytes.len()));
        }
        // The usual gap is guessed, so that the child's end need not wait for the loop.
        if let Some([b',', b'"']) = bytes.get(self.at..self.at + 2) {
            self.at += 1;
            return Some(());
        }
        loop {
            match bytes.get(self.at) {
                Some(b',' | b' ' | b':' | b';') => self.at += 1,
                Some(b'}' | b']') => {
                    (self.at, self.place) = (self.at + 1, Place::Closed);
                    return None;
                }
                // Only indentation is long enough to repay a vector search.
                Some(..b' ') => self.at = after_spaces(lanes, bytes, self.at),
                Some(b'/' | 0x80..) => {
                    let next = after_trivia(bytes, self.at);
                    if std::mem::replace(&mut self.at, next) == next {
                        return Some(());
                    }
                }
                Some(_) => return Some(()),
                None => {
                    self.place = Place::CutOff;
                    return None;
                }
            }
        }
    }

    /// Passes a key and its colon, or else the code that stands in their place.
    #[inline(always)]
    fn key(&mut self, lanes: impl Lanes, bytes: &[u8]) -> Option<Quoted> {
        if bytes[self.at] == b'"' {
            let key = quoted(lanes, bytes, self.at);
            if let Some(&[b':', next]) = bytes.get(key.end + 1..key.end + 3) {
                self.at = key.end + 2 + usize::from(next == b' ');
                return Some(key);
            }
        }
        let key;
        (key, self.at) = odd_key(bytes, self.at);
        key
    }

    #[inline(always)]
    fn value(&mut self, lanes: impl Lanes, bytes: &[u8], is_member: bool) -> Token {
        let start = self.at;
        let plain = match bytes.get(start) {
            Some(b'"') => Some(Token::string(quoted(lanes, bytes, start))),
            Some(&bracket @ (b'{' | b'[')) => {
                self.place = Place::OnContainer;
                return Token::container(bracket, start);
            }
            _ => plain_word(bytes, start),
        };
        if let Some(value) = plain {
            let next = match bytes.get(value.end) {
                Some(..=b' ') => after_spaces(lanes, bytes, value.end),
                _ => value.end,
            };
            if let Some(b',' | b'}' | b']') = bytes.get(next) {
                self.at = next;
                return value;
            }
        }
        let value;
        (value, self.at, self.place) = odd_value(bytes, start, is_member);
        value
    }

    /// `container` with its end, or the code that it starts.
    #[inline(always)]
    fn unless_in_code(&mut self, lanes: impl Lanes, text: &str, container: Token, is_member: bool) -> Token {
        let bytes = text.as_bytes();
        let Some(end) = container_end(lanes, text, container.start) else { return container };
        self.resume_at(end);
        if !matches!(bytes.get(end), Some(b',' | b'}' | b']')) {
            let next = after_trivia(bytes, end);
            if is_operator(bytes, next, is_member) && (is_member || token::word(bytes, next).is_none()) {
                self.at = code_end(bytes, next, false);
                return Token { kind: Kind::Code, end: self.at, ..container };
            }
        }
        Token { end, ..container }
    }
}

#[inline(always)]
fn after_spaces(lanes: impl Lanes, bytes: &[u8], at: usize) -> usize {
    let found = lanes.find(
        bytes,
        at..bytes.len(),
        #[inline(always)]
        |block| !block.at_most(b' '),
    );
    found.unwrap_or(bytes.len())
}

/// Any key, and the offset after its colon. If there is none, the end of the code at `start`.
#[cold]
fn odd_key(bytes: &[u8], start: usize) -> (Option<Quoted>, usize) {
    match token::key(bytes, start) {
        Ok((key, after)) => (Some(key), after),
        Err(end) => (None, code_end(bytes, end, end > start)),
    }
}

/// Any value, and where the walk is after it.
#[cold]
fn odd_value(bytes: &[u8], at: usize, is_member: bool) -> (Token, usize, Place) {
    let start = after_trivia(bytes, at);
    let cut = |token| (token, bytes.len(), Place::CutOff);
    let missing = Token { start, ..Token::MISSING };
    let literal = match bytes.get(start) {
        Some(&bracket @ (b'{' | b'[')) => {
            return (Token::container(bracket, start), start, Place::OnContainer);
        }
        Some(b'"' | b'\'') => Some(Token::string(token::string(bytes, start, ends_string))),
        _ => token::word(bytes, start),
    };
    if let Some(value) = literal {
        if value.end > bytes.len() {
            return cut(missing);
        }
        let next = after_trivia(bytes, value.end);
        if next == bytes.len() {
            return cut(if value.kind == Kind::Number { missing } else { value });
        }
        let runs_on = name_end(bytes, value.end, b"") > value.end;
        if !runs_on && !is_operator(bytes, next, is_member) {
            return (value, next, Place::Between);
        }
    }
    match code_end(bytes, literal.map_or(start, |value| value.end), literal.is_some()) {
        end if end == bytes.len() => cut(missing),
        end => (Token { kind: Kind::Code, start, end }, end, Place::Between),
    }
}

/// Whether what stands at `at`, after a literal, makes it part of some code. It does not if it is a
/// separator, or starts the next child.
fn is_operator(bytes: &[u8], at: usize, is_member: bool) -> bool {
    match bytes.get(at) {
        None | Some(b',' | b':' | b';' | b'}' | b']' | b'"' | b'\'') => false,
        Some(b'{' | b'[' | b'!') => is_member,
        Some(_) if is_member => token::key(bytes, at).is_err(),
        Some(_) => name_end(bytes, at, b"") == at,
    }
}
