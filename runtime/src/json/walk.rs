//! The lenient grammar: steps from one child of an array or object to the next.
//!
//! What well-formed JSON has is read inline, and all else by cold functions. On any text, a walk ends
//! at the bracket where skipping the whole container would end.

use super::code::code_end;
use super::skip::{Quoted, container_end, short_quoted};
use super::token::{self, Kind, Token, after_trivia, ends_string, name_end, plain_word};
use crate::simd::{Lanes, near};

/// A place among the children of a container. Once it has given `None` it must not be stepped again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    at: usize,
    place: Place,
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
        Walk { at: bracket + 1, place: Place::Between }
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

    /// Whether the last child given is a container that has not been skipped yet.
    #[inline(always)]
    pub fn is_on_container(&self) -> bool {
        self.place == Place::OnContainer
    }

    /// The next element. It is missing if the end of the text cuts it.
    #[inline(always)]
    pub fn next_element(&mut self, lanes: impl Lanes, text: &str) -> Option<Token> {
        self.reach_child(lanes, text)?;
        Some(self.value(lanes, text.as_bytes(), false))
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
            let value = self.value(lanes, bytes, true);
            if value.kind != Kind::Code && wanted.is_none_or(|wanted| key.is(text, wanted)) {
                return Some((key, value));
            }
        }
    }

    /// The next element, if it is an array or object. If not, the walk stays where it is.
    #[inline(always)]
    pub fn next_usual_container(&mut self, bytes: &[u8]) -> Option<Token> {
        let start = self.usual_start(bytes).filter(|_| self.place == Place::Between)?;
        let bracket @ (b'{' | b'[') = *bytes.get(start)? else { return None };
        (self.at, self.place) = (start, Place::OnContainer);
        Some(Token::container(bracket, start))
    }

    /// The offset after a comma and any spaces.
    #[inline(always)]
    fn usual_start(&self, bytes: &[u8]) -> Option<usize> {
        Some(match bytes.get(self.at..self.at + 2)? {
            [b',', b'!'..=u8::MAX] => self.at + 1,
            [b',' | ..=b' ', _] => after_spaces(bytes, self.at + 1),
            _ => self.at,
        })
    }

    /// The quotes and backslashes ahead of the walk.
    #[inline(always)]
    pub fn stops<'b>(&self, bytes: &'b [u8]) -> impl Iterator<Item = usize> + use<'b> {
        near::places::<64>(bytes, self.at..bytes.len(), |near| near.equal(b'"') | near.equal(b'\\'))
    }

    /// As [`Walk::next_member`] for any key, but only if the member is plain JSON and its key has no escape.
    /// If not, the walk stays where it is. It must not be on a container.
    ///
    /// The [`stops`](Walk::stops) keep in step with the walk until this gives a container or nothing. So the
    /// search for them does not wait for each member, as a search from the start of each string would.
    #[inline(always)]
    pub fn next_usual_member(
        &mut self,
        bytes: &[u8],
        stops: &mut impl Iterator<Item = usize>,
    ) -> Option<(Quoted, Token)> {
        let quote = self.usual_start(bytes).filter(|&start| bytes.get(start) == Some(&b'"'))?;
        stops.next();
        let key = Quoted { start: quote + 1, end: stops.next()?, has_escapes: false };
        let (first, start) = match *bytes[key.end..].first_chunk()? {
            [b'"', b':', b' ', first] => (first, key.end + 3),
            [b'"', b':', first, _] => (first, key.end + 2),
            _ => return None,
        };
        let value = match first {
            b'"' => {
                stops.next();
                let (mut end, mut has_escapes) = (stops.next()?, false);
                while bytes[end] == b'\\' {
                    if matches!(bytes.get(end + 1)?, b'"' | b'\\') {
                        stops.next();
                    }
                    (end, has_escapes) = (stops.next()?, true);
                }
                Token::string(Quoted { start: start + 1, end, has_escapes })
            }
            b'{' | b'[' => {
                (self.at, self.place) = (start, Place::OnContainer);
                return Some((key, Token::container(first, start)));
            }
            _ => plain_word(bytes, start)?,
        };
        self.at = separator_after(bytes, value.end)?;
        Some((key, value))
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
                Some(..b' ') => self.at = after_spaces(bytes, self.at),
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
            let key = short_quoted::<16>(lanes, bytes, self.at);
            let colon = match bytes.get(key.end + 1..) {
                Some([b':', ..]) => Some(key.end + 1),
                Some([b' ', b':', ..]) => Some(key.end + 2),
                _ => None,
            };
            if let Some(colon) = colon {
                self.at = colon + 1;
                // A loop has a branch, which is guessed, where an addition would wait for the byte.
                while bytes.get(self.at) == Some(&b' ') {
                    self.at += 1;
                }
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
            Some(b'"') => Some(Token::string(short_quoted::<32>(lanes, bytes, start))),
            Some(&bracket @ (b'{' | b'[')) => {
                self.place = Place::OnContainer;
                return Token::container(bracket, start);
            }
            _ => plain_word(bytes, start),
        };
        if let Some(value) = plain
            && let Some(separator) = separator_after(bytes, value.end)
        {
            self.at = separator;
            return value;
        }
        let value;
        (value, self.at, self.place) = odd_value(bytes, start, is_member);
        value
    }

    /// The `container` just given with its `end`, or else the code that it starts, such as `[1, 2].join()`.
    #[inline]
    pub fn pass(&mut self, bytes: &[u8], container: Token, end: usize, is_member: bool) -> Token {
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

/// Where the comma or closing bracket is, if only spaces part one from a value's `end`.
#[inline(always)]
fn separator_after(bytes: &[u8], end: usize) -> Option<usize> {
    let next = match bytes.get(end) {
        Some(b',') => return Some(end),
        Some(..=b' ') => after_spaces(bytes, end),
        _ => end,
    };
    matches!(bytes.get(next), Some(b',' | b'}' | b']')).then_some(next)
}

/// Indentation repeats, so these branches are guessed, where a vector search would be waited for.
#[inline(always)]
fn after_spaces(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match &bytes[at..] {
            rest if rest.starts_with(b"    ") => at += 4,
            [..=b' ', ..] => at += 1,
            _ => return at,
        }
    }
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
