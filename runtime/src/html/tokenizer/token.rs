//! What the tokenizer hands over.

use std::ops::Range;

use super::attributes::{Attributes, ends_name};
use crate::Name;

/// The kinds of markup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// `<a href=x>`
    StartTag,
    /// `</a>`
    EndTag,
    /// `<!-- -->`, and the malformed markup that the standard makes a comment.
    Comment,
    /// `<!DOCTYPE html>`
    Doctype,
    /// `<![CDATA[`
    CdataStart,
    /// `]]>`
    CdataEnd,
    /// Markup that stands for nothing: `</>`, a tag cut off by the end, an XML processing instruction.
    Ignored,
    /// The end of the input.
    End,
}

/// A piece of markup. Text is no token: it is whatever lies between two of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// A tag's name.
    pub name: Name,
    /// Where it starts in the input.
    pub start: usize,
    /// Where it ends in the input.
    pub end: usize,
}

impl Token {
    pub(super) fn nameless(kind: TokenKind, start: usize, end: usize) -> Token {
        Token { kind, name: Name::NONE, start, end }
    }

    /// Where a tag's name is written.
    pub fn name_range(&self, input: &[u8]) -> Range<usize> {
        name_range(input, self.start)
    }

    /// A tag's attributes, repeated names included.
    pub fn attributes<'a>(&self, input: &'a [u8]) -> Attributes<'a> {
        Attributes::new(input, self.name_range(input).end)
    }

    /// Whether a tag ends in `/>`, with a slash that is not part of a value.
    pub fn is_self_closing(&self, input: &[u8]) -> bool {
        input[..self.end].ends_with(b"/>")
            && self.attributes(input).finish().is_some_and(|end| end.self_closing)
    }
}

/// Where the name of the tag that starts at `tag_start` is written.
#[inline]
pub(crate) fn name_range(input: &[u8], tag_start: usize) -> Range<usize> {
    let before =
        input[tag_start + 1..].iter().take_while(|&&byte| byte == b'/' || byte.is_ascii_whitespace());
    let start = tag_start + 1 + before.count();
    start..start + input[start..].iter().take_while(|&&byte| !ends_name(byte)).count()
}

/// The undecoded text of a comment, given the token's source.
pub fn comment_text(source: &str) -> &str {
    if let Some(text) = source.strip_prefix("<!--") {
        if matches!(text, ">" | "->") {
            return "";
        }
        // The last three are what is left of a closing mark when the input ends inside it.
        return ["-->", "--!>", "--!", "--", "-"]
            .iter()
            .find_map(|end| text.strip_suffix(end))
            .unwrap_or(text);
    }
    let text = &source[if source.starts_with("<?") { 1 } else { 2 }..];
    text.strip_suffix('>').unwrap_or(text)
}
