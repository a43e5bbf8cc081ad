//! The commands and options that only a data_def uses.

use std::io;
use std::process::Command;

use tempfile::TempDir;

use crate::{SCRAPEC, folder, run, serve_shop};

const SOURCE: &[u8] = br#"{
    "guide": {
        "url": ["https://tv.example/guide/", 11],
        "url-date-type": 0,
        "url-date-format": "%Y-%m-%d",
        "url-header": {"Accept-Encoding": "gzip"},
        "url-data": {"channel": ["channel"]},
        "value-filters": {"channels": ["one"]},
        "data": {
            "total-item-count": [{"key": "total"}],
            "key-path": [{"key": "shows"}, {"path": "all"}, {"key": "id"}],
            "values": [[{"key": "on", "member-off": "channels"}]]
        }
    },
    "shop": {
        "url": ["http://127.0.0.1:", ["port"], "/"],
        "text_replace": [["gone", "here"]],
        "data": {"key-path": [{"tag": "a", "attr": "href"}], "values": []}
    },
    "cast": {
        "url": ["https://tv.example/", 100],
        "data": {"key-path": [{"key": "total"}], "values": []},
        "values": {"total": {"varid": 0}, "cast": {"funcid": 102, "data": [{"varid": 0}]}}
    }
}"#;

const SHOWS: &[u8] = br#"{"total": 40, "shows": [{"id": 1, "on": "one"}, {"id": 2, "on": "two"}]}"#;

fn files() -> TempDir {
    folder(&[("tv.json", SOURCE), ("shows", SHOWS), ("page", b"<p id=a>gone</p>"), ("t.smark", b"<b/>")])
}

