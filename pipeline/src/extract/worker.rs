//! From one page to its report.

use std::io::Read;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::stream::{Flow, StreamError, Want};
use scrapec_runtime::{Context, Error, Fetcher, Input};

use super::matching::{Inspect, Matching, Mode};
use super::report::{Failure, Outcome, Provenance, Report};
use super::shape::Shape;
use crate::feed::{FeedError, Feeder};
use crate::intake::{CUT_OFF, NOT_JSON, Refusal, TOO_LARGE};
use crate::rows::Values;

/// A main thread's usual stack, so that a document does not depend on which thread gets it.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// One thread's means of extracting, with the buffers that it reuses.
#[derive(Clone)]
pub(crate) struct Worker<'a> {
    extractor: &'a dyn Extractor,
    shape: &'a Shape,
    pub(crate) context: Context,
    /// A copy for the pages that have a URL of their own.
    located: Context,
    result: Values,
}

/// A document that is to be matched, and what its caller wants besides its report.
pub(crate) struct PageInfo<'a, 'i> {
    /// The URL that its links are resolved against.
    pub(crate) url: Option<&'a str>,
    pub(crate) from: &'a Provenance<'a>,
    /// Is shown its whole result.
    pub(crate) inspect: Option<&'a mut Inspect<'i>>,
}

/// Takes the rows that a streamed document has given so far, and says whether to go on.
pub(crate) type TakeRows<'a> = &'a mut dyn FnMut(&mut Report) -> bool;

impl<'a> Worker<'a> {
    /// `context` has the settings, the fetcher, and the base URL of pages that have none.
    pub(crate) fn new(extractor: &'a dyn Extractor, shape: &'a Shape, context: Context) -> Self {
        Worker { extractor, shape, located: context.clone(), context, result: Values::default() }
    }

    /// A worker like this one, which follows links by other means.
    pub(crate) fn with_fetcher(&self, fetcher: Arc<dyn Fetcher>) -> Self {
        Worker::new(self.extractor, self.shape, self.context.clone().fetcher(fetcher))
    }

    /// Overwrites `report` with that of a document which is in memory.
    pub(crate) fn extract(&mut self, input: Input<'_>, page: &mut PageInfo<'_, '_>, report: &mut Report) {
        let (mut matching, context) = self.start(page, None, report);
        let matched = guarded(|| matching.window(input, context));
        matching.take_warnings(context);
        matching.finish(matched, page.inspect.as_deref_mut());
    }

    /// Overwrites `report` with that of the feeder's current document. It may be streamed if there is a way to
    /// `take_rows`. An error means that the document could not be read, and has given no row.
    pub(crate) fn extract_next<R: Read>(
        &mut self,
        feeder: &mut Feeder<'a, R>,
        page: &mut PageInfo<'_, '_>,
        report: &mut Report,
        mut take_rows: Option<TakeRows<'_>>,
    ) -> Result<(), Refusal> {
        let extent = self.extractor.extent();
        let want = take_rows.as_ref().and_then(|_| self.shape.streamed_want(extent));
        let is_streamed = feeder.begin(want.clone().map(|want| (extent, want)))?;
        let list = match want {
            Some(Want::Records { lists, .. }) if is_streamed => Some(extent.parts[lists[0]].name()),
            _ => None,
        };
        let (mut matching, context) = self.start(page, list, report);
        let mut unread = None;
        let matched = guarded(|| {
            loop {
                let flow = feeder.step(context, &mut |window, context, _| matching.window(window, context));
                matching.take_warnings(context);
                match flow {
                    Ok(Flow::More) if take_rows.as_mut().is_none_or(|take| matching.hand_over(*take)) => {}
                    Ok(_) => return Ok(()),
                    Err(FeedError::Match(error)) => return Err(error),
                    Err(FeedError::Read(refusal)) => {
                        return Err(StreamError::Read(unread.insert(refusal).to_string()).into());
                    }
                }
            }
        });
        unread.filter(|_| !matching.has_given_records()).map_or(Ok(()), Err)?;
        matching.finish(matched, page.inspect.as_deref_mut());
        Ok(())
    }

    /// `streamed_list` names the list whose records come window by window, if they do.
    fn start<'w, 'p: 'w>(
        &'w mut self,
        page: &PageInfo<'p, '_>,
        streamed_list: Option<String>,
        report: &'w mut Report,
    ) -> (Matching<'w>, &'w mut Context) {
        let Worker { extractor, shape, context, located, result } = self;
        let mode = match streamed_list {
            Some(list) => Mode::Records { list, count: 0 },
            None if shape.allows_direct_json() && page.inspect.is_none() => Mode::DirectJson,
            None => Mode::Whole,
        };
        if let Some(url) = page.url {
            *located = mem::take(located).base_url(url);
        }
        report.reset(Outcome::Done);
        result.clear();
        let matching = Matching { extractor: *extractor, shape, from: page.from, mode, result, report };
        (matching, if page.url.is_some() { located } else { context })
    }
}

/// Says whether the pattern matched. A bug must cost one page, and not leave other threads waiting for it.
fn guarded(extract: impl FnOnce() -> Result<(), Error>) -> Result<bool, Failure> {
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
