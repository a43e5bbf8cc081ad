//! The CSV selector: decodes a document a chunk at a time, and has its lines split.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use scrapec_runtime::job::{Column, Separator, Splitter, Table};

use super::documents::Document;
use super::reader::{Select, Take};
use super::{Error, Report};

const CHUNK_BYTES: usize = 64 << 10;
const MAX_ROW_BYTES: usize = 64 << 20;

pub(super) struct Csv {
    document: Document,
    decoder: Decoder,
    splitter: Splitter,
    width: usize,
    /// What the first line should have.
    expected: Option<Separator>,
    bytes: Vec<u8>,
    /// Decoded text that no row has come from yet, and the line that it starts on.
    text: String,
    line: usize,
}

impl Csv {
    pub fn new(
        document: Document,
        encoding: &'static Encoding,
        separator: &Separator,
        columns: &[Column],
        width: usize,
    ) -> Csv {
        Csv {
            document,
            decoder: encoding.new_decoder(),
            splitter: Splitter::new(separator, columns),
            width,
            expected: columns.iter().any(|column| column.position > 0).then(|| separator.clone()),
            bytes: Vec::new(),
            text: String::new(),
            line: 1,
        }
    }

    /// Says whether that was the last chunk. A long row doubles the chunk, so it is not split over and over.
    fn read_chunk(&mut self) -> Result<bool, Error> {
        let wanted = CHUNK_BYTES.max(self.text.len());
        self.bytes.clear();
        self.bytes.reserve(wanted);
        let body = self.document.body.by_ref();
        let length = body
            .take(wanted as u64)
            .read_to_end(&mut self.bytes)
            .map_err(Error::cannot("read", &self.document.name))?;
        self.text.reserve(self.decoder.max_utf8_buffer_length_without_replacement(length).unwrap_or(length));
        match self.decoder.decode_to_string_without_replacement(&self.bytes, &mut self.text, length < wanted).0 {
            DecoderResult::InputEmpty => Ok(length < wanted),
            _ => Err(self.failure(self.text.len(), &format!(
                "the text is not {}; save it as UTF-8, or give the importer a setting such as `encoding = windows-1252`",
                self.decoder.encoding().name()
            ))),
        }
    }

    fn failure(&self, offset: usize, problem: &str) -> Error {
        Error::new(format!(
            "{}:{}: {problem}",
            self.document.name,
            self.line + count_lines(&self.text[..offset])
        ))
    }
}

impl Select for Csv {
    fn advance(&mut self, report: &mut Report, take: &mut Take<'_>) -> Result<bool, Error> {
        let is_start = self.bytes.capacity() == 0;
        let is_last = self.read_chunk()?;
        if is_start && let Some(oddity) = oddity(&self.text, self.expected.take()) {
            report.warn(format!("{}: {oddity}", self.document.name));
        }
        let mut used = 0;
        loop {
            let mut table = Table::new(self.width);
            let length = self.splitter.split(&self.text[used..], is_last, &mut table);
            match length.map_err(|error| self.failure(used, &error.to_string()))? {
                0 => break,
                length => used += length,
            }
            take(table)?;
        }
        if is_last && used < self.text.len() {
            return Err(self.failure(used, "a quote in this row is never closed"));
        } else if self.text.len() - used > MAX_ROW_BYTES {
            return Err(self.failure(used, "this row is over the limit of 64 MiB; is a quote never closed?"));
        }
        self.line += count_lines(&self.text[..used]);
        self.text.drain(..used);
        Ok(!is_last)
    }
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// Why the start of a file suggests that it was saved in a way that the job does not expect.
fn oddity(start: &str, expected: Option<Separator>) -> Option<String> {
    let line = start.lines().find(|line| !line.is_empty())?;
    if line.contains('\0') {
        return Some(
            "it has NUL characters, as UTF-16 without a BOM does; set `encoding = utf-16le`".to_owned(),
        );
    } else if !start.contains('\n') && line.contains('\r') {
        return Some("its lines end in CR alone, which ends no row; save it with LF or CRLF".to_owned());
    } else if line.starts_with("sep=") {
        return Some("its first line is a spreadsheet's `sep=` note, and is read as a row".to_owned());
    }
    let Some(Separator::Text { text }) = expected else { return None };
    let other =
        [';', '\t', ',', '|'].into_iter().find(|&other| line.contains(other) && !line.contains(&text))?;
    Some(format!("its first line has {other:?}, but not the job's `separator`, {text:?}"))
}
