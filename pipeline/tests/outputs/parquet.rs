use std::io::Write;

use arrow_schema::DataType;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::reader::{FileReader, SerializedFileReader};
use scrapec_pipeline::sink::{Layout, spark_schema};
use scrapec_runtime::schema::Schema;
use serde_json::{Value, json};

use crate::{texts, wrapped, written};

fn file(layout: &Layout, lines: &[&str]) -> std::fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&written("out.parquet", layout, lines)).unwrap();
    file
}

fn rows(layout: &Layout, lines: &[&str]) -> Vec<String> {
    let reader = SerializedFileReader::new(file(layout, lines)).unwrap();
    reader.get_row_iter(None).unwrap().map(|row| row.unwrap().to_string()).collect()
}

fn every_type() -> Layout {
    let show = Schema::object([("day", Schema::Converted(Box::new(Schema::Date))), ("at", Schema::Time)]);
    let data = Schema::object([
        ("n", Schema::Int),
        ("x", Schema::Float),
        ("ok", Schema::Bool),
        ("any", Schema::Any),
        ("some", Schema::OneOrMany(Box::new(Schema::Text))),
        ("pair", Schema::Tuple(vec![Schema::Int, Schema::Text])),
        ("shows", show.list()),
    ]);
    wrapped([("date", Schema::Timestamp), ("data", data)])
}

#[test]
fn values_keep_their_types_and_their_nesting() {
    let lines = [
        r#"{"date":"2024-03-31T02:30:00Z","data":{"n":9007199254740993,"x":0.5,"ok":true,"any":{"a":1},"some":"é","pair":[1,""],"shows":[{"day":"1969-12-31","at":"23:00:00"},null,{"day":"soon"}]}}"#,
        r#"{"data":{"any":"text","some":["a","b"],"shows":[]}}"#,
        r#"{"data":null}"#,
    ];
    let expected = [
        concat!(
            r#"{date: 2024-03-31 02:30:00.000000 +00:00, n: 9007199254740993, x: 0.5, ok: true, any: "{"a":1}", some: ["é"], "#,
            r#"pair: {_1: 1, _2: ""}, shows: [{day: 1969-12-31, day_unconverted: null, at: "23:00:00"}, null, "#,
            r#"{day: null, day_unconverted: "soon", at: null}]}"#,
        ),
        r#"{date: null, n: null, x: null, ok: null, any: "text", some: ["a", "b"], pair: null, shows: []}"#,
        "{date: null, n: null, x: null, ok: null, any: null, some: null, pair: null, shows: null}",
    ];
    assert_eq!(rows(&every_type(), &lines), expected);
}

#[test]
fn rows_keep_their_order_across_batches() {
    let numbers = Vec::from_iter((0..30).map(|n| n.to_string().repeat(30_000)));
    let lines = Vec::from_iter(numbers.iter().map(|text| format!(r#"{{"a":"{text}"}}"#)));
    let found = rows(&Layout::Bare(texts(&["a"])), &Vec::from_iter(lines.iter().map(String::as_str)));
    assert!(found.into_iter().eq(numbers.iter().map(|text| format!(r#"{{a: "{text}"}}"#))));
}

fn as_spark_reads(data_type: &DataType) -> Value {
    match data_type {
        DataType::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                json!({"name": field.name(), "type": as_spark_reads(field.data_type()), "nullable": true, "metadata": {}})
            });
            json!({"type": "struct", "fields": Vec::from_iter(fields)})
        }
        DataType::List(item) => {
            json!({"type": "array", "elementType": as_spark_reads(item.data_type()), "containsNull": true})
        }
        DataType::Boolean => "boolean".into(),
        DataType::Int64 => "long".into(),
        DataType::Float64 => "double".into(),
        DataType::Utf8 => "string".into(),
        DataType::Date32 => "date".into(),
        DataType::Timestamp(_, Some(_)) => "timestamp".into(),
        other => panic!("not every Spark reads {other}"),
    }
}

#[test]
fn the_schema_for_spark_is_that_of_the_file() {
    for layout in [every_type(), Layout::Bare(texts(&[])), Layout::Bare(texts(&[]).list().list())] {
        let reader = ParquetRecordBatchReaderBuilder::try_new(file(&layout, &[])).unwrap();
        let of_file = as_spark_reads(&DataType::Struct(reader.schema().fields().clone()));
        assert_eq!(serde_json::from_str::<Value>(&spark_schema(&layout)).unwrap(), of_file);
    }
}
