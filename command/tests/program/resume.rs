use std::fs::{self, File};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::sandbox::{Outcome, Sandbox};
use crate::server::{Server, reply};
use crate::warcs::{PACKS, bodies, each, gzip, lines, page, zstd};

crate::tests! {
    killed_runs_give_each_result_once,
    a_stopped_run_goes_on_in_every_packing,
    failed_pages_are_listed_and_tried_again,
    a_broken_download_goes_on,
    another_run_is_refused,
    a_changed_input_is_refused,
    a_resumed_run_keeps_its_cookies,
}

/// Each page takes 10 ms, so a run needs several starts.
fn killed_runs_give_each_result_once() {
    let bodies: Vec<_> = bodies(160, 9000).iter().map(|body| format!("pause {body}")).collect();
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    let kill_until_done = |seed, output: &str| {
        let sandbox = Sandbox::holding("in/1", each(gzip, &records[..100]).concat());
        sandbox.write("in/2", &bodies[100]);
        sandbox.write("in/3", zstd(&records[101..130].concat()));
        sandbox.write("in/4", records[130..].concat());
        let (mut random, mut kills) = (fastrand::Rng::with_seed(seed), 0);
        loop {
            let mut command =
                sandbox.command(&format!("in -q -j {} --state state -o {output}", random.usize(1..3)));
            let mut child = command.stderr(Stdio::inherit()).spawn().unwrap();
            // Ever later, so that a slow machine gets there too.
            thread::sleep(Duration::from_millis(random.u64(..400) + 40 * kills));
            child.kill().unwrap();
            match child.wait().unwrap().code() {
                Some(status) if cfg!(unix) || status == 0 => break assert_eq!(status, 0),
                _ => kills += 1,
            }
        }
        assert!(kills > 0);
        assert_eq!(sandbox.texts(output), bodies, "{output}");
    };
    thread::scope(|scope| {
        for (seed, output) in
            (0..).zip(["out.jsonl", "out.jsonl.gz", "out.jsonl.zst", "out.csv", "out.sqlite"])
        {
            scope.spawn(move || kill_until_done(seed, output));
        }
    });
}

fn a_stopped_run_goes_on_in_every_packing() {
    let mut bodies = bodies(300, 6000);
    [0, 150, 290].into_iter().for_each(|index| bodies[index] = "fail".to_owned());
    let records: Vec<_> = bodies.iter().map(|body| page(body)).collect();
    bodies.retain(|body| body != "fail");
    for pack in PACKS {
        for (archive, input) in [(each(pack, &records).concat(), "a"), (pack(&records.concat()), "-")] {
            let sandbox = Sandbox::holding("a", archive);
            let run = |most: usize| {
                let words = format!("{input} --state state --max-errors {most}");
                Outcome::of(sandbox.command(&words).stdin(File::open(sandbox.path("a")).unwrap()))
            };
            for (most, pages) in ["1 page ", "150 pages", "140 pages"].into_iter().enumerate() {
                run(most).expect(1, "", pages);
            }
            run(2).expect(1, "", "stopped after 3 failures");
            run(3).expect(1, &lines(&bodies), "9 extracted, 3 failed earlier");
        }
    }
}

fn failed_pages_are_listed_and_tried_again() {
    let sandbox = Sandbox::holding("a", each(gzip, &[page("A"), page("needs mended"), page("B")]).concat());
    let run = |more: &str| sandbox.run(&format!("a b --state state {more}"));
    run("").expect(1, &lines(["A", "B"]), "2 failed");
    sandbox.write("mended", "");
    sandbox.write("b", "C");
    run("").expect(
        1,
        &lines(["A", "B"]),
        "(http://shop.test/): cannot fetch mended: it is missing (in an earlier run",
    );
    let all = lines(["A", "B", "needs mended", "C"]);
    run("--retry-failed").expect(0, &all, "2 pages");
    run("--retry-failed").expect(0, &all, "0 pages");
}

fn a_broken_download_goes_on() {
    let bodies = bodies(50, 2000);
    let whole = reply(200, &[], bodies.iter().flat_map(|body| gzip(&page(body))).collect::<Vec<_>>());
    let sandbox = Sandbox::new(&[]);
    let mended = sandbox.path("mended");
    let server = Server::start(move |_| whole[..whole.len() / if mended.exists() { 1 } else { 2 }].to_vec());
    let words = format!("{} --state state --retry-failed -o out", server.url("/"));
    sandbox.run(&words).expect(1, "", "cannot read the response");
    sandbox.write("mended", "");
    sandbox.run(&words).expect(0, "", "extracted");
    assert_eq!(sandbox.read("out"), lines(&bodies));
}

fn another_run_is_refused() {
    let sandbox = Sandbox::new(&[("d/a", "A"), ("b", "B")]);
    for message in ["", "nothing was fetched or read"] {
        sandbox.run("d --state d/state -q").expect(0, &lines(["A"]), message);
    }
    for (words, changed) in [
        ("d b", "the list of inputs"),
        ("d --with-source", "an option that shapes"),
        ("d --status 404", "archived pages"),
        ("d --shard 0/2", "--shard"),
        ("d --var a=1", "a setting"),
    ] {
        sandbox.run(&format!("{words} --state d/state")).expect(2, "", changed);
    }
    sandbox.listing("run d --state d/state").expect(2, "", "the pattern has changed");
    fs::write(sandbox.path("d/a"), "longer").unwrap();
    sandbox.run("d --state d/state").expect(2, "", "d/a has changed");
}

fn a_changed_input_is_refused() {
    for input in ["a", "-"] {
        let sandbox = Sandbox::holding("a", [page("A"), page("B")].concat());
        let words = format!("{input} --state state -q");
        let run = || Outcome::of(sandbox.command(&words).stdin(File::open(sandbox.path("a")).unwrap()));
        for message in ["", "has been finished since"] {
            run().expect(0, &lines(["A", "B"]), message);
        }
        sandbox.write("a", [page("A"), page("C")].concat());
        run().expect(2, "", "has changed");
    }
}

fn a_resumed_run_keeps_its_cookies() {
    let server = Server::start(|request| match &*request.target {
        "/login" => reply(200, &["Set-Cookie: id=1"], "fail"),
        _ => reply(200, &[], request.header("cookie").unwrap_or("logged out")),
    });
    let (sandbox, urls) = (Sandbox::new(&[]), ["/login", "/a"].map(|path| server.url(path)).join(" "));
    sandbox.run(&format!("{urls} --state state --max-errors 0")).expect(1, "", "--max-errors");
    sandbox.run(&format!("{urls} --state state")).expect(1, &lines(["id=1"]), "1 failed earlier");
}
