//! Runs a selector's plan on a document: on all of it, window by window if it is large, or on each line of JSON Lines.

use std::io::Read;

use scrapec_runtime::stream::{Extent, Feed, Flow, StreamError, Want};
use scrapec_runtime::{Context, Input, Limit};

use super::documents::Document;
use super::reader::{Select, Take};
use super::{Error, Report};
use crate::intake::{Documents, Stream};

const CHUNK_BYTES: u64 = 64 << 10;

/// Makes rows of what a plan finds in one document.
pub(super) trait Assemble: Send {
    /// What it needs of each window.
    fn want(&self) -> Want;

    /// Hands over the rows that a window completes. The outer error is the plan's.
    fn window(
        &mut self,
        input: Input<'_>,
        context: &mut Context,
        is_last: bool,
        take: &mut Take<'_>,
    ) -> Result<Result<(), Error>, scrapec_runtime::Error>;

    /// After the last window, hands over some of the rows that waited, and says whether there are more.
    fn drain(&mut self, take: &mut Take<'_>) -> Result<bool, Error>;

    /// What the user should know about the rows, once they are all out.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// Makes what assembles the rows of a document, or of one line.
pub(super) type Start<'j> = Box<dyn Fn() -> Box<dyn Assemble + 'j> + Send + 'j>;

pub(super) struct Matched<'j> {
    name: String,
    length: Option<u64>,
    /// `None` if it is JSON Lines with no line.
    body: Option<Documents<Stream<'static>>>,
    start: Start<'j>,
    rows: Box<dyn Assemble + 'j>,
    context: Context,
    /// `None` if the document is read whole.
    feed: Option<Feed<'j>>,
    is_read: bool,
}

impl<'j> Matched<'j> {
    /// It streams if it is given the plan's `extent`.
    pub fn new(
        document: Document,
        start: Start<'j>,
        context: Context,
        extent: Option<&'j Extent>,
    ) -> Result<Self, Error> {
        let Document { name, content_type, length, body, .. } = document;
        let body = Documents::open(body, content_type, context.current_format(), false);
        let (body, rows) = (body.map_err(Error::cannot("read", &name))?, start());
        let first = body.as_ref().filter(|body| body.line().is_none());
        let feed = extent
            .zip(first)
            .map(|(extent, body)| Feed::new(extent, rows.want()).content_type(body.content_type()));
        Ok(Matched { name, length, body, start, rows, context, feed, is_read: false })
    }

    fn read_on(&mut self, report: &mut Report, take: &mut Take<'_>) -> Result<(), Error> {
        let Matched { name, length, body: Some(body), rows, context, feed, is_read, .. } = self else {
            return Ok(());
        };
        body.check_line().map_err(|reason| Error::new(format!("{}: {reason}", label(name, body))))?;
        let most = if feed.is_some() {
            CHUNK_BYTES
        } else {
            context.current_limits().get(Limit::DocumentBytes) as u64 + 1
        };
        let mut bytes = Vec::with_capacity(length.filter(|_| body.is_only()).unwrap_or(0).min(most) as usize);
        body.take(most).read_to_end(&mut bytes).map_err(Error::cannot("read", &name))?;
        let name = label(name, body);

        let mut taken = Ok(());
        let mut run = |input: Input<'_>, context: &mut Context, is_last| {
            if taken.is_ok() {
                taken = rows.window(input, context, is_last, take)?;
            }
            Ok(())
        };
        let flow = match feed {
            None => run(Input::Bytes { bytes: &bytes, content_type: body.content_type() }, context, true)
                .map(|()| Flow::Done),
            Some(feed) if bytes.is_empty() => feed.finish(context, &mut run).map(|()| Flow::Done),
            Some(feed) => feed.feed(&bytes, context, &mut run),
        };
        taken?;
        context.take_warnings().iter().for_each(|warning| report.warn(format!("{name}: {warning}")));
        *is_read = flow != Ok(Flow::More);
        match flow {
            Ok(_) => {}
            Err(scrapec_runtime::Error::NoMatch { .. }) => {
                report.warn(format!("{name}: the pattern does not match"))
            }
            Err(scrapec_runtime::Error::Stream(error)) if !matches!(error, StreamError::CutOff(_)) => {
                return Err(Error::new(format!("{name}: {error}; --buffered reads the document whole")));
            }
            Err(error) => return Err(Error::new(format!("{name}: {error}"))),
        }
        Ok(())
    }
}

impl Select for Matched<'_> {
    fn advance(&mut self, report: &mut Report, take: &mut Take<'_>) -> Result<bool, Error> {
        let Some(body) = &mut self.body else { return Ok(false) };
        if !self.is_read {
            return self.read_on(report, take).map(|()| true);
        }
        if self.rows.drain(take)? {
            return Ok(true);
        }
        if let Some(remark) = self.rows.remark() {
            report.warn(format!("{}: {remark}", label(&self.name, body)));
        }
        let has_line = body.advance().map_err(Error::cannot("read", &self.name))?;
        if has_line {
            (self.rows, self.feed, self.is_read) = ((self.start)(), None, false);
        }
        Ok(has_line)
    }
}

/// What messages call the current document.
fn label(name: &str, body: &Documents<Stream<'_>>) -> String {
    body.line().map_or_else(|| name.to_owned(), |line| format!("{name}:{line}"))
}
