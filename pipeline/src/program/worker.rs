//! From one page to its report.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use scrapec_runtime::stream::StreamError;
use scrapec_runtime::{Context, Error, Fetcher, Format, Input, Limits};

use super::json_text::has_data;
use super::report::{Failure, Outcome, Provenance, Report};
use super::{Extractor, Shape, warnings};
use crate::intake::{CUT_OFF, NOT_JSON, TOO_LARGE};

/// One thread's means of extracting, with the buffers that it reuses.
#[derive(Clone)]
pub struct Worker<'a> {
    pub(super) extractor: &'a dyn Extractor,
    pub(super) shape: &'a Shape,
    context: Context,
    /// A copy for the pages that have a URL of their own.
    located: Context,
    pub(super) result: Vec<u8>,
    opening: Vec<u8>,
}

impl<'a> Worker<'a> {
    /// `context` has the settings, the fetcher, and the base URL of pages that have none.
    pub fn new(extractor: &'a dyn Extractor, shape: &'a Shape, context: Context) -> Self {
        Worker {
            extractor,
            shape,
            located: context.clone(),
            context,
            result: Vec::new(),
            opening: Vec::new(),
        }
    }

    /// Overwrites `report`.
    pub fn extract(
        &mut self,
        input: Input<'_>,
        base_url: Option<&str>,
        from: &Provenance<'_>,
        report: &mut Report,
    ) {
        let (extractor, mut result) = (self.extractor, mem::take(&mut self.result));
        result.clear();
        let context = self.context_for(base_url);
        let matched = guarded(|| extractor.extract(input, context, &mut result));
        report.reset(Outcome::Done);
        warnings::add_by_topic(&context.take_warnings(), &mut report.warnings);
        self.result = result;
        self.conclude(matched, from, report);
    }

    /// The JSON of the last page's whole result, if its lines are wrapped.
    pub fn result(&self) -> &[u8] {
        &self.result
    }

    /// A worker like this one, which follows links by other means.
    pub(super) fn with_fetcher(&self, fetcher: Arc<dyn Fetcher>) -> Self {
        Worker::new(self.extractor, self.shape, self.context.clone().fetcher(fetcher))
    }

    /// What the user said that the inputs are.
    pub(super) fn format(&self) -> Option<Format> {
        self.context.current_format()
    }

    pub(super) fn limits(&self) -> Limits {
        self.context.current_limits()
    }

    pub(super) fn context_for(&mut self, base_url: Option<&str>) -> &mut Context {
        let Some(url) = base_url else { return &mut self.context };
        self.located = mem::take(&mut self.located).base_url(url);
        &mut self.located
    }

    /// Fills a report from `self.result`.
    pub(super) fn conclude(
        &mut self,
        matched: Result<bool, Failure>,
        from: &Provenance<'_>,
        report: &mut Report,
    ) {
        if matched != Ok(true) {
            self.result.clear();
            self.result.extend_from_slice(b"null");
        } else if self.shape.counts_fields {
            report.fields.add(&self.result);
        }
        let complete = matched.and_then(|is_match| match self.shape.missing_field(&self.result) {
            Some(field) => {
                Err(Failure::new(format!("no {field}"), format!("the required field `{field}` is empty")))
            }
            None => Ok(is_match),
        });
        report.outcome = match complete {
            Err(failure) => Outcome::Failed(failure),
            Ok(_) if self.shape.skips_empty && !has_data(&self.result) => Outcome::Empty,
            Ok(is_match) => {
                self.write_lines(from, &mut report.lines);
                if is_match { Outcome::Done } else { Outcome::NoMatch }
            }
        };
        report.finish(from);
    }

    fn write_lines(&mut self, from: &Provenance<'_>, lines: &mut Vec<u8>) {
        if self.shape.is_wrapped() || self.shape.records.is_some() {
            self.shape.write_lines(&self.result, from, &mut self.opening, lines);
        } else {
            mem::swap(lines, &mut self.result);
            lines.push(b'\n');
        }
    }
}

/// Says whether the pattern matched. A bug must cost one page, and not leave other threads waiting for it.
pub(super) fn guarded(extract: impl FnOnce() -> Result<(), Error>) -> Result<bool, Failure> {
    match catch_unwind(AssertUnwindSafe(extract)) {
        Ok(Ok(())) => Ok(true),
        Ok(Err(Error::NoMatch { .. })) => Ok(false),
        Ok(Err(error @ Error::MissingFunctions(_))) => {
            Err(Failure::new("missing function", format!("{error}; with --skip-functions they give null")))
        }
        Ok(Err(error @ Error::Fetch(_))) => Err(Failure::new("link not fetched", error)),
        Ok(Err(error @ Error::TooLarge)) => Err(Failure::new(TOO_LARGE, error)),
        Ok(Err(error @ Error::InvalidJson { .. })) => Err(Failure::new(NOT_JSON, error)),
        Ok(Err(Error::Stream(error @ StreamError::Read(_)))) => Err(Failure::new("broken stream", error)),
        Ok(Err(Error::Stream(StreamError::CutOff(part)))) if part.starts_with('<') => {
            let error = StreamError::CutOff(part);
            Err(Failure::new(CUT_OFF, format!("{error}; if it is not XML, give --format html")))
        }
        Ok(Err(Error::Stream(error @ StreamError::CutOff(_)))) => Err(Failure::new(CUT_OFF, error)),
        Ok(Err(Error::Stream(error))) => {
            Err(Failure::new("not streamable", format!("{error}; --buffered reads the input whole")))
        }
        Ok(Err(error)) => Err(Failure::new("not extracted", error)),
        Err(_) => Err(Failure::new("bug", "extraction panicked, which is a bug in scrapec")),
    }
}
