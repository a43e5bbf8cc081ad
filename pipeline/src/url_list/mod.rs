//! Reads a list of URLs: lines of text, a table, a sitemap, a feed or a robots.txt. Any may be compressed.
//!
//! It serves the lists that a crawl starts from, the sitemaps that it meets, and a job's `UrlListImporter`.

mod entry;
pub(crate) mod robots_txt;
mod sitemap;
mod table;

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use scrapec_runtime::Error;
use url::Url;

pub(crate) use self::entry::Item;
pub(crate) use self::entry::{BadEntry, Listed};
use self::entry::{Visitor, is_title, parse_line};
use self::table::Table;
use crate::intake;

/// How much of a list is looked at to tell its kind.
const START_BYTES: u64 = 64 << 10;

/// Fails as soon as `visit` does. It may give a warning.
///
/// `name` is the file's name or the URL's path, and `base` is that URL.
pub(crate) fn read(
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
    } else if robots_txt::is_robots_txt(&start) {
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
    let mut sitemaps = robots_txt::sitemaps(file).peekable();
    if sitemaps.peek().is_none() {
        return Err(io::Error::other("it is a robots.txt that names no sitemap"));
    }
    (1..).zip(sitemaps).try_for_each(|(number, link)| {
        let listed = Listed::parse(&sitemap::resolve(&link, base.filter(|_| link.starts_with('/'))), true);
        visit(listed.map_err(BadEntry::at("sitemap", number)))
    })
}

/// The first bytes, and a reader that still begins with them.
fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    reader.by_ref().take(length).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(reader)))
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
                Some(item) => visit(item.map_err(BadEntry::at("line", number)))?,
                None => {}
            }
        }
    }
    Ok(())
}
