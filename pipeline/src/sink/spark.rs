//! The schema of a Parquet output, as Spark spells it.

use scrapec_runtime::schema::{Columns, Form, Schema};
use serde_json::{Value, json};

use super::layout::Layout;

/// The columns that a Parquet file of such lines has, as JSON for PySpark's `StructType.fromJson`.
pub fn spark_schema(layout: &Layout) -> String {
    format!("{:#}", structure(&layout.columns(Form::Nested)))
}

fn structure(columns: &Columns) -> Value {
    let fields = columns.list.iter().map(|column| {
        json!({"name": column.name, "type": type_of(&column.schema), "nullable": true, "metadata": {}})
    });
    json!({"type": "struct", "fields": Vec::from_iter(fields)})
}

fn type_of(schema: &Schema) -> Value {
    match schema {
        Schema::Bool => "boolean".into(),
        Schema::Int => "long".into(),
        Schema::Float => "double".into(),
        Schema::Timestamp => "timestamp".into(),
        Schema::Date => "date".into(),
        Schema::List(item) | Schema::OneOrMany(item) => {
            json!({"type": "array", "elementType": type_of(item), "containsNull": true})
        }
        _ if schema.has_parts() => structure(&Columns::of_value(schema, Form::Nested)),
        _ => "string".into(),
    }
}
