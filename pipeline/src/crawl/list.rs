//! Reads a list of URLs: lines of text, a table with a column of them, or a sitemap. Any may be gzipped.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use url::Url;

use super::sitemap;
use crate::fetch::urls::{parse_http, without_userinfo};

/// What a table's heading may call the column of URLs, the likeliest first.
const COLUMN_NAMES: [&str; 8] = ["url", "urls", "link", "links", "address", "loc", "href", "website"];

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

/// Fails if the list is over `max_bytes` once it is decompressed, or as soon as `visit` does.
pub(super) fn read(
    file: impl Read,
    max_bytes: u64,
    visit: &mut dyn FnMut(Item) -> io::Result<()>,
) -> io::Result<()> {
    let (magic, file) = peek(file, 2)?;
    let plain: Box<dyn Read> =
        if magic == [0x1f, 0x8b] { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut plain = plain.take(max_bytes);
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut plain);
    let (start, text) = peek(text, 16 << 10)?;
    let (first, mut text) = (start.trim_ascii_start(), BufReader::new(text));
    let outcome = if first.starts_with(b"<") && !first.starts_with(b"<http") {
        sitemap::read(text, visit)
    } else if let Some(heading) = Heading::find(&start) {
        text.read_exact(&mut vec![0; heading.offset])?;
        read_table(text, &heading, visit)
    } else {
        read_lines(text, visit)
    };
    match plain.limit() {
        0 => Err(io::Error::other(format!("it is over the limit of {max_bytes} bytes"))),
        _ => outcome,
    }
}

/// The first bytes, and a reader that still begins with them.
fn peek(mut reader: impl Read, length: u64) -> io::Result<(Vec<u8>, impl Read)> {
    let mut start = Vec::new();
    reader.by_ref().take(length).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(reader)))
}

fn read_lines(text: impl BufRead, visit: &mut dyn FnMut(Item) -> io::Result<()>) -> io::Result<()> {
    let mut number = 0;
    for lines in text.split(b'\n') {
        for line in lines?.trim_ascii_end().split(|&byte| byte == b'\r') {
            number += 1;
            if let Some(item) = parse_line(line) {
                visit(item.map_err(|problem| format!("line {number}: {problem}")))?;
            }
        }
    }
    Ok(())
}

/// `URL` or `POST URL BODY`. Anything after a tab is a note.
fn parse_line(line: &[u8]) -> Option<Item> {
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

/// The row of a table that names its column of URLs.
struct Heading {
    offset: usize,
    number: u64,
    delimiter: u8,
    column: usize,
}

impl Heading {
    /// A title and notes may stand above it.
    fn find(start: &[u8]) -> Option<Heading> {
        let mut offset = 0;
        for line in start.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            let text = String::from_utf8_lossy(line);
            if let Some((delimiter, column)) = find_column(&text) {
                let number = memchr::memchr_iter(b'\n', &start[..offset]).count() as u64 + 1;
                return Some(Heading { offset, number, delimiter, column });
            }
            if parse_line(line).is_some_and(|item| item.is_ok()) {
                break;
            }
            offset += line.len();
        }
        None
    }
}

fn find_column(heading: &str) -> Option<(u8, usize)> {
    if heading.contains("://") || heading.starts_with('#') {
        return None;
    }
    let position = |name: &str, delimiter: u8| {
        let is_named = |cell: &str| cell.trim().trim_matches('"').eq_ignore_ascii_case(name);
        Some((delimiter, heading.split(char::from(delimiter)).position(is_named)?))
    };
    // A tab comes first, so that the commas in a lone column stay in its URLs.
    COLUMN_NAMES.iter().find_map(|name| b"\t,;".iter().find_map(|&delimiter| position(name, delimiter)))
}

fn read_table(
    text: impl Read,
    heading: &Heading,
    visit: &mut dyn FnMut(Item) -> io::Result<()>,
) -> io::Result<()> {
    let mut table = csv::ReaderBuilder::new().delimiter(heading.delimiter).flexible(true).from_reader(text);
    for (number, row) in (heading.number + 1..).zip(table.byte_records()) {
        if let Some(item) = row?.get(heading.column).and_then(parse_line) {
            visit(item.map_err(|problem| format!("row {number}: {problem}")))?;
        }
    }
    Ok(())
}
