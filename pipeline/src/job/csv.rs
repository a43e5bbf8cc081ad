//! The CSV selector: decodes a document a chunk at a time, and has its lines split.

use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use memchr::memchr_iter;
use scrapec_job::{Batch, Column, Separator, Splitter, Survey};

use super::document::Document;
use super::error::Error;
use super::report::Report;
use super::select::{Select, TakeBatch};

const CHUNK_BYTES: usize = 64 << 10;
const MAX_ROW_BYTES: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
enum CsvError {
    #[error("the text is not {}; save it as UTF-8, or give the importer a setting such as `encoding = windows-1252`", .0.name())]
    Encoding(&'static Encoding),
    #[error("the `sep=` line says {}, which is not the job's `separator`", spelt(&[*.0]))]
    DeclaredSeparator(char),
    /// The first rows suggest that the file has one of these separators.
    #[error(
        "the job's `separator` is in {with_own} of the first rows, and {with_others} have {}",
        spelt(others)
    )]
    OtherSeparator { with_own: &'static str, with_others: &'static str, others: Vec<char> },
    #[error("a quote in this row is never closed")]
    OpenQuote,
    #[error("this row is over the limit of 64 MiB; is a quote never closed?")]
    LongRow,
}

pub(super) struct CsvRows {
    document: Document,
    decoder: Decoder,
    splitter: Splitter,
    width: usize,
    mappings: usize,
    bytes: Vec<u8>,
    /// Decoded text that no row has come from yet, and the line that it starts on.
    text: String,
    line: usize,
}

impl CsvRows {
    pub fn new(
        document: Document,
        encoding: &'static Encoding,
        separator: &Separator,
        columns: &[Column],
        width: usize,
    ) -> CsvRows {
        CsvRows {
            document,
            decoder: encoding.new_decoder(),
            splitter: Splitter::new(separator, columns),
            width,
            mappings: columns.len(),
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
        match self
            .decoder
            .decode_to_string_without_replacement(&self.bytes, &mut self.text, length < wanted)
            .0
        {
            DecoderResult::InputEmpty => Ok(length < wanted),
            _ => Err(self.failure(self.text.len(), CsvError::Encoding(self.decoder.encoding()))),
        }
    }

    /// Reads until the separator can be judged, and says whether that took the last chunk.
    fn read_start(&mut self, report: &mut Report) -> Result<bool, Error> {
        loop {
            let is_last = self.read_chunk()?;
            // No row may be longer than the limit, so more text is not waited for.
            let survey = self.splitter.survey(&self.text, is_last || self.text.len() > MAX_ROW_BYTES);
            if let Some(survey) = survey.map_err(|error| self.failure(0, error))? {
                return self.check_separator(survey, report).map(|()| is_last);
            }
        }
    }

    fn check_separator(&mut self, survey: Survey, report: &mut Report) -> Result<(), Error> {
        let Survey { contradiction, rows, separated_rows, in_all_rows, in_some_rows, .. } = &survey;
        let name = &self.document.name;
        if let Some(declared) = *contradiction {
            return Err(self.failure(0, CsvError::DeclaredSeparator(declared)));
        }
        let doubt = |with_own, with_others, others: &[char]| {
            Error::at(name, CsvError::OtherSeparator { with_own, with_others, others: others.to_vec() })
        };
        if self.mappings > 1 && separated_rows < rows {
            match (separated_rows, in_all_rows.is_empty()) {
                (0, false) => return Err(doubt("none", "all", in_all_rows)),
                (_, false) => report.warn(doubt("only some", "all", in_all_rows).to_string()),
                (0, true) if !in_some_rows.is_empty() => {
                    report.warn(doubt("none", "some", in_some_rows).to_string())
                }
                (_, true) => {}
            }
        }
        if self.text.bytes().take(256).any(|byte| byte == 0) {
            report.warn(format!(
                "{name}: it has NUL characters, as UTF-16 without a BOM does; set `encoding = utf-16le`"
            ));
        }
        self.discard(survey.start);
        Ok(())
    }

    fn discard(&mut self, length: usize) {
        self.line += count_lines(&self.text[..length]);
        self.text.drain(..length);
    }

    /// `offset` is in `self.text`.
    fn failure(&self, offset: usize, error: impl std::error::Error + Send + Sync + 'static) -> Error {
        let line = self.line + count_lines(&self.text[..offset]);
        Error::at(format_args!("{}:{line}", self.document.name), error)
    }
}

impl Select for CsvRows {
    fn advance(&mut self, report: &mut Report, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        let is_start = self.bytes.capacity() == 0;
        let is_last = if is_start { self.read_start(report) } else { self.read_chunk() }?;
        let mut used = 0;
        loop {
            let mut batch = Batch::new(self.width);
            let length = self.splitter.split(&self.text[used..], is_last, &mut batch);
            match length.map_err(|error| self.failure(used, error))? {
                0 => break,
                length => used += length,
            }
            take(batch)?;
        }
        if is_last && used < self.text.len() {
            return Err(self.failure(used, CsvError::OpenQuote));
        } else if self.text.len() - used > MAX_ROW_BYTES {
            return Err(self.failure(used, CsvError::LongRow));
        }
        self.discard(used);
        Ok(!is_last)
    }
}

/// The number of LFs, CRLFs and lone CRs.
fn count_lines(text: &str) -> usize {
    let bytes = text.as_bytes();
    let lone_returns = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// Separators as a job file spells them.
fn spelt(separators: &[char]) -> String {
    let each = separators.iter().map(|separator| format!("`{separator}`").replace('\t', r"\t"));
    Vec::from_iter(each).join(" and ")
}
