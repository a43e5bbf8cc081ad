use std::fs::{self, File};

use scrapec_runtime::Error;

use crate::sandbox::{Outcome, Sandbox};

crate::tests! {
    standard_input_is_the_default,
    a_failure_costs_one_document,
    folders_are_sorted_and_skip_hidden_files,
    #[cfg(unix)] links_in_folders_are_harmless,
    threads_keep_the_order,
    #[cfg(target_os = "linux")] one_file_starts_no_thread,
    warnings_are_summed_up,
    a_long_run_counts_its_warnings,
    an_oversized_file_is_refused,
    a_pattern_is_chosen_by_its_stem,
    mistakes_exit_with_2,
}

fn standard_input_is_the_default() {
    let sandbox = Sandbox::new(&[("a", "A"), ("b", "B")]);
    let run = |words| Outcome::of(sandbox.command(words).stdin(File::open(sandbox.path("a")).unwrap()));
    run("").expect(0, "\"A\"\n", "");
    let lines = "{\"source\":\"b\",\"data\":\"B\"}\n{\"source\":\"-\",\"data\":\"A\"}\n";
    run("b - --with-source").expect(0, lines, "");
    run("-o a").expect(2, "", "would overwrite the input");
}

fn a_failure_costs_one_document() {
    let sandbox = Sandbox::new(&[("a", "A"), ("none", "nothing"), ("bad", "fail"), ("bug", "panic")]);
    sandbox.run("none --with-source").expect(0, "{\"source\":\"none\",\"data\":null}\n", "");
    for failing in ["missing", "bad", "bug"] {
        let outcome = sandbox.run(&format!("none {failing} a -j 2"));
        outcome.expect(1, "null\n\"A\"\n", &format!("error: {failing}: "));
    }
    sandbox.run("red\u{1b}[31m").expect(1, "", "red\\u{1b}[31m");
}

fn folders_are_sorted_and_skip_hidden_files() {
    let files = [("d/c", "3"), ("d/a", "1"), ("d/b/z", "2"), ("d/.hidden", "x"), ("d/.git/config", "4")];
    let sandbox = Sandbox::new(&files);
    sandbox.run(".").expect(0, "\"1\"\n\"2\"\n\"3\"\n", "");
    sandbox.run("d/.git").expect(0, "\"4\"\n", "");
    fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.run("empty d/a").expect(1, "\"1\"\n", "empty: the folder has no files");
}

#[cfg(unix)]
fn links_in_folders_are_harmless() {
    let sandbox = Sandbox::new(&[("d/a", "A"), ("outside", "B")]);
    let link = |target, name| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    link("../outside", "d/b");
    link("..", "d/up");
    link("self", "d/self");
    link("d", "alias");
    sandbox.run("alias").expect(0, "\"A\"\n\"B\"\n", "");
    link("gone", "d/broken");
    sandbox.run("d").expect(1, "\"A\"\n\"B\"\n", "d/broken");
}

/// There are enough documents behind a slow one to make the other threads wait.
fn threads_keep_the_order() {
    let sandbox = Sandbox::new(&[]);
    let mut expected = String::new();
    for number in 0..2500 {
        let text = if number == 3 { "slow".to_owned() } else { number.to_string() };
        sandbox.write(&format!("{number:04}"), &text);
        expected += &format!("\"{text}\"\n");
    }
    for threads in ["-j 1", "-j 7", ""] {
        sandbox.run(&format!(". -q {threads}")).expect(0, &expected, "");
    }
}

#[cfg(target_os = "linux")]
fn one_file_starts_no_thread() {
    let sandbox = Sandbox::new(&[("a", "threads")]);
    sandbox.run("a -j 8 --base-url https://shop.test/ --header A:b --cookie-jar jar").expect(0, "1\n", "");
}

fn warnings_are_summed_up() {
    let outcome = Sandbox::new(&[("a", "warn"), ("b", "B")]).run("a b -j 1");
    outcome.expect(0, "\"warn\"\n\"B\"\n", "warning: a: `price`");
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(lines.len(), 2);
    assert!(lines[0].ends_with("(and 2 more like it)") && lines[1].starts_with("warning: a: `size`"));
}

fn a_long_run_counts_its_warnings() {
    let outcome =
        Sandbox::new(&[("a", "warn"), ("b", "warn")]).run(&format!("a a a {}-j 4 -q", "b ".repeat(997)));
    outcome.expect(0, &"\"warn\"\n".repeat(1000), "warning");
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert!(lines[..6].iter().all(|line| line.starts_with("warning: a: ")), "{lines:?}");
    assert_eq!(
        lines[6..],
        ["warning: price: 3000 warnings in 1000 documents", "warning: size: 1000 warnings in 1000 documents"]
    );
}

fn an_oversized_file_is_refused() {
    let sandbox = Sandbox::new(&[]);
    File::create(sandbox.path("sparse")).unwrap().set_len(Error::MAX_DOCUMENT_BYTES as u64 + 1).unwrap();
    sandbox.run("sparse").expect(1, "", "over the limit");
}

fn a_pattern_is_chosen_by_its_stem() {
    let sandbox = Sandbox::new(&[("a", "four")]);
    let run = |words| Outcome::of(sandbox.command(words).env(crate::AS_PROGRAM, "two"));
    run("--pattern length a").expect(0, "4\n", "");
    run("a").expect(2, "", "script, length");
    run("--pattern other a").expect(2, "", "no pattern \"other\"");
}

fn mistakes_exit_with_2() {
    let sandbox = Sandbox::new(&[("a", "A")]);
    for (words, message) in [
        ("- -", "only once"),
        ("-j 0", "--threads"),
        ("--timeout 0", "--timeout"),
        ("--max-body 2G", "--max-body"),
        ("--base-url /list", "absolute"),
        ("--base-url shop.test:80/list", "absolute"),
        ("--allow-host shop.test:80", "no scheme, port"),
        ("--header secret", "NAME: VALUE"),
        ("--form secret", "NAME=VALUE"),
        ("--header A:secret", "--origin"),
        ("--form a=secret --origin http://shop.test", "needs a URL input"),
        ("--query a=secret", "needs a URL input"),
        ("--proxy ftp://a:secret@proxy.test", "proxy"),
        ("-o new --cookie-jar ./new", "same file"),
    ] {
        let outcome = sandbox.run(&format!("a {words}"));
        assert!(!outcome.expect(2, "", message).stderr.contains("secret"), "{words}");
    }
}
