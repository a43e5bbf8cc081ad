//! Runs a selector's plan on a document: on all of it, or window by window if it is large.

use std::io::Read;

use scrapec_runtime::stream::{Extent, Feed, Flow, Want};
use scrapec_runtime::{Context, Input, Limit};

use super::documents::Document;
use super::reader::{Select, Take};
use super::{Error, Report};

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

pub(super) struct Matched<'j> {
    document: Document,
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
        rows: Box<dyn Assemble + 'j>,
        context: Context,
        extent: Option<&'j Extent>,
    ) -> Self {
        let feed = extent
            .map(|extent| Feed::new(extent, rows.want()).content_type(document.content_type.as_deref()));
        Matched { document, rows, context, feed, is_read: false }
    }

    fn read_on(&mut self, report: &mut Report, take: &mut Take<'_>) -> Result<(), Error> {
        let Matched {
            document: Document { name, body, content_type, length, .. },
            rows,
            context,
            feed,
            is_read,
        } = self;
        let most = if feed.is_some() {
            CHUNK_BYTES
        } else {
            context.current_limits().get(Limit::DocumentBytes) as u64 + 1
        };
        let mut bytes = Vec::with_capacity(length.unwrap_or(CHUNK_BYTES).min(most) as usize);
        body.take(most).read_to_end(&mut bytes).map_err(Error::cannot("read", &name))?;

        let mut taken = Ok(());
        let mut run = |input: Input<'_>, context: &mut Context, is_last| {
            if taken.is_ok() {
                taken = rows.window(input, context, is_last, take)?;
            }
            Ok(())
        };
        let flow = match feed {
            None => run(Input::Bytes { bytes: &bytes, content_type: content_type.as_deref() }, context, true)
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
            Err(error @ scrapec_runtime::Error::Stream(_)) => {
                return Err(Error::new(format!("{name}: {error}; --buffered reads the document whole")));
            }
            Err(error) => return Err(Error::new(format!("{name}: {error}"))),
        }
        Ok(())
    }
}

impl Select for Matched<'_> {
    fn advance(&mut self, report: &mut Report, take: &mut Take<'_>) -> Result<bool, Error> {
        if !self.is_read {
            return self.read_on(report, take).map(|()| true);
        }
        let has_more = self.rows.drain(take)?;
        if let Some(remark) = self.rows.remark().filter(|_| !has_more) {
            report.warn(format!("{}: {remark}", self.document.name));
        }
        Ok(has_more)
    }
}
