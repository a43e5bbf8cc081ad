//! Reads the cases in `cases`.

use std::fs;
use std::path::Path;

use serde_json::Value;

/// What `{SITE}` stands for. It is reached through a proxy on loopback.
pub const SITE: &str = "http://site.test";

/// Each case, and its name: `file/case`.
pub fn all() -> Vec<(String, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut cases = Vec::new();
    for file in files {
        for line in fs::read_to_string(&file).unwrap().lines() {
            let case: Value = serde_json::from_str(&line.replace("{SITE}", SITE)).unwrap();
            cases.push((
                format!("{}/{}", file.file_stem().unwrap().display(), case["name"].as_str().unwrap()),
                case,
            ));
        }
    }
    cases
}

/// The members of one of a case's keys.
pub fn members<'c>(case: &'c Value, key: &str) -> impl Iterator<Item = (&'c String, &'c Value)> {
    case[key].as_object().into_iter().flatten()
}

/// Writes a file, and the folders that it needs.
pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Writes the job, as `case.job`, and its text files.
pub fn lay_out(case: &Value, folder: &Path) {
    write(&folder.join("case.job"), case["pattern"].as_str().unwrap());
    members(case, "files").for_each(|(name, text)| write(&folder.join(name), text.as_str().unwrap()));
}
