//! Files as outputs. Tables are tested with the databases.

mod csv;
mod files;
mod parquet;

use std::fs;
use std::path::Path;

use scrapec_pipeline::sink::{Error, Layout, Sink, SinkOptions};
use scrapec_runtime::schema::Schema;
use tempfile::TempDir;

fn open(path: &Path, layout: &Layout) -> Result<Sink, Error> {
    Sink::open(&SinkOptions { output: Some(path.into()), ..SinkOptions::default() }, layout, "results", None)
}

/// The file that these lines give, when they arrive cut into small pieces.
fn written(name: &str, layout: &Layout, lines: &[&str]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    let mut sink = open(&path, layout).unwrap();
    for line in lines {
        format!("{line}\n").as_bytes().chunks(7).for_each(|piece| sink.write(piece).unwrap());
        sink.flush().unwrap();
    }
    sink.finish().unwrap();
    fs::read(path).unwrap()
}

fn texts(names: &[&str]) -> Schema {
    Schema::object(names.iter().map(|&name| (name, Schema::Text)))
}

fn wrapped(members: impl IntoIterator<Item = (&'static str, Schema)>) -> Layout {
    Layout::Wrapped(Schema::object(members).members().to_vec())
}
