//! `scrapec crawl`, against servers on loopback.

mod following;
mod hostile;
mod lists;
mod manners;
mod old_states;
mod resume;
mod secrets;
#[path = "../../../pipeline/tests/support/server.rs"]
#[expect(dead_code)]
mod server;
mod sitemaps;
#[cfg(unix)]
mod stopping;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use server::{Received, Server, reply};

const PAGE_PATTERN: &str = "{ title `css(\"h1\")` links `css(\"a\")` [ url `attr(\"href\")` ] }";

/// A folder with the pattern `page.gq` and the list `urls`.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    lines: Vec<Value>,
    errors: String,
}

impl Folder {
    fn new(urls: &[String]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("page.gq", PAGE_PATTERN);
        folder.write("urls", urls.join("\n"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scrapec"));
        command.args(words.split_whitespace()).current_dir(&self.0).env("NO_PROXY", "*").stdin(Stdio::null());
        for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command
    }

    fn run(&self, words: &str) -> Outcome {
        let output = self.command(words).output().unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            lines: parse_lines(&output.stdout),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Crawls the list with the pattern, without pauses.
    fn crawl(&self, words: &str) -> Outcome {
        self.run(&format!("crawl page.gq --urls urls --delay 0 {words}"))
    }
}

impl Outcome {
    /// Checks the status, and the titles in any order.
    #[track_caller]
    fn expect(&self, status: i32, titles: &[&str]) -> &Self {
        assert_eq!((self.status, titles_of(&self.lines)), (status, titles.to_vec()), "{}", self.errors);
        self
    }

    #[track_caller]
    fn says(&self, text: &str) -> &Self {
        assert!(self.errors.contains(text), "{}", self.errors);
        self
    }

    fn line(&self, title: &str) -> &Value {
        self.lines.iter().find(|line| line["data"]["title"] == title).unwrap()
    }
}

fn parse_lines(text: &[u8]) -> Vec<Value> {
    str::from_utf8(text).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn titles_of(lines: &[Value]) -> Vec<&str> {
    let mut titles: Vec<_> = lines.iter().map(|line| line["data"]["title"].as_str().unwrap()).collect();
    titles.sort_unstable();
    titles
}

/// A page whose title is its own path.
fn page(request: &Received, links: &[&str]) -> Vec<u8> {
    let links: String = links.iter().map(|link| format!("<a href='{link}'>link</a>")).collect();
    reply(200, &["Content-Type: text/html"], format!("<h1>{}</h1>{links}", request.target))
}

fn redirect(to: &str) -> Vec<u8> {
    reply(302, &[&format!("Location: {to}")], "")
}

fn plain_server() -> Server {
    Server::start(|request| page(request, &[]))
}

fn urls(server: &Server, paths: &str) -> Vec<String> {
    paths.split(' ').map(|path| server.url(path)).collect()
}

fn targets(server: &Server) -> Vec<String> {
    server.requests().into_iter().map(|request| request.target).collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
