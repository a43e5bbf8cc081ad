//! The report in Chromium, which is found on the `PATH` or named by `SCRAPEC_CHROMIUM`.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;
use std::{env, fs, thread};

use tempfile::TempDir;

use super::{PAGE, assert_has, with_pages};
use crate::{SCRAPEC, run};

/// A page that runs scripts and fetches from a port, also by way of what is captured from it.
pub(super) fn active_page(port: u16) -> String {
    let site = format!("http://127.0.0.1:{port}");
    let script = "document.documentElement.dataset.ran = 1";
    let quoted = format!("&lt;/mark>&lt;/pre>\"&gt;&lt;img src={site}/text onerror='{script}'>");
    format!(
        r#"<link rel=stylesheet href={site}/sheet><style>body {{ background: url({site}/css) }}</style>
<script>{script}</script><script src={site}/script></script><img src={site}/image onerror="{script}">
<iframe src={site}/frame></iframe><svg onload="{script}"><image href={site}/svg /></svg>
<a href='"><img src={site}/attribute>'>x</a></div></details>{}<plaintext><img src={site}/plain>"#,
        PAGE.replace("Larch", &quoted)
    )
}

/// The document as it is once the browser has loaded `url`.
fn loaded(url: &str) -> String {
    let profile = TempDir::new().unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new(env::var_os("SCRAPEC_CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(["--dump-dom", url])
        .output()
        .expect("chromium is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn note_request(mut stream: TcpStream, requests: &mpsc::Sender<String>) {
    let mut head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let _ = requests.send(head.next().unwrap_or_default());
    head.for_each(drop);
    let _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_is_inert_in_a_browser() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (sender, requests)) = (listener.local_addr().unwrap().port(), mpsc::channel());
    thread::spawn(move || {
        // A browser also opens connections on which it asks for nothing.
        for stream in listener.incoming().map_while(Result::ok) {
            let sender = sender.clone();
            thread::spawn(move || note_request(stream, &sender));
        }
    });
    let query = br#"{ name `css("h1")` code `css("script")` links `css("a")` [ url `attr("href")` ] gap `css(".image")` }"#;
    let folder = with_pages(&[("p.gq", query)], &[active_page(port)]);
    assert_eq!(run(SCRAPEC, &folder, "check p.gq --against pages --html report.html").0, 0);
    let url = |name: &str| format!("file://{}", folder.path().join(name).display());

    // Without its policy, so that the escaping alone is put to the test.
    let report = fs::read_to_string(folder.path().join("report.html")).unwrap();
    fs::write(folder.path().join("bare.html"), report.replace("Content-Security-Policy", "none")).unwrap();
    for name in ["report.html", "bare.html"] {
        let shown = loaded(&url(name));
        assert_has(&shown, &["data-new=\"name\">&lt;/mark&gt;", "data-new=\"links\">/larch</mark>"]);
        assert!(!shown.contains("data-ran"), "a script ran in {name}");
        assert_eq!(Vec::from_iter(requests.try_iter()), [""; 0], "{name}");
    }
    // The page itself does both, so this test would have noticed.
    assert!(loaded(&url("pages/000.html")).contains("data-ran"));
    assert!(requests.try_iter().any(|request| request.contains("/image")));
}
