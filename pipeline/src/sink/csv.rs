//! CSV with a header, as in RFC 4180 but with LF.

use std::io::{self, Write};

use scrapec_runtime::json::Json;
use scrapec_runtime::schema::{Columns, Form, text_of};

use super::file::File;
use super::lines::Rows;
use super::{Error, Layout};
use crate::csv_cell::{is_formula, write_cell};

pub(super) struct Csv {
    file: File,
    columns: Columns,
    separator: &'static str,
    line: Vec<u8>,
}

impl Csv {
    pub(super) fn start(mut file: File, layout: &Layout, separator: &'static str) -> io::Result<Csv> {
        let (columns, mut line) = (layout.columns(Form::Untyped), Vec::new());
        fill_line(&mut line, columns.list.iter().map(|column| &column.name), separator);
        file.write_all(&line)?;
        Ok(Csv { file, columns, separator, line })
    }
}

impl Rows for Csv {
    fn push(&mut self, line: &Json<'_>, _: usize) -> Result<(), Error> {
        let cells = self.columns.cells(line);
        fill_line(&mut self.line, cells.iter().map(|cell| text_of(cell).unwrap_or_default()), self.separator);
        Ok(self.file.write_all(&self.line)?)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.file.commit()?)
    }
}

fn fill_line(line: &mut Vec<u8>, cells: impl Iterator<Item: AsRef<str>>, separator: &str) {
    line.clear();
    for (index, cell) in cells.enumerate() {
        if index > 0 {
            line.extend_from_slice(separator.as_bytes());
        }
        let cell = cell.as_ref();
        // A spreadsheet may trim a cell before it looks for a formula.
        if is_formula(
            cell.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}'),
        ) {
            write_cell(line, &format!("'{cell}"), separator, false);
        } else {
            write_cell(line, cell, separator, false);
        }
    }
    // Readers skip a blank line.
    if line.is_empty() {
        line.extend_from_slice(b"\"\"");
    }
    line.push(b'\n');
}
