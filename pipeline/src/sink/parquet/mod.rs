//! Parquet, with the pattern's own types.

mod arrays;

use std::io;
use std::sync::Arc;

use arrays::Parts;
use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;
use scrapec_runtime::json::Json;
use scrapec_runtime::schema::Form;

use super::file::File;
use super::lines::Rows;
use super::{Error, Layout};

/// How much JSON is gathered before it is encoded.
const BATCH_BYTES: usize = 1 << 20;
/// A row group is held in memory, compressed, until it is complete.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub(super) struct Parquet {
    writer: ArrowWriter<File>,
    parts: Parts,
    gathered_bytes: usize,
}

impl Parquet {
    pub(super) fn start(file: File, layout: &Layout) -> io::Result<Parquet> {
        let parts = Parts::new(layout.columns(Form::Nested));
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
        let schema = Arc::new(arrow_schema::Schema::new(parts.fields()));
        let writer = ArrowWriter::try_new(file, schema, Some(properties.build()))?;
        Ok(Parquet { writer, parts, gathered_bytes: 0 })
    }

    fn encode(&mut self) -> io::Result<()> {
        self.gathered_bytes = 0;
        Ok(self.writer.write(&RecordBatch::from(self.parts.take(None)))?)
    }
}

impl Rows for Parquet {
    fn push(&mut self, line: &Json<'_>, bytes: usize) -> Result<(), Error> {
        // Even a null takes room in every column.
        self.gathered_bytes += bytes + 8 * self.parts.width();
        self.parts.push(line)?;
        if self.gathered_bytes >= BATCH_BYTES {
            self.encode()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<(), Error> {
        self.encode()?;
        Ok(self.writer.into_inner().map_err(io::Error::from)?.commit()?)
    }
}
