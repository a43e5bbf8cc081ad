//! A place in a regex or a replacement.

use std::ops::Range;

use crate::Mistake;

pub(super) fn invalid(span: Range<usize>, reason: &str) -> Mistake {
    Mistake::new(span, format!("invalid regex: {reason}"))
        .help("regexes have the syntax of Python 2.7; `\\` makes punctuation literal")
}

pub(super) struct Cursor<'t> {
    length: usize,
    pub rest: &'t str,
    /// Where the construct being read starts.
    pub start: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(source: &'t str) -> Self {
        Cursor { length: source.len(), rest: source, start: 0 }
    }

    pub fn mistake(&self, reason: &str) -> Mistake {
        invalid(self.start..self.length - self.rest.len(), reason)
    }

    /// Takes the first character of a construct.
    pub fn begin(&mut self) -> Option<char> {
        self.start = self.length - self.rest.len();
        self.next()
    }

    pub fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

    /// Takes what precedes `end`, and `end` too.
    pub fn until(&mut self, end: char) -> Option<&'t str> {
        let (before, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(before)
    }

    /// Takes up to `most` digits.
    pub fn digits(&mut self, most: usize, radix: u32) -> &'t str {
        let count = self.rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        digits
    }

    /// Takes an octal escape. Outside a class it starts with 0 or has three digits, or else it is a group.
    pub fn octal(&mut self, is_in_class: bool) -> Option<char> {
        let before = self.rest;
        let digits = self.digits(3, 8);
        if !is_in_class && digits.len() < 3 && !digits.starts_with('0') {
            self.rest = before;
            return None;
        }
        u16::from_str_radix(digits, 8).ok().map(|code| char::from(code as u8))
    }
}
