use std::fs;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use scrapec_pipeline::sql::{Address, Query};

use crate::server::{Server, reply};
use crate::{Folder, page, parse_lines, plain_server, targets, titles_of, urls};

const PAGES: usize = 60;

/// A binary tree of pages, slow enough that commits and kills fall in the middle of the crawl.
fn tree_server() -> Server {
    Server::start(|request| {
        thread::sleep(Duration::from_millis(25));
        let number: usize = request.target.trim_start_matches("/page").parse().unwrap_or(PAGES);
        let children = [2 * number + 1, 2 * number + 2].map(|child| format!("/page{}", child % PAGES));
        page(request, &[&children[0], &children[1]])
    })
}

/// Kills the crawl at random moments, later and later, until one run finishes. Gives the folder.
fn finish_despite_kills(server: &Server, output: &str, seed: u64) -> Folder {
    let folder = Folder::new(&urls(server, "/page0"));
    let words = format!(
        "crawl page.gq --urls urls --delay 0 --follow links --state state -o {output} --save-warc saved.warc.gz"
    );
    let mut random = fastrand::Rng::with_seed(seed);
    for round in 0.. {
        let mut child = folder.command(&words).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_millis(random.u64(..300 + 50 * round)));
        child.kill().unwrap();
        if let Some(status) = child.wait().unwrap().code() {
            assert!(status == 0 && round > 0, "{output}: status {status} in round {round}");
            break;
        }
    }
    // Now all that is left to do is writing the outputs.
    for _ in 0..5 {
        let mut child = folder.command(&words).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_millis(random.u64(..40)));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let requests = server.requests().len();
    folder.run(&words).expect(0, &[]);
    assert_eq!(server.requests().len(), requests);
    folder
}

/// The titles in an output, in any order.
fn read_titles(folder: &Folder, output: &str) -> Vec<String> {
    if Address::is_url(output) {
        let mut query =
            Query::start(&Address::from_jdbc(output, None, None).unwrap(), "SELECT title FROM page").unwrap();
        return std::iter::from_fn(|| query.next_row().unwrap().map(|row| row[0].clone().unwrap())).collect();
    }
    let (path, file) = (folder.path(output), || fs::File::open(folder.path(output)).unwrap());
    let of_lines = |text: &[u8]| titles_of(&parse_lines(text)).into_iter().map(str::to_owned).collect();
    match output.rsplit('.').next().unwrap() {
        "jsonl" => of_lines(&fs::read(path).unwrap()),
        "gz" => {
            of_lines(std::io::read_to_string(flate2::read::MultiGzDecoder::new(file())).unwrap().as_bytes())
        }
        "zst" => of_lines(&zstd::decode_all(file()).unwrap()),
        "csv" => {
            let mut table = csv::Reader::from_reader(file());
            let column = table.headers().unwrap().iter().position(|name| name == "title").unwrap();
            table.records().map(|row| row.unwrap()[column].to_owned()).collect()
        }
        "parquet" => {
            let rows = parquet::file::reader::SerializedFileReader::new(file()).unwrap().into_iter();
            let title =
                |row: parquet::record::Row| row.into_columns().into_iter().find(|(name, _)| name == "title");
            rows.map(|row| title(row.unwrap()).unwrap().1.to_string().trim_matches('"').to_owned()).collect()
        }
        _ => {
            let database = rusqlite::Connection::open(path).unwrap();
            let mut select = database.prepare("SELECT title FROM page").unwrap();
            select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
        }
    }
}

fn check_kills(outputs: &[&str]) {
    let mut expected: Vec<_> = (0..PAGES).map(|number| format!("/page{number}")).collect();
    expected.sort();
    let check = |seed, output| {
        let folder = finish_despite_kills(&tree_server(), output, seed);
        let mut titles = read_titles(&folder, output);
        titles.sort();
        assert_eq!(titles, expected, "{output}");
        assert_eq!(
            titles_of(&folder.run("run page.gq saved.warc.gz --with-source").lines),
            expected,
            "{output}"
        );
    };
    thread::scope(|scope| {
        for (seed, &output) in (0..).zip(outputs) {
            scope.spawn(move || check(seed, output));
        }
    });
}

#[test]
fn kills_lose_and_repeat_nothing_in_any_kind_of_file() {
    check_kills(&["out.jsonl", "out.jsonl.gz", "out.jsonl.zst", "out.csv", "out.parquet", "out.db"]);
}

