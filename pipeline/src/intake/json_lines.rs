//! Splits JSON Lines into its documents, and leaves anything else as one.
//!
//! A type or a name may say JSON Lines. Else it takes a first line that is a whole object or array, and a
//! second that starts as one. The first line is passed on while it arrives, as it may be a huge document.

use std::io::{self, Read};

use memchr::memchr2;
use scrapec_runtime::{Context, Format, json};

use super::content_type;
use super::peek_reader::PeekReader;
use super::refusal::{NOT_JSON, Refusal};
use super::sniff::first_byte;

/// A first line is kept for this long, to check that it is whole. After that its last character must do.
const MAX_KEPT_BYTES: usize = 1 << 20;
/// A longer first line is taken to be the whole document where finding out would cost reading on.
const MAX_FIRST_LINE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// In the first line, which may turn out to be the whole input or the start of it. So much of the buffer
    /// has been passed on, and this is the last byte that was not blank.
    FirstLine {
        passed: usize,
        last: u8,
    },
    /// In the only document.
    Whole,
    Line,
    EndOfLine,
    /// After a first line that was answered before the second came, which will tell whether it is JSON Lines.
    EndOfFirstLine,
}

/// Reads as the current document, which is at first the first.
pub(crate) struct Documents<R> {
    source: PeekReader<R>,
    place: Place,
    /// Whether waiting for more bytes may take any time.
    is_live: bool,
    /// The current line, from 1.
    number: u64,
    is_after_return: bool,
    content_type: Option<String>,
}

impl<R: Read> Documents<R> {
    /// `format` is the user's word on what it is. `None` if JSON Lines has no line.
    pub(crate) fn open(
        source: R,
        mut content_type: Option<String>,
        format: Option<Format>,
        is_live: bool,
    ) -> io::Result<Option<Self>> {
        let mut source = PeekReader::new(source, 0);
        let first =
            source.peek(|start, _| first_byte(start).or((start.len() > MAX_KEPT_BYTES).then_some(b' ')))?;
        let place = match (format, first) {
            (None, _) if is_declared(content_type.as_deref()) => Place::EndOfLine,
            (None | Some(Format::Json), Some(b'{' | b'[')) => Place::FirstLine { passed: 0, last: b' ' },
            _ => Place::Whole,
        };
        // Only the first line has the BOM, which holds for all.
        if place != Place::Whole && source.buffer().starts_with("\u{FEFF}".as_bytes()) {
            content_type = Some(content_type::with_charset(content_type.as_deref(), "utf-8"));
        }
        let mut documents =
            Documents { source, place, is_live, number: 1, is_after_return: false, content_type };
        if place == Place::EndOfLine {
            documents.source.consume(if documents.source.buffer().starts_with("\u{FEFF}".as_bytes()) {
                3
            } else {
                0
            });
            return Ok(documents.advance()?.then_some(documents));
        }
        Ok(Some(documents))
    }

    /// Whether a body that is in memory is sure to be one document.
    pub(crate) fn is_surely_one(body: &[u8], content_type: Option<&str>) -> bool {
        let is_json = matches!(first_byte(body), Some(b'{' | b'['));
        !is_declared(content_type) && (!is_json || memchr2(b'\n', b'\r', body.trim_ascii()).is_none())
    }

    pub(crate) fn content_type(&self) -> Option<&str> {
        self.content_type.as_deref()
    }

    /// Whether the current document has been read to its end, and another may follow.
    pub(crate) fn is_between_lines(&self) -> bool {
        matches!(self.place, Place::EndOfLine | Place::EndOfFirstLine)
    }

    /// The number of the current line, if the input is known to be JSON Lines.
    pub(crate) fn line(&self) -> Option<u64> {
        matches!(self.place, Place::Line | Place::EndOfLine).then_some(self.number)
    }

    /// Whether the current document is taken to be all of the input.
    pub(crate) fn is_only(&self) -> bool {
        match self.place {
            Place::FirstLine { .. } => self.source.offset() > MAX_FIRST_LINE_BYTES,
            place => place == Place::Whole,
        }
    }

    /// Refuses a line that is not JSON, in which a pattern would find nothing without a word.
    pub(crate) fn check_line(&self) -> Result<(), Refusal> {
        match self.source.buffer() {
            _ if self.place != Place::Line => Ok(()),
            line if starts_container(line) => Ok(()),
            [b'"' | b'-' | b'0'..=b'9', ..] => Ok(()),
            line if [&b"true"[..], b"false", b"null"]
                .iter()
                .any(|word| word.starts_with(&line[..line.len().min(4)])) =>
            {
                Ok(())
            }
            _ => Err(Refusal::new(NOT_JSON, "the line is not JSON")),
        }
    }

    /// Passes over the rest of the current document, as far as it takes to know whether another may follow.
    pub(crate) fn skip_rest(&mut self) -> io::Result<()> {
        let mut ignored = [0; 4 << 10];
        while !self.is_only() {
            match self.read(&mut ignored) {
                Ok(0) => break,
                // The result was final before the trouble, and the type says that this is one document.
                Err(_) if self.line().is_none() && self.is_declared_json() => self.place = Place::Whole,
                outcome => _ = outcome?,
            }
        }
        Ok(())
    }

