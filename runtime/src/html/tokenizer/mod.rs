//! WHATWG tokenization. Tokens are ranges of the input: attributes are read, and text is decoded,
//! only when someone asks.

mod attributes;
mod doctype;
mod marks;
pub(crate) mod markup;
mod plain;
mod raw_text;
mod token;

pub(crate) use attributes::ends_name;
pub use attributes::{Attribute, Attributes, TagEnd};
pub use doctype::Doctype;
use marks::Marks;
use markup::Markup;
pub use markup::Syntax;
pub(crate) use plain::PlainTag;
pub(crate) use token::name_range;
pub use token::{Token, TokenKind, comment_text};

use crate::{Instructions, Name, TextKind};

/// An unfinished token up to this long is read again with every chunk.
const SHORT_TOKEN: usize = 4096;

/// How the tokenizer reads what comes next. A tree rule sets it after a start tag, and the name is
/// that of the end tag which leads back to `Data`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Text and markup.
    Data,
    /// Text with references.
    Rcdata(&'static str),
    /// Text as it stands.
    RawText(&'static str),
    /// A script.
    ScriptData(&'static str),
    /// Text as it stands, to the end of the input.
    Plaintext,
    /// A CDATA section.
    Cdata,
}

impl State {
    /// The state for the content of an HTML element. `noscript` is left to the tree rule.
    pub const fn inside(element: Name) -> State {
        match element {
            Name::TITLE | Name::TEXTAREA => State::Rcdata(element.spelling()),
            Name::STYLE | Name::XMP | Name::IFRAME | Name::NOEMBED | Name::NOFRAMES => {
                State::RawText(element.spelling())
            }
            Name::SCRIPT => State::ScriptData(element.spelling()),
            Name::PLAINTEXT => State::Plaintext,
            _ => State::Data,
        }
    }

    /// Where the text ends that starts at `from` and is read in this state, if it ends in `input`.
    #[inline(always)]
    pub(crate) fn text_end(self, instructions: Instructions, input: &[u8], from: usize) -> Option<usize> {
        match self {
            State::Data => Some(from),
            State::Rcdata(name) | State::RawText(name) => raw_text::end(instructions, input, from, name),
            State::ScriptData(name) => raw_text::script_end(instructions, input, from, name),
            State::Plaintext => None,
            State::Cdata => {
                let rest = &input[from..];
                Some(from + memchr::memchr_iter(b'>', rest).find(|&at| rest[..at].ends_with(b"]]"))? - 2)
            }
        }
    }

    /// How text read in this state is decoded.
    pub const fn text_kind(self) -> TextKind {
        match self {
            State::Data => TextKind::Data,
            State::Rcdata(_) => TextKind::Rcdata,
            State::RawText(_) | State::ScriptData(_) | State::Plaintext => TextKind::Raw,
            State::Cdata => TextKind::Cdata,
        }
    }
}

/// Splits UTF-8 input of up to [`Error::MAX_DOCUMENT_BYTES`](crate::Error::MAX_DOCUMENT_BYTES) into tokens.
pub struct Tokenizer {
    /// How it reads what comes next.
    pub state: State,
    /// Departures from HTML's syntax.
    pub syntax: Syntax,
    instructions: Instructions,
    marks: Marks,
    /// No token starts before this offset.
    at: usize,
    /// The input must reach this length before an unfinished token is worth another look.
    retry_at: usize,
}

impl Tokenizer {
    /// A tokenizer at the start of a document.
    pub fn new(instructions: Instructions, syntax: Syntax) -> Self {
        Tokenizer { state: State::Data, syntax, instructions, marks: Marks::new(), at: 0, retry_at: 0 }
    }

    /// The next token of a document that is all there. The last is [`TokenKind::End`].
    #[inline(always)]
    pub fn next(&mut self, input: &[u8]) -> Token {
        self.read(input, true).unwrap_or(Token::nameless(TokenKind::End, input.len(), input.len()))
    }

    /// The next token of a document of which `input` is all that has arrived, cut anywhere.
    /// `None` asks for more. When there is no more, go on with [`Tokenizer::next`].
    pub fn next_so_far(&mut self, input: &[u8]) -> Option<Token> {
        if input.len() < self.retry_at {
            return None;
        }
        let token = self.read(input, false);
        let unfinished = input.len() - self.at;
        if token.is_none() && unfinished > SHORT_TOKEN {
            // Waiting for half as much again keeps the total work linear.
            self.retry_at = input.len() + unfinished / 2;
        }
        token
    }

    /// Whether the next token is already known to be a tag.
    #[inline(always)]
    pub(crate) fn has_tag_ahead(&self) -> bool {
        let is_tag = |tag: &PlainTag| tag.name != Name::NONE;
        matches!(self.state, State::Data) && self.marks.ahead().first().is_some_and(is_tag)
    }

    /// Hands over the plain tags that come next, for as long as `accept` takes them. This is the
    /// same as calling [`Tokenizer::next`] for each, in a loop that stays in registers.
    #[inline(always)]
    pub(crate) fn take_plain_tags(&mut self, mut accept: impl FnMut(PlainTag) -> bool) {
        if !matches!(self.state, State::Data) {
            return;
        }
        let marks = self.marks.ahead();
        let taken = marks.iter().take_while(|&&tag| tag.name != Name::NONE && accept(tag)).count();
        if let Some(last) = marks[..taken].last() {
            self.at = last.end as usize;
            self.marks.next += taken;
        }
    }

    #[inline(always)]
    fn read(&mut self, input: &[u8], complete: bool) -> Option<Token> {
        let text_end = self.state.text_end(self.instructions, input, self.at)?;
        if matches!(self.state, State::Cdata) {
            self.state = State::Data;
            self.move_to(text_end + 3);
            return Some(Token::nameless(TokenKind::CdataEnd, text_end, self.at));
        }
        if !matches!(self.state, State::Data) {
            self.state = State::Data;
            self.move_to(text_end);
            if self.marks.ahead().is_empty() {
                self.marks.shorten_stretch();
            }
        }
        self.read_data(input, complete)
    }

    #[inline(always)]
    fn read_data(&mut self, input: &[u8], complete: bool) -> Option<Token> {
        loop {
            if self.marks.ahead().is_empty() {
                self.marks.scan(self.instructions, input, self.at);
            }
            let Some(&tag) = self.marks.ahead().first() else {
                self.at = input.len();
                return None;
            };
            let (start, tag_end) = (tag.start as usize, (tag.end > 0).then_some(tag.end as usize));
            if tag.name != Name::NONE {
                let kind = if tag.is_end { TokenKind::EndTag } else { TokenKind::StartTag };
                self.marks.next += 1;
                self.at = tag.end as usize;
                return Some(Token { kind, name: tag.name, start, end: self.at });
            }
            self.at = start;
            match markup::read(input, start, tag_end, self.syntax) {
                Markup::Text { decided_at } if complete || decided_at < input.len() => {
                    self.move_to(start + 1)
                }
                Markup::Token(token) if complete || token.end < input.len() || token.name != Name::NONE => {
                    if token.kind == TokenKind::CdataStart {
                        self.state = State::Cdata;
                    }
                    self.move_to(token.end);
                    return Some(token);
                }
                _ => return None,
            }
        }
    }

    #[inline]
    pub(crate) fn move_to(&mut self, offset: usize) {
        self.at = offset;
        self.marks.skip_to(offset);
    }
}
