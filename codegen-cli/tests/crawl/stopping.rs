//! Crawls that are stopped and have no `--state`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crate::server::{Server, reply};
use crate::{Folder, page, parse_lines, targets, titles_of, urls};

const CRAWL: &str = "crawl page.gq --delay 0 --follow links --ignore-robots";
const ALL: [&str; 4] = ["/1", "/2", "/3", "/4"];

/// A chain of four pages, of which the third hangs while it `stalls`. The last needs the first one's cookie.
struct Site {
    server: Server,
    stalls: Arc<AtomicBool>,
    stalled: mpsc::Receiver<()>,
    folder: Folder,
}

impl Site {
    fn new() -> Site {
        let (stalls, (sender, stalled)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let (is_stalling, sender) = (stalls.clone(), Mutex::new(sender));
        let server = Server::with_stream(move |request, stream| {
            let answer = match &*request.target {
                "/1" => reply(200, &["Set-Cookie: id=hush"], "<h1>/1</h1><a href=/2></a>"),
                "/2" => page(request, &["/3"]),
                "/3" if is_stalling.load(SeqCst) => {
                    sender.lock().unwrap().send(()).unwrap();
                    return drop(stream.peek(&mut [0]));
                }
                "/3" => page(request, &["/4"]),
                "/4" if request.header("cookie").is_none() => reply(403, &[], ""),
                "/flaky" if is_stalling.load(SeqCst) => reply(403, &[], ""),
                _ => page(request, &[]),
            };
            _ = stream.write_all(&answer);
        });
        let folder = Folder::new(&urls(&server, "/1"));
        Site { server, stalls, stalled, folder }
    }

    /// Gives a crawl that waits for the third page.
    fn stall(&self, words: &str) -> Child {
        self.stalls.store(true, SeqCst);
        let mut command = self.folder.command(&format!("{CRAWL} --urls urls {words}"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        self.stalled.recv_timeout(Duration::from_secs(60)).unwrap();
        self.stalls.store(false, SeqCst);
        child
    }

    /// Gives what the crawl said.
    fn interrupt(&self, words: &str) -> String {
        let child = self.stall(words);
        signal(&child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(15));
        String::from_utf8(output.stderr).unwrap()
    }

    fn crawl(&self, words: &str) -> crate::Outcome {
        self.folder.run(&format!("{CRAWL} --urls urls {words}"))
    }

    fn titles(&self) -> Vec<String> {
        let lines = parse_lines(&fs::read(self.folder.path("out.jsonl")).unwrap());
        titles_of(&lines).into_iter().map(str::to_owned).collect()
    }

    fn requests_for(&self, path: &str) -> usize {
        targets(&self.server).iter().filter(|target| *target == path).count()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path("")).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }
}

/// SIGTERM does what Ctrl-C does, and is not ignored when the tests run in the background.
fn signal(child: &Child) {
    assert!(Command::new("sh").arg("-c").arg(format!("kill {}", child.id())).status().unwrap().success());
}

#[test]
fn the_same_command_goes_on_and_then_starts_afresh() {
    let site = Site::new();
    site.folder.write("out.jsonl", "old");
    let said = site.interrupt("-o out.jsonl");
    assert!(said.contains("run the same command again") && said.contains("--results-so-far"), "{said}");
    assert_eq!(fs::read(site.folder.path("out.jsonl")).unwrap(), b"old");

    site.crawl("-o out.jsonl --results-so-far").expect(0, &[]).says("2 pages, with 1 more in the queue");
    assert_eq!(site.titles(), ["/1", "/2"]);
    site.crawl("-o out.jsonl").expect(0, &[]).says("resuming the crawl that began at");
    assert_eq!(site.titles(), ALL);
    assert_eq!(targets(&site.server), ["/1", "/2", "/3", "/3", "/4"]);
    assert_eq!(site.files(), ["out.jsonl", "page.gq", "urls"]);

    site.crawl("-o out.jsonl --results-so-far").expect(2, &[]).says("no stopped crawl");
    site.crawl("-o out.jsonl").expect(0, &[]);
    assert_eq!((site.titles(), site.requests_for("/1")), (ALL.map(String::from).to_vec(), 2));
    assert_eq!(site.files(), ["out.jsonl", "page.gq", "urls"]);
}

#[test]
fn a_second_signal_ends_the_crawl_at_once() {
    let site = Site::new();
    let mut child = site.stall("-o out.jsonl");
    signal(&child);
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().starts_with("interrupted:"));
    while child.try_wait().unwrap().is_none() {
        signal(&child);
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(said.next(), None, "it got as far as the summary");
    site.crawl("-o out.jsonl").expect(0, &[]);
    assert_eq!(site.titles(), ALL);
}

#[test]
fn a_changed_command_starts_afresh_and_leaves_the_old_one_its_progress() {
    let site = Site::new();
    site.interrupt("-o out.jsonl");
    assert!(site.interrupt("-o out.jsonl --depth 9").contains("--depth has changed"));
    site.crawl("-o out.jsonl").expect(0, &[]).says("resuming");
    assert_eq!((site.titles(), site.requests_for("/1")), (ALL.map(String::from).to_vec(), 2));
    assert_eq!(site.files(), ["out.jsonl", "page.gq", "urls"]);
}

#[test]
fn a_list_may_grow_but_another_list_is_another_crawl() {
    let site = Site::new();
    site.interrupt("-o out.jsonl");
    let mut command = site.folder.command(&format!("{CRAWL} --urls - -o out.jsonl"));
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(urls(&site.server, "/0 /1").join("\n").as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(site.titles(), ["/0", "/1", "/2", "/3", "/4"]);
    assert_eq!(site.requests_for("/1"), 1);

    site.interrupt("-o out.jsonl");
    site.folder.write("urls", site.server.url("/0"));
    site.crawl("-o out.jsonl").expect(0, &[]).says("starting afresh");
    assert_eq!(site.titles(), ["/0"]);
}

#[test]
fn failed_pages_get_another_try_and_a_table_gets_each_row_once() {
    let site = Site::new();
    site.folder.write("urls", urls(&site.server, "/flaky /1").join("\n"));
    site.interrupt("-o out.db --per-host 1");
    site.crawl("-o out.db --results-so-far").expect(1, &[]).says("/flaky: the server answered 403");
    site.crawl("-o out.db --table other --max-pages 1").expect(0, &[]);
    site.crawl("-o out.db").expect(0, &[]).says("resuming");
    let database = rusqlite::Connection::open(site.folder.path("out.db")).unwrap();
    let list = |query| database.query_row(query, [], |row| row.get::<_, String>(0)).unwrap();
    assert_eq!(list("SELECT group_concat(title ORDER BY title) FROM page"), "/1,/2,/3,/4,/flaky");
    assert_eq!(list("SELECT group_concat(name ORDER BY name) FROM sqlite_schema"), "other,page");
    assert_eq!(site.files(), ["out.db", "page.gq", "urls"]);
}

#[test]
fn two_crawls_cannot_write_one_file() {
    let site = Site::new();
    let mut first = site.stall("-o out.jsonl");
    let second = site.crawl("-o ./out.jsonl --depth 0");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.expect(2, &[]).says("another crawl is writing to");
    site.crawl("-o out.jsonl").expect(0, &[]);
    assert_eq!(site.titles(), ALL);
}

#[test]
fn a_stream_has_its_results_and_cannot_be_resumed() {
    let site = Site::new();
    let child = site.stall("-o /dev/stdout");
    signal(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(titles_of(&parse_lines(&output.stdout)), ["/1", "/2"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("only a crawl with -o FILE or --state DIR"));
}

#[test]
fn a_crawl_that_fails_with_no_result_leaves_nothing() {
    let server = Server::start(|_| reply(404, &[], ""));
    let folder = Folder::new(&urls(&server, "/a"));
    folder.crawl("-o out.jsonl").expect(1, &[]).says("every input failed");
    folder.crawl("-o out.jsonl --urls missing").expect(2, &[]).says("cannot read the list missing");
    folder.crawl("-o missing/out.jsonl").expect(1, &[]).says("cannot write to missing/out.jsonl");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_hard_limit_on_open_files_loses_no_page() {
    let proxy = Server::start(|request| {
        thread::sleep(Duration::from_millis(30));
        page(request, &[])
    });
    let folder = Folder::new(&Vec::from_iter((0..400).map(|n| format!("http://host{n}.test/"))));
    let crawl =
        format!("crawl page.gq --urls urls --delay 0 --retries 0 -o out.jsonl --proxy {}", proxy.url(""));
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -n 64 && exec \"$0\" {crawl}"), env!("CARGO_BIN_EXE_scrapec")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(parse_lines(&fs::read(folder.path("out.jsonl")).unwrap()).len(), 400);
}
