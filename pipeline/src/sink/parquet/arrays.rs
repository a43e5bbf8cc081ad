//! Gathers JSON values into Arrow arrays.

use std::io;
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Date32Builder, Float64Builder, Int64Builder, StringBuilder, TimestampMicrosecondBuilder,
};
use arrow_array::{ArrayRef, ListArray, StructArray};
use arrow_buffer::{NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Fields, TimeUnit};
use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::civil::{Date, date};
use scrapec_runtime::json::{self, Json};
use scrapec_runtime::schema::{Columns, Form, Schema, text_of};

const UTC: &str = "UTC";

/// The columns of a row, or the fields of a struct.
pub(super) struct Parts {
    columns: Columns,
    arrays: Vec<Array>,
}

enum Array {
    Bool(BooleanBuilder),
    Int(Int64Builder),
    Float(Float64Builder),
    Timestamp(TimestampMicrosecondBuilder),
    Date(Date32Builder),
    /// Also for a time of day, since Spark before 4.1 refuses a file that has Parquet's type for it.
    Text(StringBuilder),
    List {
        items: Box<Array>,
        lengths: Vec<usize>,
        present: NullBufferBuilder,
    },
    Struct {
        parts: Parts,
        present: NullBufferBuilder,
    },
}

impl Parts {
    pub(super) fn new(columns: Columns) -> Parts {
        Parts { arrays: columns.list.iter().map(|column| Array::new(&column.schema)).collect(), columns }
    }

    pub(super) fn width(&self) -> usize {
        self.arrays.len()
    }

    pub(super) fn fields(&self) -> Fields {
        self.columns.list.iter().zip(&self.arrays).map(|(column, array)| array.field(&column.name)).collect()
    }

    pub(super) fn push(&mut self, value: &Json<'_>) -> io::Result<()> {
        self.columns.cells(value).iter().zip(&mut self.arrays).try_for_each(|(cell, array)| array.push(cell))
    }

    pub(super) fn take(&mut self, present: Option<NullBuffer>) -> StructArray {
        StructArray::new(self.fields(), self.arrays.iter_mut().map(Array::take).collect(), present)
    }
}

impl Array {
    fn new(schema: &Schema) -> Array {
        let present = NullBufferBuilder::new(0);
        match schema {
            Schema::Bool => Array::Bool(BooleanBuilder::new()),
            Schema::Int => Array::Int(Int64Builder::new()),
            Schema::Float => Array::Float(Float64Builder::new()),
            Schema::Timestamp => Array::Timestamp(TimestampMicrosecondBuilder::new().with_timezone(UTC)),
            Schema::Date => Array::Date(Date32Builder::new()),
            Schema::List(item) | Schema::OneOrMany(item) => {
                Array::List { items: Box::new(Array::new(item)), lengths: Vec::new(), present }
            }
            _ if schema.has_parts() => {
                Array::Struct { parts: Parts::new(Columns::of_value(schema, Form::Nested)), present }
            }
            _ => Array::Text(StringBuilder::new()),
        }
    }

    fn field(&self, name: &str) -> FieldRef {
        let data_type = match self {
            Array::Bool(_) => DataType::Boolean,
            Array::Int(_) => DataType::Int64,
            Array::Float(_) => DataType::Float64,
            Array::Timestamp(_) => DataType::Timestamp(TimeUnit::Microsecond, Some(UTC.into())),
            Array::Date(_) => DataType::Date32,
            Array::Text(_) => DataType::Utf8,
            Array::List { items, .. } => DataType::List(items.as_items()),
            Array::Struct { parts, .. } => DataType::Struct(parts.fields()),
        };
        Arc::new(Field::new(name, data_type, true))
    }

    /// Parquet's specification fixes this name.
    fn as_items(&self) -> FieldRef {
        self.field("element")
    }

    fn push(&mut self, value: &Json<'_>) -> io::Result<()> {
        match self {
            Array::Bool(array) => array.append_option(parse(value)?),
            Array::Int(array) => array.append_option(parse(value)?),
            Array::Float(array) => array.append_option(parse(value)?),
            Array::Timestamp(array) => array.append_option(parse(value)?.map(Timestamp::as_microsecond)),
            Array::Date(array) => array.append_option(parse(value)?.map(days_since_1970)),
            Array::Text(array) => array.append_option(text_of(value)),
            Array::List { items, lengths, present } => {
                let is_single = !json::is_array(value) && json::spelling(value).is_some();
                let mut all = json::elements(value).chain(is_single.then(|| value.clone()));
                lengths.push(all.try_fold(0, |count, item| items.push(&item).map(|()| count + 1))?);
                present.append(is_single || json::is_array(value));
            }
            Array::Struct { parts, present } => {
                present.append(json::spelling(value).is_some());
                parts.push(value)?;
            }
        }
        Ok(())
    }

    fn take(&mut self) -> ArrayRef {
        match self {
            Array::Bool(array) => Arc::new(array.finish()),
            Array::Int(array) => Arc::new(array.finish()),
            Array::Float(array) => Arc::new(array.finish()),
            Array::Timestamp(array) => Arc::new(array.finish()),
            Array::Date(array) => Arc::new(array.finish()),
            Array::Text(array) => Arc::new(array.finish()),
            Array::List { items, lengths, present } => {
                let offsets = OffsetBuffer::from_lengths(lengths.drain(..));
                Arc::new(ListArray::new(items.as_items(), offsets, items.take(), present.finish()))
            }
            Array::Struct { parts, present } => Arc::new(parts.take(present.finish())),
        }
    }
}

fn parse<T: FromStr>(value: &Json<'_>) -> io::Result<Option<T>> {
    let misfit = |text: &str| io::Error::other(format!("{text:?} does not have the type of its column"));
    text_of(value).map(|text| text.parse().map_err(|_| misfit(&text))).transpose()
}

fn days_since_1970(day: Date) -> i32 {
    (day.duration_since(date(1970, 1, 1)).as_hours() / 24) as i32
}
