//! Gathers values into Arrow arrays.

use std::io;
use std::str::FromStr;
use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Date32Builder, Float64Builder, Int64Builder, PrimitiveBuilder, StringBuilder,
    TimestampMicrosecondBuilder,
};
use arrow_array::{ArrayRef, ArrowPrimitiveType, ListArray, StructArray};
use arrow_buffer::{NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Fields, TimeUnit};
use scrapec_runtime::jiff::Timestamp;
use scrapec_runtime::jiff::civil::{Date, date};
use scrapec_runtime::schema::{Columns, Form, Schema};

use crate::rows::{Kind, Value, fill_cells};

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

    pub(super) fn fields(&self) -> Fields {
        self.columns.list.iter().zip(&self.arrays).map(|(column, array)| array.field(&column.name)).collect()
    }

    /// Appends each of `cells` so many times, to the columns from `first` on.
    #[inline]
    pub(super) fn push_cells(&mut self, first: usize, cells: &[Value<'_>], times: usize) -> io::Result<()> {
        cells.iter().zip(&mut self.arrays[first..]).try_for_each(|(&cell, array)| array.push(cell, times))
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

    fn push(&mut self, value: Value<'_>, times: usize) -> io::Result<()> {
        match (self, value.kind()) {
            (Array::Text(array), _) => match value.to_text() {
                Some(text) => array.append_value_n(text, times),
                None => array.append_nulls(times),
            },
            (Array::Bool(array), Kind::Null) => array.append_nulls(times),
            (Array::Bool(array), Kind::Bool(value)) => array.append_n(times, value),
            (Array::Bool(array), _) => array.append_n(times, parse(value)?.unwrap_or_default()),
            (Array::Int(array), Kind::Int(value)) => append(array, Some(value), times),
            (Array::Int(array), _) => append(array, parse(value)?, times),
            (Array::Float(array), Kind::Float(value)) => append(array, Some(value), times),
            (Array::Float(array), _) => append(array, parse(value)?, times),
            (Array::Timestamp(array), _) => {
                append(array, parse(value)?.map(Timestamp::as_microsecond), times)
            }
            (Array::Date(array), _) => append(array, parse(value)?.map(days_since_1970), times),
            (Array::List { items, lengths, present }, kind) => {
                for _ in 0..times {
                    lengths.push(
                        value.items().try_fold(0, |count, item| items.push(item, 1).map(|()| count + 1))?,
                    );
                    present.append(kind != Kind::Null);
                }
            }
            (Array::Struct { parts, present }, kind) => {
                (0..times).for_each(|_| present.append(kind != Kind::Null));
                let mut cells = vec![Value::NULL; parts.arrays.len()];
                fill_cells(&parts.columns.route, value, &mut cells);
                parts.push_cells(0, &cells, times)?;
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

fn append<T: ArrowPrimitiveType>(array: &mut PrimitiveBuilder<T>, value: Option<T::Native>, times: usize) {
    match value {
        Some(value) => array.append_value_n(value, times),
        None => array.append_nulls(times),
    }
}

fn parse<T: FromStr>(value: Value<'_>) -> io::Result<Option<T>> {
    let misfit = |text: &str| io::Error::other(format!("{text:?} does not have the type of its column"));
    value.to_text().map(|text| text.parse().map_err(|_| misfit(&text))).transpose()
}

fn days_since_1970(day: Date) -> i32 {
    (day.duration_since(date(1970, 1, 1)).as_hours() / 24) as i32
}
