//! CSV with a header, as in RFC 4180 but with LF.

use std::io::Write;
use std::slice::ChunksExact;

use scrapec_runtime::schema::Column;

use super::error::Error;
use super::file::{self, File};
use super::tabular::RowWriter;
use crate::csv_cell::write_cell;
use crate::rows::{Kind, Value};

pub(super) struct Csv {
    file: File,
    style: Style,
    line: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// One byte.
    pub(super) separator: &'static str,
    pub(super) guards_formulas: bool,
}

impl Csv {
    pub(super) fn start(file: File, columns: &[Column], style: Style) -> Result<Csv, Error> {
        let mut csv = Csv { file, style, line: Vec::new() };
        columns.iter().for_each(|column| csv.add_text(&column.name));
        csv.end_line()?;
        Ok(csv)
    }

    /// Appends a cell and the separator.
    #[inline]
    fn add(&mut self, cell: Value<'_>) {
        match cell.kind() {
            // These need neither quotes nor a guard.
            Kind::Bool(_) | Kind::Int(_) | Kind::Float(_) => {
                cell.write_json(&mut self.line);
                self.line.push(self.style.separator.as_bytes()[0]);
            }
            _ => self.add_text(&cell.to_text().unwrap_or_default()),
        }
    }

    fn add_text(&mut self, text: &str) {
        let Style { separator, guards_formulas } = self.style;
        write_cell(&mut self.line, text, separator, guards_formulas);
        self.line.push(separator.as_bytes()[0]);
    }

    fn end_line(&mut self) -> Result<(), Error> {
        self.line.pop();
        // Readers skip a blank line.
        if self.line.is_empty() {
            self.line.extend_from_slice(b"\"\"");
        }
        self.line.push(b'\n');
        Ok(self.file.write_all(&self.line)?)
    }
}

impl RowWriter for Csv {
    fn push(&mut self, shared: &[Value<'_>], rows: ChunksExact<'_, Value<'_>>) -> Result<(), Error> {
        self.line.clear();
        shared.iter().for_each(|&cell| self.add(cell));
        let shared_length = self.line.len();
        for row in rows {
            self.line.truncate(shared_length);
            row.iter().for_each(|&cell| self.add(cell));
            self.end_line()?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(file::commit(self.file)?)
    }
}
