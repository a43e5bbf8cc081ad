//! `scrapec suggest`. A pattern is made from one page, and judged on another of the same site.

mod bad_input;
mod corpus;
mod lists;
mod objects;
mod typed;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{SCRAPEC, folder, run};

const BOTH: [&str; 2] = ["p.gq", "p.smark"];

/// A folder with these pages, called 1, 2 and so on.
fn site(pages: &[impl AsRef<str>]) -> TempDir {
    let site = folder(&[]);
    for (index, page) in pages.iter().enumerate() {
        fs::write(site.path().join((index + 1).to_string()), page.as_ref()).unwrap();
    }
    site
}

/// The exit status, standard output and standard error. Unlike `arguments`, fields may hold spaces.
fn suggest(site: &TempDir, arguments: &str, fields: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(SCRAPEC);
    command
        .arg("suggest")
        .args(arguments.split(' '))
        .args(fields.iter().flat_map(|field| ["--field", field]));
    let output = command.current_dir(site).env("NO_PROXY", "127.0.0.1").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// Writes `pattern` from the `examples`, and checks what it gives for page `next`. Returns its text.
#[track_caller]
fn check(
    site: &TempDir,
    pattern: &str,
    examples: &str,
    fields: &[&str],
    next: &str,
    expected: &Value,
) -> String {
    let (status, _, errors) = suggest(site, &format!("{examples} -o {pattern}"), fields);
    assert_eq!(status, 0, "{pattern} for {fields:?}: {errors}");
    let text = fs::read_to_string(site.path().join(pattern)).unwrap();
    let (_, result, errors) = run(SCRAPEC, site, &format!("run {pattern} {next}"));
    assert_eq!(serde_json::from_str::<Value>(&result).ok().as_ref(), Some(expected), "{text}{errors}");
    text
}

/// In both languages, the pattern for page 1 gives `expected` for page 2.
#[track_caller]
fn carries_over(pages: [impl AsRef<str>; 2], fields: &[&str], expected: Value) -> [String; 2] {
    let site = site(&pages);
    [check(&site, BOTH[0], "1", fields, "2", &expected), check(&site, BOTH[1], "1", fields, "2", &expected)]
}