/// A command, a section, further words, the status, and the output or else a part of the message.
fn cases() -> Vec<(&'static str, &'static str, String, i32, &'static str)> {
    let request = r#"{"url":"https://tv.example/guide/2024-03-14","headers":{"Accept-Encoding":"gzip"},"data":{"channel":"b,a"}}"#;
    let late = r#"--var channel={"z":"b","y":"a"} --now 2024-03-13T23:30:00Z --timezone Europe/Paris"#;
    vec![
        ("run", "guide", "shows".into(), 0, r#"[[1,"one"]]"#),
        ("run", "guide", r#"shows --filter channels=["two"]"#.into(), 0, r#"[[2,"two"]]"#),
        ("run", "guide", "shows --value total-item-count".into(), 0, "40"),
        ("run", "guide", "shows --value total".into(), 2, "the pattern has: total-item-count"),
        ("url", "guide", late.into(), 0, request),
        ("url", "guide", "--var offset=1".into(), 2, "--var channel=VALUE"),
        ("run", "shop", format!("--fetch --var port={}", serve_shop()), 0, r#"[["here"],["item"]]"#),
        ("run", "cast", "shows".into(), 1, "102; with --skip-functions"),
        ("run", "cast", "shows --skip-functions".into(), 0, r#"[{"total":40"#),
        ("url", "cast", "--skip-functions".into(), 2, "100; only Rust code"),
    ]
}

#[test]
fn the_options_reach_a_section_of_a_source_file() {
    let folder = files();
    for (command, section, words, wanted_status, wanted) in cases() {
        let (status, out, errors) = run(SCRAPEC, &folder, &format!("{command} tv.json#{section} {words}"));
        assert_eq!(status, wanted_status, "{words}: {errors}");
        assert!(
            if status == 0 { out.starts_with(wanted) } else { errors.contains(wanted) },
            "{words}: {out}{errors}"
        );
    }
}

#[test]
#[ignore = "compiles the library a second time, which takes minutes"]
fn a_built_program_takes_the_same_options() {
    let folder = files();
    let (status, _, log) =
        run(SCRAPEC, &folder, "build tv.json#guide tv.json#shop tv.json#cast --debug -o tv");
    assert!(status == 0 && !log.contains("warning"), "{log}");
    for (command, section, words, ..) in cases() {
        assert_eq!(
            run(folder.path().join("tv"), &folder, &format!("{command} --pattern tv#{section} {words}")),
            run(SCRAPEC, &folder, &format!("{command} tv.json#{section} {words}"))
        );
    }
}

#[test]
fn no_command_overwrites_the_file_of_a_section() {
    for command in ["run", "gen", "build"] {
        let (status, _, errors) = run(SCRAPEC, &files(), &format!("{command} tv.json#guide -o tv.json"));
        assert!(status == 2 && errors.contains("would overwrite the pattern"), "{errors}");
    }
}

#[test]
fn tree_shows_a_document_as_the_pattern_sees_it() {
    let folder = files();
    let tree = |words: &str| {
        let (status, out, errors) = run(SCRAPEC, &folder, &format!("tree {words}"));
        assert_eq!((status, errors.as_str()), (0, ""));
        out
    };
    assert!(tree("shows").starts_with("\"ROOT\": object\n  [0] \"total\": 40\n"));
    assert!(tree("page").ends_with("[0] <p id=\"a\"> text \"gone\"\n"));
    assert!(tree("page --pattern tv.json#shop").ends_with("[0] <p id=\"a\"> text \"here\"\n"));
    assert!(tree(&format!("http://127.0.0.1:{}/", serve_shop())).contains("[1] <a href=\"item\">"));
}

#[test]
fn tree_ends_quietly_at_a_closed_pipe() {
    let (folder, (_, closed_pipe)) = (files(), io::pipe().unwrap());
    let output = Command::new(SCRAPEC)
        .args(["tree", "shows"])
        .current_dir(&folder)
        .stdout(closed_pipe)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn tree_and_url_refuse_what_they_cannot_show() {
    for (words, wanted_status, wanted) in [
        ("tree page --pattern t.smark", 2, "only a data_def"),
        ("tree .", 2, "is a folder"),
        ("tree missing", 1, "missing"),
        ("url t.smark", 2, "has no request"),
    ] {
        let (status, out, errors) = run(SCRAPEC, &files(), words);
        assert!(status == wanted_status && out.is_empty() && errors.contains(wanted), "{words}: {errors}");
    }
}

#[test]
fn explain_says_that_html_does_not_stream() {
    for (path, is_markup) in
        [(r#"{"tag": "rss"}, {"tag": "item"}"#, true), (r#"{"key": "a"}, {"path": "all"}"#, false)]
    {
        let pattern = format!(r#"{{"data": {{"key-path": [{path}]}}}}"#);
        let (_, out, _) = run(SCRAPEC, &folder(&[("p.json", pattern.as_bytes())]), "explain p.json");
        assert!(out.contains(" streams") && out.contains("HTML is buffered") == is_markup, "{out}");
    }
}

#[test]
fn check_points_out_near_misses_of_keywords_and_passes() {
    let pattern = br#"{"time_zone": "UTC", "comment": "", "data": {
        "init_path": [], "--values--": [{"tga": 1}],
        "key-path": [{"Tag": "a", "note": "", "attrs": {"clas": {"not": "x", "lnk": 1}}}],
        "values": [[{"defualt": 1, "name": {"selct": "tag"}}]]},
        "values": {"tipe": {"funcid": 2, "data": [{"var-id": 0}], "calc": {"divder": 2}}}}"#;
    let (status, _, warnings) = run(SCRAPEC, &folder(&[("t.json", pattern)]), "check t.json");
    let meant = Vec::from_iter(
        warnings.lines().filter_map(|line| line.split_once("did you mean ")).map(|parts| parts.1),
    );
    assert_eq!(meant.concat(), "`timezone`?`init-path`?`tag`?`link`?`default`?`select`?`varid`?`divider`?");
    assert!(status == 0 && warnings.contains("t.json:4:22"), "{warnings}");
    assert_eq!(run(SCRAPEC, &files(), "check tv.json#guide"), (0, String::new(), String::new()));
}

#[test]
fn a_variable_or_filter_that_no_pattern_uses_is_reported() {
    let warnings = |arguments: &str| {
        let (status, _, errors) = run(SCRAPEC, &files(), arguments);
        assert_eq!(status, 0, "{errors}");
        Vec::from_iter(errors.lines().filter(|line| line.contains("no effect")).map(str::to_owned)).join("\n")
    };
    assert_eq!(
        warnings("url tv.json#guide --var channel=1 --var ofset=1"),
        "warning: --var ofset has no effect: the pattern uses no such variable; did you mean `offset`?"
    );
    assert!(
        warnings("run tv.json#guide shows --filter on=[1]").ends_with("value filter; it uses `channels`")
    );
    assert!(warnings("run t.smark page --var port=1").ends_with("no such variable"));
    assert_eq!(warnings("run t.smark --also tv.json#shop page --var port=1"), "");
    let urls = format!("http://127.0.0.1:{}/", serve_shop());
    let folder = folder(&[("t.smark", b"<b/>"), ("urls", urls.as_bytes())]);
    let (_, _, errors) = run(SCRAPEC, &folder, "crawl t.smark --urls urls --var port=1");
    assert!(errors.contains("--var port has no effect"), "{errors}");
}

#[test]
fn a_filter_keeps_the_digits_of_a_long_integer() {
    let shows =
        br#"{"shows": [{"id": 1, "on": 123456789012345678901}, {"id": 2, "on": 123456789012345678902}]}"#;
    let folder = folder(&[("tv.json", SOURCE), ("shows", shows)]);
    let (_, out, _) =
        run(SCRAPEC, &folder, "run tv.json#guide shows --filter channels=[123456789012345678902]");
    assert_eq!(out, "[[2,\"123456789012345678902\"]]\n");
}
