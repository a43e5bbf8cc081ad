//! Finds the names in a script that stand outside its comments, strings and regular expressions.

use super::code::regex_end;
use super::token::{after_trivia, name_end, string};

/// The offset of each name that does not follow a dot.
pub(super) struct Names<'s> {
    bytes: &'s [u8],
    at: usize,
    last: Last,
    open: Vec<Bracket>,
}

/// The last token, as far as it decides what the next one is.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// A `/` after it divides. After anything else it starts a regular expression.
    Operand,
    Operator,
    Dot,
    /// A keyword whose parentheses a statement follows, such as `if`.
    Control,
}

enum Bracket {
    Plain,
    Control,
    /// The `${` in a template.
    Substitution,
}

impl<'s> Names<'s> {
    pub fn new(script: &'s str) -> Self {
        Names { bytes: script.as_bytes(), at: 0, last: Last::Operator, open: Vec::new() }
    }

    /// Goes on from `end`. What is passed over must close the brackets that it opens.
    pub fn resume_at(&mut self, end: usize) {
        let follows_operator = self.bytes[..end].ends_with(b"=");
        (self.at, self.last) = (end, if follows_operator { Last::Operator } else { Last::Operand });
    }

    /// Passes a template's text, from the `` ` `` or `}` at `start` up to its end or next substitution.
    fn template(&mut self, start: usize) -> (usize, Last) {
        let mut at = start + 1;
        loop {
            match self.bytes.get(at..).unwrap_or_default() {
                [] => return (self.bytes.len(), Last::Operand),
                [b'`', ..] => return (at + 1, Last::Operand),
                [b'$', b'{', ..] => {
                    self.open.push(Bracket::Substitution);
                    return (at + 2, Last::Operator);
                }
                [b'\\', ..] => at += 2,
                _ => at += 1,
            }
        }
    }

    /// The end and kind of the token at `start`, which is no name.
    fn symbol(&mut self, start: usize) -> (usize, Last) {
        let (bytes, next) = (self.bytes, start + 1);
        match &bytes[start..] {
            [b'"' | b'\'', ..] => (bytes.len().min(string(bytes, start, |_| true).end + 1), Last::Operand),
            [b'`', ..] => self.template(start),
            [b'/', ..] if self.last != Last::Operand => (regex_end(bytes, start, false), Last::Operand),
            // A browser reads the rest of this line as a comment.
            line @ [b'<', b'!', b'-', b'-', ..] => {
                (start + memchr::memchr2(b'\n', b'\r', line).unwrap_or(line.len()), self.last)
            }
            [b'+', b'+', ..] | [b'-', b'-', ..] => (next + 1, self.last),
            [b'.' | b'#', ..] => (next, Last::Dot),
            [b'(' | b'[' | b'{', ..] => {
                self.open.push(if self.last == Last::Control { Bracket::Control } else { Bracket::Plain });
                (next, Last::Operator)
            }
            [closer @ (b')' | b']' | b'}'), ..] => match self.open.pop() {
                Some(Bracket::Substitution) => self.template(start),
                Some(Bracket::Plain) if *closer != b'}' => (next, Last::Operand),
                _ => (next, Last::Operator),
            },
            _ => (next, Last::Operator),
        }
    }
}

impl Iterator for Names<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        loop {
            let start = Some(after_trivia(self.bytes, self.at)).filter(|&start| start < self.bytes.len())?;
            let (end, is_property) = (name_end(self.bytes, start, b""), self.last == Last::Dot);
            (self.at, self.last) = match &self.bytes[start..end] {
                [] => self.symbol(start),
                _ if is_property => (end, Last::Operand),
                b"if" | b"for" | b"while" | b"with" => (end, Last::Control),
                b"await" | b"case" | b"delete" | b"do" | b"else" | b"in" | b"instanceof" | b"new"
                | b"return" | b"throw" | b"typeof" | b"void" | b"yield" => (end, Last::Operator),
                _ => {
                    self.resume_at(end);
                    return Some(start);
                }
            };
        }
    }
}