    /// Whether [`advance`](Self::advance), or reading the next line, may have to wait for the source.
    pub(crate) fn may_wait(&self) -> bool {
        memchr2(b'\n', b'\r', self.source.buffer().trim_ascii_start()).is_none()
    }

    /// Goes to the next document, and says whether there is one.
    pub(crate) fn advance(&mut self) -> io::Result<bool> {
        self.skip_rest()?;
        while matches!(self.place, Place::EndOfLine | Place::EndOfFirstLine) {
            self.skip_blanks();
            if !self.source.buffer().is_empty() {
                let is_line = self.place == Place::EndOfLine || starts_container(self.source.buffer());
                self.place = if is_line { Place::Line } else { Place::Whole };
                return Ok(is_line);
            }
            if !self.source.fill() {
                self.source.check()?;
                break;
            }
        }
        Ok(false)
    }

    fn is_declared_json(&self) -> bool {
        self.content_type().is_some_and(|declared| content_type::essence(declared).ends_with("json"))
    }

    fn skip_blanks(&mut self) {
        let count = self.source.buffer().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        for &byte in &self.source.buffer()[..count] {
            self.number += u64::from(byte == b'\r' || (byte == b'\n' && !self.is_after_return));
            self.is_after_return = byte == b'\r';
        }
        self.is_after_return &= count == self.source.buffer().len();
        self.source.consume(count);
    }

    fn read_line(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut rest = io::BufRead::fill_buf(&mut self.source)?;
        rest = &rest[..rest.len().min(buffer.len())];
        let count = memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        if count < rest.len() || rest.is_empty() {
            self.place = Place::EndOfLine;
        }
        self.source.consume(count);
        Ok(count)
    }

    fn read_first_line(&mut self, mut passed: usize, last: u8, buffer: &mut [u8]) -> io::Result<usize> {
        if passed > MAX_KEPT_BYTES || self.source.offset() > 0 {
            self.source.consume(std::mem::take(&mut passed));
        }
        if passed == self.source.buffer().len() && !self.source.fill() {
            self.source.consume(passed);
            self.place = Place::Whole;
            return self.source.check().map(|()| 0);
        }
        let rest = &self.source.buffer()[passed..];
        let rest = &rest[..rest.len().min(buffer.len())];
        let start = if last == b' ' { rest.iter().position(|byte| b"{[".contains(byte)) } else { Some(0) };
        let end = start.and_then(|start| Some(start + memchr2(b'\n', b'\r', &rest[start..])?));
        let line = &rest[..end.unwrap_or(rest.len())];
        if line.is_empty() {
            self.place =
                if matches!(last, b'}' | b']') { self.after_first_line(passed) } else { Place::Whole };
            self.source.consume(passed);
            return self.read(buffer);
        }
        buffer[..line.len()].copy_from_slice(line);
        let last = start.and(line.trim_ascii_end().last()).map_or(last, |&byte| byte);
        self.place = Place::FirstLine { passed: passed + line.len(), last };
        Ok(line.len())
    }

    /// The first line ends at `end` in the buffer.
    fn after_first_line(&mut self, end: usize) -> Place {
        let is_kept = self.source.offset() == 0;
        loop {
            let (line, rest) = self.source.buffer().split_at(end);
            let next = rest.trim_ascii_start();
            match next.first() {
                Some(_) if starts_container(next) && (!is_kept || is_whole_value(line)) => {
                    return Place::EndOfLine;
                }
                Some(_) => return Place::Whole,
                // The next line may come only once this one has been answered.
                None if self.is_live && is_kept && is_whole_value(line) => return Place::EndOfFirstLine,
                None if rest.len() > MAX_KEPT_BYTES => return Place::Whole,
                None => {}
            }
            if !self.source.fill() {
                return Place::Whole;
            }
        }
    }
}

impl<R: Read> Read for Documents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.place {
            _ if buffer.is_empty() => Ok(0),
            Place::FirstLine { passed, last } => self.read_first_line(passed, last, buffer),
            Place::Whole => self.source.read(buffer),
            Place::Line => self.read_line(buffer),
            Place::EndOfLine | Place::EndOfFirstLine => Ok(0),
        }
    }
}

fn is_declared(content_type: Option<&str>) -> bool {
    content_type.is_some_and(|declared| content_type::is_json_lines(&content_type::essence(declared)))
}

/// Whether a line starts as an object or an array, as far as it has come. `[done]` and `{junk}` do not.
fn starts_container(line: &[u8]) -> bool {
    let [bracket @ (b'{' | b'['), inside @ ..] = line else { return false };
    let inside = inside.trim_ascii_start();
    let length = inside.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    match inside.split_at(length) {
        ([], _) | (_, []) => true,
        (word, _) if *bracket == b'[' => {
            [&b"true"[..], b"false", b"null", b"NaN", b"Infinity"].contains(&word)
        }
        (_, rest) => rest.iter().find(|byte| b":}\n".contains(byte)).is_none_or(|&byte| byte == b':'),
    }
}

/// It is read as leniently as patterns read it.
fn is_whole_value(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let line = line.trim_start_matches('\u{FEFF}').trim();
    // A value that is still open would take in what is added.
    let longer = format!("{line}\n,0");
    let value = json::spelling(&json::read(longer.as_str().into(), &Context::new()));
    starts_container(line.as_bytes()) && value.is_some_and(|value| value == line)
}
