//! The standard's attribute states. They find both a tag's attributes and its end.

use std::ops::Range;

use crate::case::same_name;
use crate::simd::near;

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

    /// The first attribute called `name`, in any case. Its value is left empty unless `WITH_VALUE`.
    #[inline(always)]
    pub(crate) fn named<const WITH_VALUE: bool>(&mut self, name: &str) -> Option<Attribute> {
        let (input, name) = (self.input, name.as_bytes());
        loop {
            let Some(found) = self.usual_name() else {
                match self.next_exactly()? {
                    attribute if same_name(&input[attribute.name.clone()], name) => return Some(attribute),
                    _ => continue,
                }
            };
            // An ASCII name equals only an ASCII name.
            let is_wanted = found.len() == name.len() && same_name(&input[found.clone()], name);
            let value = if is_wanted && !WITH_VALUE { 0..0 } else { self.quoted(found.end + 2, b'"')? };
            if is_wanted {
                return Some(Attribute { name: found, value });
            }
        }
    }

    /// How far it has read.
    #[inline(always)]
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    /// The next name, if it is ASCII and stands between one space and `="`, as nearly all do.
    #[inline(always)]
    fn usual_name(&self) -> Option<Range<usize>> {
        const LONGEST: usize = 32;
        let (b' ', rest) = self.input.get(self.at..)?.split_first()? else { return None };
        let stops = near::bits::<LONGEST>(rest, 0, |bytes| {
            bytes.at_most(b' ')
                | bytes.equal(b'=')
                | bytes.equal(b'/')
                | bytes.equal(b'>')
                | !bytes.at_most(0x7F)
        });
        let length = (stops | 1 << LONGEST).trailing_zeros() as usize;
        (length > 0 && rest.get(length..)?.first_chunk() == Some(b"=\""))
            .then_some(self.at + 1..self.at + 1 + length)
    }

    /// Passes a value that starts at `start`, and the `quote` that ends it.
    #[inline(always)]
    fn quoted(&mut self, start: usize, quote: u8) -> Option<Range<usize>> {
        self.at = self.input.len();
        let end = near::places::<64>(self.input, start..self.at, |bytes| bytes.equal(quote)).next()?;
        self.at = end + 1;
        Some(start..end)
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
        self.quoted(start + 1, first)
    }

    #[inline(never)]
    fn next_exactly(&mut self) -> Option<Attribute> {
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

impl Iterator for Attributes<'_> {
    type Item = Attribute;

    #[inline(always)]
    fn next(&mut self) -> Option<Attribute> {
        match self.usual_name() {
            Some(name) => Some(Attribute { value: self.quoted(name.end + 2, b'"')?, name }),
            None => self.next_exactly(),
        }
    }
}
