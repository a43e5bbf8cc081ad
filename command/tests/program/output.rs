use std::fs::{self, File};
use std::io::{self, PipeWriter};

use crate::sandbox::{Outcome, Sandbox};

crate::tests! {
    results_replace_the_file_unless_all_failed,
    an_input_is_never_the_output,
    a_folder_skips_what_the_run_writes,
    a_closed_stdout_ends_the_run_quietly,
    a_closed_stderr_leaves_the_old_file,
    #[cfg(target_os = "linux")] devices_are_written_in_place,
}

fn closed_pipe() -> PipeWriter {
    io::pipe().unwrap().1
}

fn results_replace_the_file_unless_all_failed() {
    let sandbox = Sandbox::new(&[("a", "A"), ("out", "old")]);
    sandbox.run("missing -o out").expect(1, "", "out was not written");
    assert_eq!(sandbox.read("out"), "old");
    sandbox.run("missing a -o out").expect(1, "", "missing");
    assert_eq!(sandbox.read("out"), "\"A\"\n");
    sandbox.run("a -o nowhere/out").expect(1, "", "cannot write to nowhere/out");
    sandbox.run("a -o -").expect(0, "\"A\"\n", "");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

fn an_input_is_never_the_output() {
    let sandbox = Sandbox::new(&[("a", "A")]);
    fs::hard_link(sandbox.path("a"), sandbox.path("alias")).unwrap();
    for words in ["a -o ./a", "a -o alias", "a --cookie-jar a"] {
        sandbox.run(words).expect(2, "", "would overwrite the input a");
    }
    assert_eq!(sandbox.read("a"), "A");
}

fn a_folder_skips_what_the_run_writes() {
    let sandbox = Sandbox::new(&[("a", "A")]);
    for _ in 0..2 {
        sandbox.run(". -o out --cookie-jar jar").expect(0, "", "");
        assert_eq!(sandbox.read("out"), "\"A\"\n");
    }
    let redirected = File::create(sandbox.path("out")).unwrap();
    Outcome::of(sandbox.command(". --cookie-jar jar").stdout(redirected)).expect(0, "", "");
    assert_eq!(sandbox.read("out"), "\"A\"\n");
}

fn a_closed_stdout_ends_the_run_quietly() {
    let sandbox = Sandbox::new(&[("big", &"a".repeat(100_000)), ("last", "mark"), ("slow", "slow")]);
    let many = format!("slow {} last -j 3", "big ".repeat(2000));
    for words in ["big last -j 1", &many] {
        Outcome::of(sandbox.command(words).stdout(closed_pipe())).expect(0, "", "");
        assert!(!sandbox.path("marked").exists());
    }
}

fn a_closed_stderr_leaves_the_old_file() {
    let sandbox = Sandbox::new(&[("a", "A"), ("w", "warn"), ("out", "old")]);
    Outcome::of(sandbox.command("a w a -o out").stderr(closed_pipe())).expect(1, "", "");
    assert_eq!(sandbox.read("out"), "old");
}

#[cfg(target_os = "linux")]
fn devices_are_written_in_place() {
    let sandbox = Sandbox::new(&[("a", "A"), ("log", "old\n")]);
    sandbox.run("a -o /dev/null").expect(0, "", "");
    sandbox.run("a -o /dev/stdout").expect(0, "\"A\"\n", "");
    sandbox.run("a -o /dev/full").expect(1, "", "cannot write to /dev/full");

    let append = |path| File::options().append(true).open(path).unwrap();
    Outcome::of(sandbox.command("a").stdout(append("/dev/full".into()))).expect(1, "", "standard output");
    Outcome::of(sandbox.command("a -o /dev/stdout").stdout(append(sandbox.path("log")))).expect(0, "", "");
    assert_eq!(sandbox.read("log"), "old\n\"A\"\n");
}
