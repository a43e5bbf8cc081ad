//! Reads the cases in `tests/cases`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use serde_json::value::RawValue;

/// What `{SITE}` stands for. Nothing is ever sent there.
pub const SITE: &str = "http://site.test";

/// One line of a case file.
#[allow(dead_code, reason = "the build script needs only the pattern")]
pub struct Case {
    /// `language/file/name`
    pub id: String,
    /// The name of its folder.
    pub language: String,
    /// The pattern's text.
    pub pattern: String,
    /// All its keys.
    pub json: Value,
    /// The line as written.
    pub line: String,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A data_def is an object, whose own text keeps the order of its keys.
fn pattern_text(line: &str) -> String {
    let written = serde_json::from_str::<HashMap<&str, &RawValue>>(line).unwrap()["pattern"].get();
    serde_json::from_str(written).unwrap_or_else(|_| written.to_owned())
}

/// Every case.
pub fn all() -> Vec<Case> {
    let folders = sorted_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases"));
    folders.iter().filter(|path| path.is_dir()).flat_map(|folder| in_folder(folder)).collect()
}

/// The cases of one language.
pub fn in_folder(folder: &Path) -> Vec<Case> {
    let stem = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    let mut cases = Vec::new();
    for file in sorted_entries(folder) {
        for line in std::fs::read_to_string(&file).unwrap().lines() {
            let line = line.replace("{SITE}", SITE);
            let json: Value = serde_json::from_str(&line).unwrap();
            let id = format!("{}/{}/{}", stem(folder), stem(&file), json["name"].as_str().unwrap());
            cases.push(Case { id, language: stem(folder), pattern: pattern_text(&line), json, line });
        }
    }
    cases
}
