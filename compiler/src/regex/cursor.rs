//! What the translators of regexes share: a place in the source, and ways to write characters.

use std::fmt::Write;
use std::ops::Range;

use crate::mistake::Mistake;

pub(crate) fn invalid(syntax: &str, span: Range<usize>, reason: &str) -> Mistake {
    Mistake::new(span, format!("invalid regex: {reason}"))
        .help(format!("regexes have the syntax of {syntax}; `\\` makes punctuation literal"))
}

/// Appends the regex that matches just `c`.
pub(crate) fn push_literal(c: char, output: &mut String) {
    if r"\.+*?()|[]{}^$".contains(c) {
        output.push('\\');
    }
    output.push(c);
}

/// Appends a range to the members of a class, and with `both_cases` the other case of its ASCII letters.
pub(crate) fn push_range(low: char, high: char, both_cases: bool, members: &mut String) {
    push_member(low, members);
    if low < high {
        members.push('-');
        push_member(high, members);
    }
    if both_cases {
        let letters =
            (b'A'..=b'Z').chain(b'a'..=b'z').filter(|&letter| (low..=high).contains(&letter.into()));
        members.extend(letters.map(|letter| char::from(letter ^ (b'a' - b'A'))));
    }
}

fn push_member(c: char, members: &mut String) {
    if r"\[]^-&~:".contains(c) { _ = write!(members, r"\x{:02X}", u32::from(c)) } else { members.push(c) }
}

pub(crate) struct Cursor<'t> {
    /// Whose regex it is, for messages.
    syntax: &'static str,
    length: usize,
    pub rest: &'t str,
    /// Where the construct being read starts.
    pub start: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(syntax: &'static str, source: &'t str) -> Self {
        Cursor { syntax, length: source.len(), rest: source, start: 0 }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn mistake(&self, reason: &str) -> Mistake {
        invalid(self.syntax, self.start..self.offset(), reason)
    }

    /// Takes the first character of a construct.
    pub fn begin(&mut self) -> Option<char> {
        self.start = self.offset();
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
