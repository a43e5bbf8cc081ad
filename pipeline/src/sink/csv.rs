//! CSV with a header, as in RFC 4180 but with LF.

use std::io::{self, Write};

use scrapec_runtime::json::Json;
use scrapec_runtime::schema::{Columns, Form, text_of};

use super::file::File;
use super::lines::Rows;
use super::{Error, Layout};
use crate::csv_cell::write_cell;

pub(super) struct Csv {
    file: File,
    columns: Columns,
    style: Style,
    line: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) separator: &'static str,
    pub(super) guards_formulas: bool,
}

impl Csv {
    pub(super) fn start(mut file: File, layout: &Layout, style: Style) -> io::Result<Csv> {
        let (columns, mut line) = (layout.columns(Form::Untyped), Vec::new());
        fill_line(&mut line, columns.list.iter().map(|column| &column.name), style);
        file.write_all(&line)?;
        Ok(Csv { file, columns, style, line })
    }
}

impl Rows for Csv {
    fn push(&mut self, line: &Json<'_>, _: usize) -> Result<(), Error> {
        let cells = self.columns.cells(line);
        fill_line(&mut self.line, cells.iter().map(|cell| text_of(cell).unwrap_or_default()), self.style);
        Ok(self.file.write_all(&self.line)?)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.file.commit()?)
    }
}

fn fill_line(line: &mut Vec<u8>, cells: impl Iterator<Item: AsRef<str>>, style: Style) {
    line.clear();
    for (index, cell) in cells.enumerate() {
        if index > 0 {
            line.extend_from_slice(style.separator.as_bytes());
        }
        write_cell(line, cell.as_ref(), style.separator, style.guards_formulas);
    }
    // Readers skip a blank line.
    if line.is_empty() {
        line.extend_from_slice(b"\"\"");
    }
    line.push(b'\n');
}
