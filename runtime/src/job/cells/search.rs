//! Splits one line at any separator, by searching for it.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr;
use memchr::memmem::Finder;

use super::row::{Row, before_return, undoubled};
use crate::{Backtracking, Error, Text};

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
        let line_from = |at: usize| match memchr(b'\n', &bytes[at..]) {
            Some(length) => Some((before_return(bytes, at..at + length), at + length + 1)),
            None => is_last.then_some((bytes.len(), bytes.len())),
        };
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
    fn find(&self, line: &str, mut from: usize) -> Result<Option<Range<usize>>, Error> {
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

/// The content of a quoted cell that starts at `start`, and the place after its closing quote.
fn unquote(text: &str, start: usize) -> Option<(Text<'_>, usize)> {
    let mut end = start + memchr(b'"', &text.as_bytes()[start..])?;
    let first_quote = end;
    while text.as_bytes().get(end + 1) == Some(&b'"') {
        end += 2 + memchr(b'"', &text.as_bytes()[end + 2..])?;
    }
    Some((undoubled(&text[start..end], end > first_quote), end + 1))
}
