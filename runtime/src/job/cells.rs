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
                let byte = Some(text.as_bytes()[0]).filter(|_| text.len() == 1);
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
                at = self.split_unquoted(separator, text, at, table);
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

    /// Takes whole lines from `start` on, up to one with a quote in it, and gives where it stopped.
    fn split_unquoted<'a>(&self, separator: u8, text: &'a str, start: usize, table: &mut Table<'a>) -> usize {
        let (bytes, mut row_start) = (text.as_bytes(), start);
        let (mut block_end, mut marks) = (start, 0_u64);
        with_lanes!(Instructions::best(), lanes => {
            'rows: while !table.is_full() {
                let (mut row, mut cell_start) = (Row::new(&self.columns, table.push_row()), row_start);
                loop {
                    while marks == 0 && block_end < bytes.len() {
                        let block = lanes.load(bytes, block_end);
                        marks = block.equal(separator) | block.equal(b'\n') | block.equal(b'"');
                        block_end += BLOCK;
                    }
                    // With no mark left, this is past the end.
                    let at = block_end + marks.trailing_zeros() as usize - BLOCK;
                    marks &= marks.wrapping_sub(1);
                    match bytes.get(at) {
                        None | Some(b'"') => {
                            table.pop_row();
                            break 'rows;
                        }
                        Some(b'\n') => {
                            row.push_unquoted(&text[cell_start..before_return(bytes, cell_start..at)]);

                            row_start = at + 1;
                            break;
                        }
                        Some(_) => row.push_unquoted(&text[cell_start..at]),
                    }
                    cell_start = at + 1;
                }
            }
        });
        row_start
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
    let content = &text[start..end];
    Some((if end == first_quote { content.into() } else { content.replace("\"\"", "\"").into() }, end + 1))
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
