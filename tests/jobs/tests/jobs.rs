//! Each case, as a test for each back end.

#[path = "../src/cases.rs"]
mod cases;
#[allow(dead_code, reason = "it is shared with the pipeline's tests")]
#[path = "../../../pipeline/tests/support/server.rs"]
mod server;

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::prelude::*;
use cases::{SITE, members};
use libtest_mimic::{Arguments, Trial};
use rusqlite::Connection;
use rusqlite::types::Value as Stored;
use serde_json::Value;
use server::{Server, reply};

fn main() {
    let trials = cases::all().into_iter().flat_map(|(name, case)| {
        ["compiled", "interpreted"].map(|backend| {
            let (name, case) = (name.clone(), case.clone());
            Trial::test(format!("{backend}/{name}"), move || {
                run(&name, &case, backend == "interpreted");
                Ok(())
            })
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn items<'c>(case: &'c Value, key: &str) -> impl Iterator<Item = &'c Value> {
    case[key].as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn run(name: &str, case: &Value, interprets: bool) {
    let folder = tempfile::tempdir().unwrap();
    let folder = &folder.path().join("outer/case");
    cases::lay_out(case, folder);
    for (name, bytes) in members(case, "files_base64") {
        cases::write(&folder.join(name), BASE64_STANDARD.decode(text(bytes)).unwrap());
    }
    for (name, script) in members(case, "sqlite") {
        Connection::open(folder.join(name)).unwrap().execute_batch(text(script)).unwrap();
    }
    let site = case["site"].clone();
    let proxy = Server::start(move |request| match &site[request.target.trim_start_matches(SITE)] {
        Value::String(page) => reply(200, &["Content-Type: text/html; charset=utf-8"], page),
        other => reply(other.as_u64().unwrap_or(404) as u16, &[], ""),
    });

    let mut messages = String::new();
    for _ in 0..case["runs"].as_u64().unwrap_or(1) {
        let output = Command::new(env!("CARGO_BIN_EXE_job-cases"))
            .args(["run", "--pattern", name, "--retries", "0", "--proxy", &proxy.url("")])
            .args(items(case, "options").map(text))
            .envs(interprets.then_some(("INTERPRET", name)))
            .current_dir(folder)
            .output()
            .unwrap();
        messages = String::from_utf8(output.stderr).unwrap();
        match (text(&case["error"]), output.status.code()) {
            ("", Some(0)) | ("failure", Some(1)) | ("either", Some(1 | 2)) => {}
            ("mistake", Some(2)) if messages.contains("case.job:") => {}
            other => panic!("{other:?}: {messages}"),
        }
    }
    for key in ["mentions", "says"] {
        assert!(messages.to_lowercase().contains(&text(&case[key]).to_lowercase()), "{messages}");
    }
    check_targets(case, folder);
    for (path, count) in members(case, "expect_requests") {
        let requests =
            proxy.requests().into_iter().filter(|request| request.target == format!("{SITE}{path}"));
        assert_eq!(requests.count(), *count, "requests for {path}");
    }
}

fn check_targets(case: &Value, folder: &Path) {
    for (name, expected) in members(case, "expect_files") {
        assert_eq!(fs::read_to_string(folder.join(name)).ok().as_deref(), expected.as_str(), "{name}");
    }
    for name in items(case, "expect_absent") {
        assert!(!folder.join(text(name)).exists(), "{name} exists");
    }
    for check in items(case, "expect_sql") {
        let database = Connection::open(folder.join(text(&check["db"]))).unwrap();
        let mut query = database.prepare(text(&check["query"])).unwrap();
        let width = query.column_count();
        let rows = query.query_map([], |row| {
            (0..width).map(|index| row.get(index).map(json)).collect::<Result<Value, _>>()
        });
        assert_eq!(rows.unwrap().map(Result::unwrap).collect::<Value>(), check["rows"]);
    }
}

fn json(value: Stored) -> Value {
    match value {
        Stored::Null => Value::Null,
        Stored::Integer(number) => number.into(),
        Stored::Real(number) => number.into(),
        Stored::Text(text) => text.into(),
        Stored::Blob(bytes) => bytes.into(),
    }
}
