//! Splits one line at any separator, by searching for it.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem::Finder;
use memchr::{memchr, memchr2};
use scrapec_runtime::{Backtracking, Error, Text};

use super::row::{Row, undoubled};

pub(super) enum Search {
    Text(Box<Finder<'static>>),
    Matches(Backtracking),
}

impl Search {
    /// Reads the row at `start`, and gives where the next one starts. `None` if it is not whole.
    pub fn split_row<'a>(
        &self,
        text: &'a str,
        start: usize,
        is_last: bool,
        row: &mut Row<'_, 'a>,
    ) -> Result<Option<usize>, Error> {
        let bytes = text.as_bytes();
        let line_from = |at: usize| end_of_line(text, at, is_last);
        let Some((mut line_end, mut next_row)) = line_from(start) else { return Ok(None) };
        let mut at = start;
        loop {
            let mut quoted = None;
            if bytes.get(at) == Some(&b'"') {
                let Some((content, after)) = unquote(text, at + 1) else { return Ok(None) };
                if after > line_end {
                    let Some(line) = line_from(after) else { return Ok(None) };
                    (line_end, next_row) = line;
                }
                (quoted, at) = (Some(content), after);
            }
            let separator = self.find(&text[start..line_end], at - start)?;
            let rest = &text[at..separator.as_ref().map_or(line_end, |found| start + found.start)];
            match quoted {
                Some(content) if rest.is_empty() => row.push(content),
                Some(content) => row.push(Cow::Owned(content.into_owned() + rest)),
                None => row.push_unquoted(rest),
            }
            let Some(separator) = separator else { return Ok(Some(next_row)) };
            at = start + separator.end;
        }
    }

    #[inline]
    pub fn find(&self, line: &str, mut from: usize) -> Result<Option<Range<usize>>, Error> {
        let regex = match self {
            Search::Text(finder) => {
                let start = finder.find(&line.as_bytes()[from..]).map(|found| from + found);
                return Ok(start.map(|start| start..start + finder.needle().len()));
            }
            Search::Matches(regex) => regex,
        };
        while let Some(found) = regex.search(line, from)?.map(|groups| groups[0].clone()) {
            match line[found.end..].chars().next() {
                _ if !found.is_empty() => return Ok(Some(found)),
                Some(next) => from = found.end + next.len_utf8(),
                None => break,
            }
        }
        Ok(None)
    }
}

/// Where the line that holds `at` ends, and where the next starts. `None` if that depends on text yet to come.
pub fn end_of_line(text: &str, at: usize, is_last: bool) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    let end = memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length);
    match bytes[end..] {
        [] | [b'\r'] => is_last.then_some((end, bytes.len())),
        [b'\r', b'\n', ..] => Some((end, end + 2)),
        _ => Some((end, end + 1)),
    }
}

/// The content of a quoted cell that starts at `start`, and the place after its closing quote.
pub fn unquote(text: &str, start: usize) -> Option<(Text<'_>, usize)> {
    let mut end = start + memchr(b'"', &text.as_bytes()[start..])?;
    let first_quote = end;
    while text.as_bytes().get(end + 1) == Some(&b'"') {
        end += 2 + memchr(b'"', &text.as_bytes()[end + 2..])?;
    }
    Some((undoubled(&text[start..end], end > first_quote), end + 1))
}
