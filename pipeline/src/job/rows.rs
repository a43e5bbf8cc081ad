//! A job's rows, for a program that wants the data and not the export.

use std::collections::VecDeque;

use scrapec_job::{Cell, Code, Element};

use super::error::Error;
use super::options::Options;
use super::reader::Reader;
use super::report::Report;

/// The rows that leave a job's filters, as they are read. It ends after an error.
pub struct Rows<'j, R> {
    reader: Option<Reader<'j>>,
    elements: Vec<Element>,
    convert: fn(&[Element], &[Cell<'_>]) -> R,
    ready: VecDeque<Result<R, Error>>,
    is_over: bool,
}

impl<'j, R> Rows<'j, R> {
    /// Starts a job's import. `convert` gets all the elements, and a cell for each.
    #[doc(hidden)]
    pub fn new(code: &'j dyn Code, options: Options, convert: fn(&[Element], &[Cell<'_>]) -> R) -> Self {
        let (reader, ready) = match Reader::open(code, &code.job(), options) {
            Ok(reader) => (Some(reader), VecDeque::new()),
            Err(error) => (None, [Err(error)].into()),
        };
        let elements = reader.as_ref().map(|reader| reader.elements().to_vec()).unwrap_or_default();
        Rows { reader, elements, convert, ready, is_over: false }
    }

    /// The warnings and counts so far.
    pub fn report(&self) -> Report {
        self.reader.as_ref().map(Reader::report).unwrap_or_default()
    }
}

impl<R> Iterator for Rows<'_, R> {
    type Item = Result<R, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.is_over {
            let has_more = self.reader.as_mut()?.advance(&mut |table| {
                self.ready.extend(table.rows().map(|row| Ok((self.convert)(&self.elements, row))));
                Ok(())
            });
            self.is_over = !matches!(has_more, Ok(true));
            self.ready.extend(has_more.err().map(Err));
        }
        self.ready.pop_front()
    }
}
