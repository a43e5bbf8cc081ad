//! Reads a list of URLs: lines of text, a table, a sitemap, a feed or a robots.txt. Any may be compressed.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use scrapec_runtime::Error;
use url::Url;

use super::table::Table;
use super::{robots, sitemap};
use crate::fetch::urls::{parse_http, without_userinfo};
use crate::intake;

/// How much of a list is looked at to tell its kind.
const START_BYTES: u64 = 64 << 10;

/// One entry of a list.
pub(super) struct Listed {
    /// With any userinfo.
    pub(super) url: Url,
    /// The URL as it is written, less its fragment and userinfo.
    pub(super) source: String,
    /// The body of a POST.
    pub(super) form: Option<String>,
    pub(super) is_sitemap: bool,
}

impl Listed {
    /// The error does not repeat the text, which may hold a password.
    pub(super) fn parse(text: &str, is_sitemap: bool) -> Result<Listed, String> {
        let text = text.split('#').next().unwrap_or_default().trim();
        if !text.contains("://") {
            return Err("not a URL: it must begin with http:// or https://".to_owned());
        }
        if [" http://", " https://"].iter().any(|start| text.contains(start)) {
            return Err("more than one URL; give each a line of its own".to_owned());
        }
        let source = if text.contains('@') { without_userinfo(text) } else { text.to_owned() };
        Ok(Listed { url: parse_http(text)?, source, form: None, is_sitemap })
    }
}

/// An entry, or its place and what is wrong with it.
pub(super) type Item = Result<Listed, String>;

pub(super) type Visitor<'a> = dyn FnMut(Item) -> io::Result<()> + 'a;

/// Fails as soon as `visit` does. It may give a warning.
///
/// `name` is the file's name or the URL's path, and `base` is that URL.
pub(super) fn read(
    file: impl Read + Send,
    name: &str,
    base: Option<&Url>,
    visit: &mut Visitor<'_>,
) -> io::Result<Option<String>> {
    let plain = intake::open(Box::new(file), None)?.page;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain);
    let (start, text) = peek(text, START_BYTES)?;
    let first = start.trim_ascii_start();
    let is_named_csv = name.to_ascii_lowercase().trim_end_matches(".gz").ends_with(".csv");
    if (first.starts_with(b"<") && !first.starts_with(b"<http")) || sitemap::has_root(&start) {
        sitemap::read(&read_whole(text)?, base, visit)?;
    } else if robots::is_robots_txt(&start) {
        read_robots_txt(&read_whole(text)?, base, visit)?;
    } else if let Some(table) = Table::find(&start, is_named_csv) {
        return table.read(text, visit);
    } else {
        read_lines(BufReader::new(text), count_titles(&start), visit)?;
    }
    Ok(None)
}

fn read_whole(text: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match text.take(Error::MAX_DOCUMENT_BYTES as u64).read_to_end(&mut bytes)? {
        Error::MAX_DOCUMENT_BYTES => Err(io::Error::other("it is too large; split it")),
        _ => Ok(bytes),
    }
}

fn read_robots_txt(file: &[u8], base: Option<&Url>, visit: &mut Visitor<'_>) -> io::Result<()> {
    let mut sitemaps = robots::sitemaps(file).peekable();
    if sitemaps.peek().is_none() {
        return Err(io::Error::other("it is a robots.txt that names no sitemap"));
    }
    (1..).zip(sitemaps).try_for_each(|(number, link)| {
        let listed = Listed::parse(&sitemap::resolve(&link, base.filter(|_| link.starts_with('/'))), true);
        visit(listed.map_err(|problem| format!("sitemap {number}: {problem}")))
    })
}

/// The first bytes, and a reader that still begins with them.
fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    reader.by_ref().take(length).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(reader)))
}

/// Whether text that stands above the first URL is a title or a heading, and no URL that lacks its scheme.
pub(super) fn is_title(text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    first_word != "POST" && !text.contains("://") && !first_word.trim_end_matches('.').contains(['.', '/'])
}

/// How many titles stand above the first URL.
fn count_titles(start: &[u8]) -> usize {
    let mut titles = 0;
    for line in start.split(|byte| matches!(byte, b'\n' | b'\r')) {
        match parse_line(line) {
            Some(Err(_)) if is_title(&String::from_utf8_lossy(line)) => titles += 1,
            Some(_) => return titles,
            None => {}
        }
    }
    0
}

fn read_lines(text: impl BufRead, mut titles: usize, visit: &mut Visitor<'_>) -> io::Result<()> {
    let mut number = 0;
    for lines in text.split(b'\n') {
        for line in lines?.trim_ascii_end().split(|&byte| byte == b'\r') {
            number += 1;
            match parse_line(line) {
                Some(_) if titles > 0 => titles -= 1,
                Some(item) => visit(item.map_err(|problem| format!("line {number}: {problem}")))?,
                None => {}
            }
        }
    }
    Ok(())
}

/// `URL` or `POST URL BODY`. Anything after a tab is a note.
pub(super) fn parse_line(line: &[u8]) -> Option<Item> {
    let line = match str::from_utf8(line) {
        Ok(line) => line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
        Err(_) if line.trim_ascii_start().starts_with(b"#") => return None,
        Err(_) => return Some(Err("not UTF-8; save the list as UTF-8".to_owned())),
    };
    if line.starts_with('#') || line.trim_matches([',', ';', '"']).is_empty() {
        return None;
    }
    Some(match line.split_once([' ', '\t']) {
        Some((method, rest)) if method.eq_ignore_ascii_case("POST") => {
            let (url, form) = rest.trim_start().split_once([' ', '\t']).unwrap_or((rest, ""));
            Listed::parse(url, false)
                .map(|listed| Listed { form: Some(form.trim_start().to_owned()), ..listed })
        }
        Some(("GET", url)) => Listed::parse(url, false),
        _ => Listed::parse(unquoted(line.split('\t').next()?), false),
    })
}

fn unquoted(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.rsplit_once(close)?.0.split("\",").next();
    [('"', '"'), ('\'', '\''), ('<', '>')].into_iter().find_map(inside).unwrap_or(text)
}
