//! Parquet, with the pattern's own types.

mod arrays;

use std::io;
use std::slice::ChunksExact;
use std::sync::Arc;

use arrays::Parts;
use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;
use scrapec_runtime::schema::Columns;

use super::error::Error;
use super::file::{self, File};
use super::tabular::RowWriter;
use crate::rows::Value;

/// How much is gathered in arrays before it is encoded.
const BATCH_BYTES: usize = 1 << 20;
/// A row group is held in memory, compressed, until it is complete.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub(super) struct Parquet {
    writer: ArrowWriter<File>,
    parts: Parts,
    gathered_bytes: usize,
}

impl Parquet {
    pub(super) fn start(file: File, columns: &Columns) -> Result<Parquet, Error> {
        let parts = Parts::new(columns.clone());
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
        let schema = Arc::new(arrow_schema::Schema::new(parts.fields()));
        let writer = ArrowWriter::try_new(file, schema, Some(properties.build())).map_err(io::Error::from)?;
        Ok(Parquet { writer, parts, gathered_bytes: 0 })
    }

    fn encode(&mut self) -> io::Result<()> {
        self.gathered_bytes = 0;
        Ok(self.writer.write(&RecordBatch::from(self.parts.take(None)))?)
    }
}

impl RowWriter for Parquet {
    fn push(&mut self, shared: &[Value<'_>], mut rows: ChunksExact<'_, Value<'_>>) -> Result<(), Error> {
        let size = |cells: &[Value<'_>]| cells.iter().map(|cell| cell.size()).sum::<usize>();
        let (shared_size, mut count) = (size(shared), 0);
        while let Some(row) = rows.next() {
            self.parts.push_cells(shared.len(), row, 1)?;
            (self.gathered_bytes, count) = (self.gathered_bytes + shared_size + size(row), count + 1);
            if self.gathered_bytes >= BATCH_BYTES || rows.len() == 0 {
                self.parts.push_cells(0, shared, std::mem::take(&mut count))?;
            }
            if self.gathered_bytes >= BATCH_BYTES {
                self.encode()?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        self.encode()?;
        Ok(file::commit(self.writer.into_inner().map_err(io::Error::from)?)?)
    }
}
