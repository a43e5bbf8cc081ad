//! The JSON cursor, through its public functions.

mod agreement;
mod assignments;
#[path = "../checks/mod.rs"]
mod checks;
mod javascript;
mod linked_data;
mod rules;
mod trees;

use std::path::PathBuf;

use scrapec_runtime::json::{self, Json};
use scrapec_runtime::{Context, Text};

fn read(text: &str) -> Json<'_> {
    json::read(text.into(), &Context::new())
}

fn strings<'a>(values: impl Iterator<Item = Json<'a>>) -> Vec<Text<'a>> {
    values.map(|value| json::string(&value)).collect()
}

/// The members of an object, as `key=value`.
fn pairs(text: &str) -> String {
    let pairs = json::members(&read(text)).map(|(key, value)| format!("{key}={}", json::string(&value)));
    pairs.collect::<Vec<_>>().join(" ")
}

/// The files in one folder of the corpus.
fn corpus(folder: &str) -> Vec<PathBuf> {
    let root = std::env::var_os("SCRAPEC_CORPUS").expect("SCRAPEC_CORPUS names the corpus folder");
    let entries = std::fs::read_dir(PathBuf::from(root).join(folder)).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}
