//! Documents that are matched while they arrive.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, mpsc};

use tempfile::TempDir;

use crate::server::Server;
use crate::{SCRAPEC, folder, run};

const ITEMS: &[u8] = b"{ title `css(\"title\");text()` items `css(\"li\")` [ item `text()` ] }";

fn start(folder: &TempDir, arguments: &str) -> Child {
    let mut command = Command::new(SCRAPEC);
    command.args(arguments.split(' ')).current_dir(folder).env("NO_PROXY", "127.0.0.1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn listing(count: usize) -> String {
    (0..count).fold("<meta charset=utf-8><title>T</title><ul>".to_owned(), |page, n| {
        page + &format!("<li>{n}</li>")
    })
}

/// The server sends its last bytes only once the first record is out.
#[test]
fn a_record_is_printed_before_the_download_ends() {
    let (printed, wait) = mpsc::channel();
    let wait = Mutex::new(wait);
    let server = Server::with_stream(move |_, stream| {
        write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}", listing(3)).unwrap();
        wait.lock().unwrap().recv().unwrap();
        write!(stream, "<li>last</ul>").unwrap();
    });
    let folder = folder(&[("p.gq", ITEMS)]);
    let mut child =
        start(&folder, &format!("run p.gq {} --records --max-body 10 --retries 0", server.url("/")));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "\"0\"");
    printed.send(()).unwrap();
    assert_eq!(lines.collect::<Vec<_>>(), ["\"1\"", "\"2\"", "\"last\""]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_endless_download_is_dropped_once_the_result_is_final() {
    let server = Server::with_stream(|_, stream| {
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n{}", listing(0)).unwrap();
        while stream.write_all(&b"<li>more".repeat(1000)).is_ok() {}
    });
    let folder = folder(&[("p.smark", b"<title>{{ }}</title>")]);
    let arguments = format!("run p.smark {} --max-body 1M", server.url("/"));
    assert_eq!(run(SCRAPEC, &folder, &arguments), (0, "\"T\"\n".into(), String::new()));
    let (status, _, errors) = run(SCRAPEC, &folder, &format!("{arguments} --buffered"));
    assert!(status == 1 && errors.contains("over the limit"), "{errors}");
}

#[test]
fn a_broken_download_gives_its_records_once_and_then_an_error() {
    let server = Server::start(|_| {
        format!("HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n{}<li>", listing(2)).into()
    });
    let folder = folder(&[("p.gq", ITEMS)]);
    let arguments = format!("run p.gq {} --records", server.url("/"));
    let (status, out, errors) = run(SCRAPEC, &folder, &arguments);
    assert_eq!((status, out.as_str(), server.requests().len()), (1, "\"0\"\n\"1\"\n", 1));
    assert!(errors.contains("cannot read"), "{errors}");
    // Trying it again would repeat them.
    assert_eq!(run(SCRAPEC, &folder, &format!("{arguments} --state state")).1, "");
}

#[test]
fn a_body_that_breaks_before_it_gave_anything_is_asked_for_again() {
    let server = Server::start(|_| b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n<ul>".to_vec());
    let (status, ..) =
        run(SCRAPEC, &folder(&[("p.gq", ITEMS)]), &format!("run p.gq {} --retries 1", server.url("/")));
    assert_eq!((status, server.requests().len()), (1, 2));
}

#[test]
fn streamed_records_are_those_of_the_whole_document() {
    let page = listing(20_000) + "<li></ul>";
    let folder = folder(&[("p.gq", ITEMS), ("page", page.as_bytes())]);
    let mut child = start(&folder, "run p.gq --records");
    let mut input = child.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(page.as_bytes()).unwrap());
    let streamed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(streamed.lines().count(), 20_001);
    assert!(streamed == run(SCRAPEC, &folder, "run p.gq page --records").1);
}
