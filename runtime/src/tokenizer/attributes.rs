//! The standard's attribute states. They find both a tag's attributes and its end.

use std::ops::Range;

/// Whether `byte` ends a tag's name.
#[inline(always)]
pub(crate) const fn ends_name(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\n' | b'\x0C' | b'\r' | b' ' | b'/' | b'>')
}

/// Where an attribute is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The name.
    pub name: Range<usize>,
    /// The value, without its quotes. It is empty if there is none.
    pub value: Range<usize>,
}

/// Where a tag ends, and how.
pub struct TagEnd {
    /// The offset after its `>`.
    pub end: usize,
    /// It ends in `/>`.
    pub self_closing: bool,
}

/// Reads a tag's attributes in source order.
#[derive(Clone)]
pub struct Attributes<'a> {
    input: &'a [u8],
    at: usize,
    after_slash: bool,
}

impl<'a> Attributes<'a> {
    /// Starts at `at`, just after a tag's name.
    #[inline]
    pub(crate) fn new(input: &'a [u8], at: usize) -> Self {
        Attributes { input, at, after_slash: false }
    }

    /// Those of the tag that starts at `tag_start`.
    #[inline]
    pub(crate) fn of_tag(input: &'a [u8], tag_start: usize) -> Self {
        Attributes::new(input, super::name_range(input, tag_start).end)
    }

    /// Passes the remaining attributes. `None` if the input ends inside the tag.
    pub fn finish(mut self) -> Option<TagEnd> {
        while self.next().is_some() {}
        (self.at < self.input.len()).then_some(TagEnd { end: self.at + 1, self_closing: self.after_slash })
    }

    /// Moves to the next byte that `stops`, and gives it.
    #[inline(always)]
    fn skip_until(&mut self, stops: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            let byte = *self.input.get(self.at)?;
            if stops(byte) {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline(always)]
    fn value(&mut self) -> Option<Range<usize>> {
        let first = self.skip_until(|byte| !byte.is_ascii_whitespace())?;
        let start = self.at;
        if first != b'"' && first != b'\'' {
            self.skip_until(|byte| byte == b'>' || byte.is_ascii_whitespace())?;
            return Some(start..self.at);
        }
        self.at = self.input.len();
        let end = start + 1 + memchr::memchr(first, &self.input[start + 1..])?;
        self.at = end + 1;
        Some(start + 1..end)
    }
}

impl Iterator for Attributes<'_> {
    type Item = Attribute;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute> {
        let before = self.at;
        if self.skip_until(|byte| byte != b'/' && !byte.is_ascii_whitespace())? == b'>' {
            self.after_slash |= self.at > before && self.input[self.at - 1] == b'/';
            return None;
        }
        // A name may start with `=`.
        let start = self.at;
        self.at += 1;
        self.skip_until(|byte| byte == b'=' || ends_name(byte))?;
        let name = start..self.at;
        if self.skip_until(|byte| !byte.is_ascii_whitespace())? != b'=' {
            return Some(Attribute { value: name.end..name.end, name });
        }
        self.at += 1;
        Some(Attribute { name, value: self.value()? })
    }
}
