use std::fs;
use std::io::Read;

use scrapec_pipeline::sink::{Layout, Sink, SinkOptions};
use tempfile::TempDir;

use crate::{open, texts, written};

const LINE: &str = r#"{"a": "é"}"#;

fn layout() -> Layout {
    Layout::Bare(texts(&["a"]))
}

#[test]
fn the_name_chooses_the_format_and_the_compression() {
    for (name, expected) in
        [("out", "{\"a\": \"é\"}\n"), ("out.jsonl", "{\"a\": \"é\"}\n"), ("OUT.CSV", "a\né\n")]
    {
        let file = |ending| written(&format!("{name}{ending}"), &layout(), &[LINE]);
        let mut gunzipped = String::new();
        flate2::read::GzDecoder::new(&file(".gz")[..]).read_to_string(&mut gunzipped).unwrap();
        assert_eq!(gunzipped, expected);
        assert_eq!(zstd::decode_all(&file(".zst")[..]).unwrap(), expected.as_bytes());
        assert_eq!(file(""), expected.as_bytes());
    }
    for name in ["out.json", "out.ndjson", "out.txt", "xml", "shop.example", "out.2027-01"] {
        assert_eq!(written(name, &layout(), &[LINE]), format!("{LINE}\n").as_bytes());
    }
    for name in ["out.db", "out.sqlite", "out.sqlite3"] {
        assert!(written(name, &layout(), &[LINE]).starts_with(b"SQLite format 3"));
    }
}

#[test]
fn only_a_finished_run_makes_or_replaces_a_file() {
    for name in ["out.jsonl", "out.jsonl.gz", "out.jsonl.zst", "out.csv", "out.parquet", "out.db"] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        let start = |lines: usize| {
            let mut sink = open(&path, &layout()).unwrap();
            sink.write(format!("{LINE}\n").repeat(lines).as_bytes()).unwrap();
            sink
        };
        drop(start(10_000));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{name}");
        start(1).finish().unwrap();
        let old = fs::read(&path).unwrap();
        drop(start(10_000));
        assert_eq!((fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (old, 1), "{name}");
    }
}

#[test]
fn a_bad_output_is_refused_when_it_is_opened() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("notes.db"), "These are notes, and no database.").unwrap();
    let at = |name| folder.path().join(name).display().to_string();
    let cases = [
        (at("nowhere/out.csv"), None, false, "cannot write to"),
        (at("nowhere/out.db"), None, false, "cannot open"),
        (at("notes.db"), None, false, "not a database"),
        (at("out.parquet.gz"), None, true, "cannot be compressed"),
        (at("out.XLSX"), None, true, "a .xlsx file cannot be written; the endings that work are .jsonl"),
        (at("out.csv.bz2"), None, true, "a .bz2 file cannot be written"),
        (at("out.xml.gz"), None, true, "a .xml file cannot be written"),
        (at("out.csv.gz.gz"), None, true, "a .gz file cannot be written"),
        (at("out.csv"), Some("a"), true, "need a database"),
        (at("out.db"), Some("b"), true, "no such column"),
        ("mssql://ann:secret@db/shop".into(), None, true, "`mssql` is not supported"),
    ];
    for (output, key, is_mistake, mention) in cases {
        let options = SinkOptions {
            output: Some(output.into()),
            key: Vec::from_iter(key.map(String::from)),
            ..SinkOptions::default()
        };
        let error = Sink::open(&options, &layout(), "results", None).err().unwrap();
        assert!(error.is_mistake() == is_mistake && error.to_string().contains(mention), "{error}");
        assert!(!format!("{error} {}", options.name()).contains("secret"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
