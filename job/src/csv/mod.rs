//! Splits lines of text into rows of cells.
//!
//! The `csv` crate cannot: it takes one byte as the separator, and does not tell which cells were quoted.

mod blocks;
mod row;
mod search;
mod survey;

use memchr::memmem::Finder;
use row::Row;
use scrapec_runtime::Error;
use search::Search;
pub use survey::Survey;

use crate::batch::Batch;
use crate::description::{Column, Separator};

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
                let byte =
                    Some(text.as_bytes()[0]).filter(|byte| text.len() == 1 && !b"\"\r\n".contains(byte));
                (Search::Text(Box::new(Finder::new(text).into_owned())), byte)
            }
            Separator::Matches { regex } => (Search::Matches(regex.clone()), None),
        };
        Splitter { search, byte, columns: columns.to_vec() }
    }

    /// Looks at the start of a document. `None` if that takes more than `text`, which cannot be if it `is_last`.
    pub fn survey(&self, text: &str, is_last: bool) -> Result<Option<Survey>, Error> {
        survey::survey(&self.search, text, is_last)
    }

    /// Adds rows to `batch` until it is full or `text` has no further whole one, and gives the number
    /// of bytes that they took. Unless it `is_last`, more text follows.
    pub fn split<'a>(&self, text: &'a str, is_last: bool, batch: &mut Batch<'a>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            if let Some(separator) = self.byte {
                at = blocks::split(separator, &self.columns, text, at, batch);
            }
            if at == text.len() || batch.is_full() {
                return Ok(at);
            }
            let mut row = Row::new(&self.columns, batch.push_row());
            let Some(end) = self.search.split_row(text, at, is_last, &mut row)? else {
                batch.pop_row();
                return Ok(at);
            };
            at = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use scrapec_runtime::Backtracking;

    use super::*;

    /// The rows of `text`, which comes in two parts.
    fn rows(splitter: &Splitter, text: &str, cut: usize) -> Vec<Vec<Option<String>>> {
        let mut batch = Batch::new(3);
        let used = splitter.split(&text[..cut], false, &mut batch).unwrap();
        splitter.split(&text[used..], true, &mut batch).unwrap();
        batch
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
            let text: String = (0..random.usize(..300)).map(|_| random.choice(parts).unwrap()).collect();
            assert_eq!(
                rows(&by_blocks, &text, random.usize(..=text.len())),
                rows(&by_regex, &text, 0),
                "{text:?}"
            );
        }
    }
}
