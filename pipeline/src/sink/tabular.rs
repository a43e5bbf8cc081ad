//! Turns typed rows, or the lines of a spool, into the cells of an output that has columns.

use std::io;
use std::slice::ChunksExact;

use scrapec_runtime::schema::{Columns, Form, Schema};
use scrapec_runtime::{Context, json};

use super::error::Error;
use super::layout::Layout;
use crate::rows::{RowBatch, Value, Values, fill_cells, read_spooled};

/// So many cells stay in the processor's cache between being found and being written.
const CELLS_AT_ONCE: usize = 512;

/// An output that has columns.
pub(super) trait RowWriter: Send {
    /// Adds rows. Each has the cells that are `shared`, and then its own.
    fn push(&mut self, shared: &[Value<'_>], rows: ChunksExact<'_, Value<'_>>) -> Result<(), Error>;

    fn finish(self: Box<Self>) -> Result<(), Error>;
}

pub(super) struct Tabular {
    writer: Box<dyn RowWriter>,
    columns: Columns,
    is_wrapped: bool,
    form: Form,
    line_schema: Schema,
    /// The start of a line whose end is yet to come.
    partial_line: Vec<u8>,
}

impl Tabular {
    /// `start` makes the writer for the columns that the layout has in this form.
    pub(super) fn new<W: RowWriter + 'static>(
        layout: &Layout,
        form: Form,
        start: impl FnOnce(&Columns) -> Result<W, Error>,
    ) -> Result<Tabular, Error> {
        let (columns, is_wrapped) = (layout.columns(form), matches!(layout, Layout::Wrapped(_)));
        let writer = Box::new(start(&columns)?);
        Ok(Tabular {
            writer,
            columns,
            is_wrapped,
            form,
            line_schema: layout.schema(),
            partial_line: Vec::new(),
        })
    }

    pub(super) fn write_rows(&mut self, batch: &RowBatch) -> Result<(), Error> {
        let Columns { list, route, shared } = &self.columns;
        let data_route = self.columns.part("data").filter(|_| self.is_wrapped).unwrap_or(route);
        let (mut row, mut cells) = (vec![Value::NULL; list.len()], Vec::new());
        for page in batch.pages() {
            if self.is_wrapped {
                row.fill(Value::NULL);
                fill_cells(route, page.provenance, &mut row);
                self.columns.part("page").inspect(|route| fill_cells(route, page.result, &mut row));
            }
            let mut rest = page.data.peekable();
            while let Some(data) = rest.next() {
                row[*shared..].fill(Value::NULL);
                fill_cells(data_route, data, &mut row);
                cells.extend_from_slice(&row[*shared..]);
                if cells.len() >= CELLS_AT_ONCE || rest.peek().is_none() {
                    self.writer.push(&row[..*shared], cells.chunks_exact(row.len() - shared))?;
                    cells.clear();
                }
            }
        }
        Ok(())
    }

    /// The lines may be cut anywhere.
    pub(super) fn write_lines(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        let (mut values, context) = (Values::default(), Context::new());
        while let Some(end) = memchr::memchr(b'\n', bytes) {
            let mut line = &bytes[..end];
            if !self.partial_line.is_empty() {
                self.partial_line.extend_from_slice(line);
                line = &self.partial_line;
            }
            let text = str::from_utf8(line).map_err(io::Error::other)?;
            values.clear();
            read_spooled(&json::read(text.into(), &context), &self.line_schema, self.form, &mut values);
            let mut row = vec![Value::NULL; self.columns.list.len()];
            fill_cells(&self.columns.route, values.at(0), &mut row);
            self.writer.push(&[], row.chunks_exact(row.len()))?;
            self.partial_line.clear();
            bytes = &bytes[end + 1..];
        }
        self.partial_line.extend_from_slice(bytes);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        if !self.partial_line.is_empty() {
            return Err(io::Error::other("the last line is cut off").into());
        }
        self.writer.finish()
    }
}
