//! Splits lines of text into rows of cells.
//!
//! The `csv` crate cannot: it takes one byte as the separator, and does not tell which cells were quoted.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr;
use memchr::memmem::Finder;

use super::{Cell, Column, Table};
use crate::simd::{BLOCK, Block, Lanes, with_lanes};
use crate::{Backtracking, Error, Instructions, Text};

/// What stands between the cells of a line.
#[derive(Clone, Debug)]
pub enum Separator {
    /// Text that is not empty.
    Text {
        /// That text.
        text: String,
    },
    /// Any match that is not empty.
    Matches {
        /// What is matched, within the line.
        regex: Backtracking,
    },
}

enum Search {
    Text(Box<Finder<'static>>),
    Matches(Backtracking),
}

/// Makes rows of lines.
pub struct Splitter {
    search: Search,
    /// The separator, if lines can be split a block at a time.
    byte: Option<u8>,
    columns: Vec<Column>,
}

impl Splitter {
    /// `columns` are in order.
    pub fn new(separator: &Separator, columns: &[Column]) -> Splitter {
        let (search, byte) = match separator {
            Separator::Text { text } => {
                let byte = Some(text.as_bytes()[0]).filter(|&byte| text.len() == 1 && byte != b'"');
                (Search::Text(Box::new(Finder::new(text).into_owned())), byte)
            }
            Separator::Matches { regex } => (Search::Matches(regex.clone()), None),
        };
        Splitter { search, byte, columns: columns.to_vec() }
    }

    /// Adds rows to `table` until it is full or `text` has no further whole one, and gives the number
    /// of bytes that they took. Unless it `is_last`, more text follows.
    pub fn split<'a>(&self, text: &'a str, is_last: bool, table: &mut Table<'a>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            if let Some(separator) = self.byte {
                at = self.split_by_blocks(separator, text, at, table);
            }
            if at == text.len() || table.is_full() {
                return Ok(at);
            }
            let mut row = Row::new(&self.columns, table.push_row());
            let Some(end) = self.search.split_row(text, at, is_last, &mut row)? else {
                table.pop_row();
                return Ok(at);
            };

            at = end;
        }
    }

    /// Takes whole rows from `start` on, and gives where it stopped. It leaves a row that has text after
    /// a closing quote, which is rare.
    fn split_by_blocks<'a>(
        &self,
        separator: u8,
        text: &'a str,
        start: usize,
        table: &mut Table<'a>,
    ) -> usize {
        with_lanes!(Instructions::best(), lanes => {
            let mut marks = Marks { lanes, bytes: text.as_bytes(), separator, block_end: start, bits: 0 };
            let mut row_start = start;
            while !table.is_full() {
                let Some(end) = marks.split_row(text, row_start, Row::new(&self.columns, table.push_row())) else {
                    table.pop_row();
                    break;
                };
                row_start = end;
            }
            row_start
        })
    }
}

/// The separators, line ends and quotes of a text, in order.
struct Marks<'t, L> {
    lanes: L,
    bytes: &'t [u8],
    separator: u8,
    /// The end of the block whose further marks are `bits`.
    block_end: usize,
    bits: u64,
}

