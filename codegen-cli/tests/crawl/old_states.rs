//! States that an earlier version wrote. See `format_1/README.md`.

use std::fs;
use std::path::Path;

use crate::server::{Server, reply};
use crate::{Folder, Outcome, targets};

const CRAWL: &str = "crawl page.gq --urls urls.txt --follow links --depth 9 --delay 0";

/// Runs a command on a copy of a sample. Also gives the server that stood for the site.
fn resume(sample: &str, words: &str) -> (Outcome, Server) {
    let proxy = Server::start(|request| {
        let name = request.target.rsplit('/').next().unwrap();
        let links = if name == "3" { "<a href=/4></a><a href=/2></a>" } else { "" };
        reply(200, &[], format!("<h1>new {name}</h1>{links}"))
    });
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/crawl/format_1");
    let folder = Folder::new(&[]);
    fs::create_dir(folder.path("state")).unwrap();
    for file in fs::read_dir(samples.join(sample)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path("state").join(file.file_name())).unwrap();
    }
    for name in ["page.gq", "urls.txt"] {
        fs::copy(samples.join(name), folder.path(name)).unwrap();
    }
    (folder.run(&format!("{words} --state state --proxy {}", proxy.url(""))), proxy)
}

#[test]
fn an_interrupted_crawl_goes_on_with_its_cookies() {
    let (outcome, proxy) = resume("interrupted", CRAWL);
    outcome.expect(0, &["new 3", "new 4", "old 1", "old 2"]);
    assert_eq!(targets(&proxy), ["robots.txt", "3", "4"].map(|name| format!("http://shop.test/{name}")));
    assert_eq!(proxy.last().header("cookie"), Some("visit=first"));
}

#[test]
fn a_finished_crawl_gives_its_results() {
    let (outcome, proxy) = resume("finished", CRAWL);
    outcome.expect(0, &["old 1", "old 2", "old 3", "old 4"]).says("finished since its run of 20");
    assert!(proxy.requests().is_empty());
}

#[test]
fn a_run_retries_what_failed() {
    let (outcome, proxy) =
        resume("run", "run page.gq http://shop.test/1 http://shop.test/gone --retry-failed");
    let titles = Vec::from_iter(outcome.lines.iter().map(|line| line["title"].as_str().unwrap()));
    assert_eq!((outcome.status, titles), (0, vec!["old 1", "new gone"]), "{}", outcome.errors);
    assert_eq!(targets(&proxy), ["http://shop.test/gone"]);
}
