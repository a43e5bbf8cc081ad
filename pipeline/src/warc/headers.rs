//! The header blocks of WARC and HTTP, as leniently as archives need: any line ends, any bytes.

use memchr::{memchr, memchr_iter};

/// A first line, and then lines of `Name: value`.
#[derive(Clone, Copy)]
pub(super) struct Headers<'a>(pub(super) &'a [u8]);

impl<'a> Headers<'a> {
    /// Splits off the headers, through their blank line.
    pub(super) fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let end = memchr_iter(b'\n', bytes).find_map(|at| match bytes[at + 1..] {
            [b'\n', ..] => Some(at + 2),
            [b'\r', b'\n', ..] => Some(at + 3),
            _ => None,
        })?;
        Some((Headers(&bytes[..end]), &bytes[end..]))
    }

    /// The values of the fields with this name. A folded one keeps its line breaks.
    pub(super) fn all(self, name: &'static str) -> impl Iterator<Item = &'a [u8]> {
        memchr_iter(b'\n', self.0).filter_map(move |at| {
            let (start, rest) = self.0[at + 1..].split_at_checked(name.len())?;
            let value = start.eq_ignore_ascii_case(name.as_bytes()).then_some(rest)?.strip_prefix(b":")?;
            let end = memchr_iter(b'\n', value).find(|at| !matches!(value.get(at + 1), Some(b' ' | b'\t')));
            Some(value[..end.unwrap_or(value.len())].trim_ascii())
        })
    }

    pub(super) fn get(self, name: &'static str) -> Option<&'a [u8]> {
        self.all(name).next()
    }

    pub(super) fn content_length(self) -> Option<u64> {
        str::from_utf8(self.get("Content-Length")?).ok()?.parse().ok()
    }

    /// The status, if these are the headers of an HTTP response.
    pub(super) fn status(self) -> Option<u16> {
        let line = &self.0[..memchr(b'\n', self.0).unwrap_or(self.0.len())];
        let mut words =
            line.strip_prefix(b"HTTP/")?.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        str::from_utf8(words.nth(1)?).ok()?.parse().ok()
    }
}