impl<L: Lanes> Marks<'_, L> {
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, u8)> {
        while self.bits == 0 && self.block_end < self.bytes.len() {
            let block = self.lanes.load(self.bytes, self.block_end);
            self.bits = block.equal(self.separator) | block.equal(b'\n') | block.equal(b'"');
            self.block_end += BLOCK;
        }
        // With no mark left, this is past the end.
        let at = self.block_end + self.bits.trailing_zeros() as usize - BLOCK;
        self.bits &= self.bits.wrapping_sub(1);
        Some((at, *self.bytes.get(at)?))
    }

    #[inline(always)]
    fn split_row<'a>(&mut self, text: &'a str, mut cell_start: usize, mut row: Row<'_, 'a>) -> Option<usize> {
        loop {
            let (mut at, mut mark) = self.next()?;
            let mut quoted = None;
            if mark == b'"' && at == cell_start {
                let (end, has_quotes) = self.closing_quote()?;
                (quoted, cell_start) = (Some(undoubled(&text[at + 1..end], has_quotes)), end + 1);
            }
            while mark == b'"' {
                (at, mark) = self.next()?;
            }
            let end = if mark == b'\n' { before_return(self.bytes, cell_start..at) } else { at };
            match quoted {
                None => row.push_unquoted(&text[cell_start..end]),
                Some(content) if end == cell_start => row.push(content),
                Some(_) => return None,
            }
            if mark == b'\n' {
                return Some(at + 1);
            }
            cell_start = at + 1;
        }
    }

    /// Where it is, and whether doubled quotes come before it.
    #[inline(always)]
    fn closing_quote(&mut self) -> Option<(usize, bool)> {
        let mut has_quotes = false;
        loop {
            match self.next()? {
                (at, b'"') if self.bytes.get(at + 1) != Some(&b'"') => return Some((at, has_quotes)),
                (_, b'"') => has_quotes = self.next().is_some(),
                _ => {}
            }
        }
    }
}

impl Search {
    /// Reads the row at `start`, and gives where the next one starts. `None` if it is not whole.
    fn split_row<'a>(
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

/// The end of a line's last cell, which is before the CR of a CRLF.
#[inline(always)]
fn before_return(bytes: &[u8], cell: Range<usize>) -> usize {
    cell.end - usize::from(!cell.is_empty() && bytes[cell.end - 1] == b'\r')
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

#[inline(always)]
fn undoubled(content: &str, has_quotes: bool) -> Text<'_> {
    if has_quotes { content.replace("\"\"", "\"").into() } else { content.into() }
}

/// A row being filled from left to right.
struct Row<'r, 'a> {
    /// Those that have no value yet.
    columns: &'r [Column],
    cells: &'r mut [Cell<'a>],
    position: usize,
}

impl<'r, 'a> Row<'r, 'a> {
    #[inline(always)]
    fn new(columns: &'r [Column], cells: &'r mut [Cell<'a>]) -> Self {
        Row { columns, cells, position: 0 }
    }

    /// An empty cell counts only once a later one does.
    #[inline(always)]
    fn push_unquoted(&mut self, text: &'a str) {
        if text.is_empty() { self.position += 1 } else { self.push(Cow::Borrowed(text)) }
    }

    #[inline(always)]
    fn push(&mut self, text: Text<'a>) {
        let position = self.position;
        self.position += 1;
        while let Some((column, later)) =
            self.columns.split_first().filter(|(next, _)| next.position <= position)
        {
            self.columns = later;
            if column.position == position {
                self.cells[column.element].text = Some(text);
                return;
            }
            self.cells[column.element].text = Some(Cow::Borrowed(""));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows of `text`, which comes in two parts.
    fn rows(splitter: &Splitter, text: &str, cut: usize) -> Vec<Vec<Option<String>>> {
        let mut table = Table::new(3);
        let used = splitter.split(&text[..cut], false, &mut table).unwrap();
        splitter.split(&text[used..], true, &mut table).unwrap();
        table
            .rows()
            .map(|row| row.iter().map(|cell| cell.text.as_deref().map(str::to_owned)).collect())
            .collect()
    }

    #[test]
    fn blocks_and_searches_give_the_same_rows_wherever_the_text_is_cut() {
        let columns = [0, 1, 3].into_iter().zip(0..).map(|(position, element)| Column { position, element });
        let columns = Vec::from_iter(columns);
        let by_blocks = Splitter::new(&Separator::Text { text: ",".into() }, &columns);
        let by_regex =
            Splitter::new(&Separator::Matches { regex: Backtracking::new("[,]", "").unwrap() }, &columns);
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..3000 {
            let parts = ["a", "long enough", ",", ",", "\n", "\r\n", "\r", "\"", "\"\"", "\",\""];
            let text: String = (0..random.usize(..60)).map(|_| random.choice(parts).unwrap()).collect();
            assert_eq!(
                rows(&by_blocks, &text, random.usize(..=text.len())),
                rows(&by_regex, &text, 0),
                "{text:?}"
            );
        }
    }
}