#[test]
#[ignore = "needs servers: see .ci/databases"]
fn kills_lose_and_repeat_nothing_in_database_servers() {
    let [mysql, postgres] = ["SCRAPEC_MYSQL", "SCRAPEC_POSTGRES"].map(|name| std::env::var(name).unwrap());
    check_kills(&[&mysql, &postgres]);
}

#[test]
fn failed_pages_are_listed_until_they_are_retried() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let server = Server::start(move |request| match &*request.target {
        "/b" if !mended.load(SeqCst) => reply(403, &[], ""),
        "/c" if !mended.load(SeqCst) => reply(200, &[], "<p>Come back later"),
        _ => page(request, &[]),
    });
    let folder = Folder::new(&urls(&server, "/a /b /c"));
    let options = "--state state --require title --save-warc saved.warc --ignore-robots";
    folder.crawl(options).expect(1, &["/a"]).says("/b: the server answered 403");
    assert_eq!(folder.run("run page.gq saved.warc").lines.len(), 2);
    is_mended.store(true, SeqCst);
    folder.crawl(options).expect(1, &["/a"]).says("/b: the server answered 403").says("2 failed earlier");
    assert_eq!(server.requests().len(), 3);

    folder.write("urls", urls(&server, "/a /d").join("\n"));
    folder.crawl(&format!("{options} --retry-failed")).expect(0, &["/a", "/b", "/c", "/d"]);
    assert_eq!(server.requests().len(), 6);
    folder.run("run page.gq saved.warc --with-source").expect(0, &["/a", "/b", "/c", "/d"]);
}

#[test]
fn too_many_failures_stop_the_crawl_and_leave_the_output() {
    let server = Server::start(
        |request| if request.target == "/a" { page(request, &[]) } else { reply(404, &[], "") },
    );
    let folder = Folder::new(&urls(&server, "/a /1 /2 /3 /4 /5 /6 /7 /8 /9"));
    folder.write("out.jsonl", "old");
    folder
        .crawl("--state state -o out.jsonl --per-host 1 -j 1 --max-errors 1")
        .expect(1, &[])
        .says("--max-errors");
    assert_eq!(fs::read(folder.path("out.jsonl")).unwrap(), b"old");
    assert!(!targets(&server).contains(&"/9".to_owned()));
    folder.crawl("--state state --max-errors 1").expect(1, &[]).says("stopped after 2 failures");
    folder.crawl("--state state").expect(1, &["/a"]).says("7 failed, 2 failed earlier");
}

#[test]
fn a_state_that_is_not_this_crawls_is_refused() {
    let server = plain_server();
    let folder = Folder::new(&urls(&server, "/a"));
    folder.crawl("--state state").expect(0, &["/a"]);
    for option in ["--follow links", "--depth 1", "--shard 0/2", "--records", "--save-warc saved.warc"] {
        folder.crawl(&format!("--state state {option}")).expect(2, &[]).says("has changed");
    }
    let again = folder.crawl("--state state --per-host 9 --timeout 5");
    again.expect(0, &["/a"]).says("nothing was fetched, as the state state has been finished since 20");
    folder.write("page.gq", "{ title `css(\"h2\")` }");
    folder.crawl("--state state").expect(2, &[]).says("the pattern has changed");

    let database = rusqlite::Connection::open(folder.path("state/state.sqlite")).unwrap();
    database
        .pragma_update(None, "user_version", 2)
        .and_then(|()| database.close().map_err(|(_, error)| error))
        .unwrap();
    folder.crawl("--state state").expect(2, &[]).says("has format version 2");
    folder.write(
        "state/state.sqlite",
        "Some other program's file, which is long enough to have a header.".repeat(9),
    );
    folder.crawl("--state state").expect(2, &[]).says("not scrapec's");
}

#[test]
fn a_second_process_is_refused() {
    let (sender, asked) = mpsc::channel();
    let sender = Mutex::new(sender);
    let server = Server::with_stream(move |_, stream| {
        sender.lock().unwrap().send(()).unwrap();
        _ = stream.peek(&mut [0]);
    });
    let folder = Folder::new(&urls(&server, "/a"));
    let mut first = folder.command("crawl page.gq --urls urls --state state").spawn().unwrap();
    asked.recv_timeout(Duration::from_secs(60)).unwrap();
    let second = folder.crawl("--state state");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.expect(2, &[]).says("in use by another process");
}
