//! The same bytes give the same result on every way in.

#[allow(dead_code)]
#[path = "../../pipeline/tests/support/server.rs"]
mod server;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use server::{Server, reply};
use tempfile::TempDir;

const HEADINGS: (&str, &str) = ("p.smark", "{* <h1>{{ [found] }}</h1> *}");
const LINKS: (&str, &str) = ("p.smark", "{* <link>{{ [found] }}</link> *}");
const VALUES: (&str, &str) = ("p.gq", r#"{ found `json("n")` [ n `text()` ] }"#);

struct Document {
    /// Its file's name. A server gives it no type, so that the name is all that any way knows of it.
    name: &'static str,
    bytes: Vec<u8>,
    pattern: (&'static str, &'static str),
    /// The values that are found, or a word of the message.
    expected: Result<&'static str, &'static str>,
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).and_then(|()| encoder.finish()).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn documents() -> Vec<Document> {
    let page = format!("<!doctype html><h1>Mélèze</h1>{}<h1>Yew</h1>", "<p>livré en été".repeat(9000));
    let without_end = |bytes: Vec<u8>, count| bytes[..bytes.len() - count].to_vec();
    let feed = "<?xml version='1.0'?><rss><link>a&copy=1</link><link>b</link></rss>";
    let late_charset =
        format!("<head>{:2000}<script>'<meta charset=koi8-r>'</script><meta charset=utf-8>", "");
    let lines = "{\"n\":[\"a\"]}\r\n\r\n{\"n\":[\"é\"],\"m\":NaN}\r\n{\"n\":[\"c\"]}";
    let long_line = format!("{{\"n\":[\"a\"],\"m\":\"{}\"}}\n{{\"n\":[\"b\"]}}\n", "x".repeat(3 << 20));
    let trees = Ok("Mélèze Yew");
    let cases: Vec<(_, Vec<u8>, _, _)> = vec![
        ("plain", page.clone().into(), HEADINGS, trees),
        ("packed", gzip(&page), HEADINGS, trees),
        ("twice", gzip(zstd::encode_all(page.as_bytes(), 1).unwrap()), HEADINGS, trees),
        ("no-trailer", without_end(gzip(&page), 8), HEADINGS, trees),
        ("stray-byte", [page.as_bytes(), b"<p>\xA9 2019"].concat(), HEADINGS, trees),
        ("utf-16", utf16(&page), HEADINGS, trees),
        ("late-charset", (late_charset + "<h1>Mélèze</h1><h1>Yew</h1>").into(), HEADINGS, trees),
        ("legacy", b"<h1>M\xE9l\xE8ze</h1><p>livr\xE9 en \xE9t\xE9<h1>Yew</h1>".into(), HEADINGS, trees),
        ("open", "<html><body><div><h1>Mélèze</h1><body class=a><div><h1>Yew".into(), HEADINGS, trees),
        ("feed.xml.gz", gzip(feed), LINKS, Ok("a&copy=1 b")),
        ("warned", format!("<b>Notice</b>: in feed.php\n{feed}").into(), LINKS, Ok("a&copy=1 b")),
        ("cut-xml", feed[..feed.len() - 9].into(), LINKS, Err("cut off")),
        ("cut-json", r#"{"n":[900,30"#.into(), VALUES, Err("cut off")),
        ("pretty", "{\"n\":[\n{\"a\":1}\n,2]\n}\n".into(), VALUES, Ok("{\"a\":1} 2")),
        ("lines", lines.into(), VALUES, Ok("a é c")),
        ("lines.jsonl.gz", gzip(lines), VALUES, Ok("a é c")),
        ("lines-utf-16", utf16(lines), VALUES, Ok("a é c")),
        ("tab", "{\"n\":[\"a\"],\"m\":\"\t\"}\n{\"n\":[\"b\"]}".into(), VALUES, Ok("a b")),
        ("no-commas", "{\"n\":[{}\n{}]}".into(), VALUES, Ok("{} {}")),
        ("trailer", "{\"n\":[\"a\"]}\n[done]\n".into(), VALUES, Ok("a")),
        ("pixel", format!("{feed}\n<img src=t.gif>").into(), LINKS, Ok("a&copy=1 b")),
        ("long-line", long_line.into(), VALUES, Ok("a b")),
        ("cut-line", "{\"n\":[1]}\n{\"n\":[2".into(), VALUES, Err("cut off")),
        ("bad-line", "{\"n\":[1]}\n{\"n\":[2]}\nKilled\n".into(), VALUES, Err("not JSON")),
    ];
    let not_pages: [(_, Vec<u8>, _); 6] = [
        ("pdf", b"%PDF-1.7\n<h1>Yew</h1>".into(), "PDF"),
        ("png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<h1>Yew</h1>".into(), "image"),
        ("zip", b"PK\x03\x04\x14\0\0\0\0\0<h1>Yew</h1>".into(), "zip"),
        ("xz", b"\xfd7zXZ\0\0\x04<h1>Yew</h1>".into(), "xz"),
        ("arc", gzip("filedesc://a.arc 0.0.0.0 20050614070144 text/plain 76\n<h1>Yew</h1>"), "ARC"),
        (
            "noise",
            std::iter::repeat_with({
                let mut random = fastrand::Rng::with_seed(1);
                move || random.u8(..)
            })
            .take(4000)
            .collect(),
            "binary",
        ),
    ];
    let not_pages = not_pages.into_iter().map(|(name, bytes, what)| (name, bytes, HEADINGS, Err(what)));
    let document = |(name, bytes, pattern, expected)| Document { name, bytes, pattern, expected };
    cases.into_iter().chain(not_pages).map(document).collect()
}

fn start(folder: &TempDir, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scrapec"));
    command.args(arguments.split(' ')).current_dir(folder).env("NO_PROXY", "127.0.0.1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(folder: &TempDir, arguments: &str, input: &[u8]) -> Output {
    let mut child = start(folder, arguments);
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || pipe.write_all(&input));
    child.wait_with_output().unwrap()
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    folder
}

fn record(kind: &str, url: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

fn job(importer: &str, pattern: &str) -> String {
    format!(
        "[Importer]\ntype = {importer}\n[Import Selector]\ntype = PatternImportSelector\nPattern = {pattern}\n\
         [Exporter]\ntype = FileExporter\ntarget = rows\n[Export Style]\ntype = JsonLinesExportStyle\n"
    )
}

/// The strings in lines of results, however they are wrapped.
fn found(lines: &[u8]) -> String {
    let values = serde_json::Deserializer::from_slice(lines).into_iter::<Value>().map(Result::unwrap);
    let values = values.map(|line| {
        ["data", "found"].iter().fold(line, |value, key| value.get(key).cloned().unwrap_or(value))
    });
    let items = values.flat_map(|value| value.as_array().cloned().unwrap_or(vec![value]));
    Vec::from_iter(items.map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned))).join(" ")
}

#[test]
fn awkward_documents_give_the_same_result_on_every_way_in() {
    for Document { name, bytes, pattern: (pattern, text), expected } in documents() {
        let body = bytes.clone();
        let server = Server::start(move |request| match &*request.target {
            "/robots.txt" => reply(404, &[], ""),
            "/" => reply(200, &[], format!("<a href={name}></a>")),
            target if target.starts_with("/coded/") => reply(200, &["Content-Encoding: GZip"], gzip(&body)),
            _ => reply(200, &[], &body),
        });
        let (url, coded) = (server.url(&format!("/{name}")), server.url(&format!("/coded/{name}")));
        let folder = folder(&[
            (name, &bytes),
            (pattern, text.as_bytes()),
            ("follow.smark", format!("<a href='{{@ {text} @}}'></a>").as_bytes()),
            ("file.job", job(&format!("FileImporter\nFileName = {name}"), pattern).as_bytes()),
            ("url.job", job(&format!("UrlImporter\nSourceUrl = {coded}"), pattern).as_bytes()),
            ("urls", url.as_bytes()),
            (
                "response.warc",
                &record("response", &url, &reply(200, &["Content-Encoding: gzip"], gzip(&bytes))),
            ),
            ("resource.warc", &record("resource", &url, &bytes)),
        ]);
        let mut ways = vec![
            format!("run {pattern} {name}"),
            format!("run {pattern} -"),
            format!("run {pattern} - --records"),
            format!("run {pattern} {url}"),
            format!("run {pattern} {coded} --records"),
            format!("crawl {pattern} --urls urls --delay 0 --save-warc saved.warc.gz"),
            format!("run {pattern} response.warc --mime any"),
            format!("run {pattern} resource.warc --mime any"),
            "run file.job".to_owned(),
            "run url.job".to_owned(),
        ];
        if expected.is_ok() {
            // The second time, it comes from the cache.
            ways.extend([format!("run {pattern} saved.warc.gz"), "run url.job".to_owned()]);
        }
        if pattern.ends_with(".smark") {
            ways.push(format!("run follow.smark {}", server.url("/")));
        }
        for way in ways {
            let Output { status, mut stdout, stderr } = run(&folder, &way, &bytes);
            stdout.extend(fs::read(folder.path().join("rows")).unwrap_or_default());
            _ = fs::remove_file(folder.path().join("rows"));
            let (errors, values) = (String::from_utf8_lossy(&stderr), found(&stdout));
            let is_right = match expected {
                Ok(expected) => status.success() && values == expected,
                // In bulk, what is no page is counted.
                Err(_) if errors.contains("skipped: no page (1)") => {
                    status.success()
                        && values.is_empty()
                        && (way.starts_with("crawl") || way.contains(".warc"))
                }
                Err(word) => status.code() == Some(1) && errors.contains(word) && !values.contains("30"),
            };
            assert!(is_right, "{name}: `{way}` gave {status}, {values:?} and {errors}");
        }
    }
}

#[test]
fn each_line_of_a_pipe_is_answered_before_the_next_comes() {
    for query in [r#"n `json("n")`"#, r#"n `json("n");regex(".")`"#] {
        let folder = folder(&[("p.gq", query.as_bytes())]);
        let mut child = start(&folder, "run p.gq");
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        for number in 1..4 {
            writeln!(input, "{{\"n\": {number}, \"m\": []}}").unwrap();
            let mut line = String::new();
            output.read_line(&mut line).unwrap();
            assert_eq!(line, format!("\"{number}\"\n"));
        }
        drop(input);
        assert!(output.read_to_end(&mut Vec::new()).unwrap() == 0 && child.wait().unwrap().success());
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_are_kept_once_by_a_state() {
    let folder = folder(&[("p.gq", br#"n `json("n")`"#), ("a", b"{\"n\":1}\n{\"m\":\n\nend\n{\"n\":5}\n")]);
    for way in
        ["run p.gq a", "run p.gq a --state s", "run p.gq a --state s", "run p.gq a --state s --retry-failed"]
    {
        let Output { status, stdout, stderr } = run(&folder, way, b"");
        let errors = String::from_utf8_lossy(&stderr);
        assert_eq!((status.code(), found(&stdout).as_str()), (Some(1), "1 5"), "{way}: {errors}");
        assert!(errors.contains("a:2: ") && errors.contains("a:4: "), "{way}: {errors}");
    }
}

#[test]
fn a_download_that_breaks_in_its_first_line_fails_although_that_gave_a_result() {
    let server =
        Server::start(|_| b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{\"n\":1,\"rows\":[".to_vec());
    let folder = folder(&[("p.gq", br#"n `json("n")`"#)]);
    let Output { status, stdout, .. } = run(&folder, &format!("run p.gq {}", server.url("/")), b"");
    assert_eq!((status.code(), found(&stdout).as_str(), server.requests().len()), (Some(1), "1", 1));
}

#[test]
fn a_prompt_refresh_redirects_and_a_part_of_a_page_is_refused() {
    let server = Server::start(|request| match &*request.target {
        "/meta" => reply(200, &[], "<h1>Moved</h1><meta http-equiv=refresh content='1; url=header'>"),
        "/header" => reply(200, &["Refresh: 0;url=/all"], "<h1>Moved</h1>"),
        "/all" => reply(206, &["Content-Range: bytes 0-11/12"], "<h1>Yew</h1>"),
        "/part" => reply(206, &["Content-Range: bytes 0-11/900"], "<h1>Oak</h1>"),
        _ => reply(404, &[], "<meta http-equiv=refresh content='0; url=/all'>"),
    });
    let folder = folder(&[(HEADINGS.0, HEADINGS.1.as_bytes())]);
    for (path, expected, word) in [("/meta", "Yew", ""), ("/part", "", "206"), ("/gone", "", "404")] {
        let url = server.url(path);
        for way in [&format!("run p.smark {url}"), "crawl p.smark --urls - --delay 0 --save-warc w.warc"] {
            let Output { status, stdout, stderr } = run(&folder, way, url.as_bytes());
            assert_eq!((status.success(), found(&stdout).as_str()), (word.is_empty(), expected), "{way}");
            assert!(String::from_utf8_lossy(&stderr).contains(word), "{way}");
        }
        if word.is_empty() {
            assert_eq!(found(&run(&folder, "run p.smark w.warc", b"").stdout), expected);
        }
    }
}

#[test]
fn a_crawl_a_follow_and_a_job_request_the_link_that_a_browser_would() {
    let pages: [(&str, &[u8], &str); 4] = [
        (
            "text/html; charset=windows-1252",
            b"<a href=' ..\\fi\n\tnd?q=m\xE9l\xE8ze'></a>",
            "/find?q=m%E9l%E8ze",
        ),
        ("text/html", b"<base href=/trees/><a href='yew oak#top'></a>", "/trees/yew%20oak"),
        (
            "text/xml",
            b"<list xml:base='/a/'><x xml:base='c/'/><y xml:base='b/'><a href='yew'/></y></list>",
            "/a/b/yew",
        ),
        ("text/html", b"<p xml:base='/a/'><a href='yew'></a>", "/shop/yew"),
    ];
    for (content_type, page, target) in pages {
        let server = Server::start(move |request| match &*request.target {
            "/shop/list" => reply(200, &[&format!("Content-Type: {content_type}")], page),
            _ => reply(200, &[], "<h1>Yew</h1>"),
        });
        let url = server.url("/shop/list");
        let folder = folder(&[
            ("follow.smark", b"<a href='{@ <h1/> @}'></a>"),
            ("next.gq", br#"{ Next `css("a");attr("href")` }"#),
            ("pages.job", job(&format!("PagedUrlImporter\nSourceUrl = {url}"), "next.gq").as_bytes()),
        ]);
        let crawl = "crawl next.gq --urls - --follow Next --delay 0 --ignore-robots";
        for way in [&format!("run follow.smark {url}"), crawl, "run pages.job"] {
            let Output { status, stderr, .. } = run(&folder, way, url.as_bytes());
            assert!(status.success(), "{way}: {}", String::from_utf8_lossy(&stderr));
            assert_eq!(server.last().target, target, "{way}");
        }
    }
}
