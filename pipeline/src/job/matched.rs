//! Runs a selector's plan on a document: on all of it, window by window if it is large, or on each line of JSON Lines.

use scrapec_runtime::stream::{Extent, Flow, StreamError, Want};
use scrapec_runtime::{Context, Input};

use super::document::Document;
use super::error::{Cause, Error};
use super::report::Report;
use super::select::{Select, TakeBatch};
use crate::feed::{FeedError, Feeder, InputInfo};
use crate::intake::{NOT_JSON, Refusal, Stream, TOO_LARGE};

/// Makes rows of what a plan finds in one document.
pub(super) trait RowAssembler: Send {
    /// What it needs of each window.
    fn want(&self) -> Want;

    /// Hands over the rows that a window completes. The outer error is the plan's.
    fn window(
        &mut self,
        input: Input<'_>,
        context: &mut Context,
        is_last: bool,
        take: &mut TakeBatch<'_>,
    ) -> Result<Result<(), Error>, scrapec_runtime::Error>;

    /// After the last window, hands over some of the rows that waited, and says whether there are more.
    fn drain(&mut self, take: &mut TakeBatch<'_>) -> Result<bool, Error>;

    /// What the user should know about the rows, once they are all out.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// Makes what assembles the rows of a document, or of one line.
pub(super) type MakeAssembler<'j> = Box<dyn Fn() -> Box<dyn RowAssembler + 'j> + Send + 'j>;

pub(super) struct MatchedRows<'j> {
    name: String,
    /// `None` if it is JSON Lines with no line.
    feeder: Option<Feeder<'j, Stream<'static>>>,
    /// The plan's, if a large document may be streamed.
    extent: Option<&'j Extent>,
    start: MakeAssembler<'j>,
    rows: Box<dyn RowAssembler + 'j>,
    context: Context,
    stage: Stage,
}

/// How far the current document has come.
#[derive(PartialEq)]
enum Stage {
    Unread,
    Reading,
    Read,
}

impl<'j> MatchedRows<'j> {
    pub fn new(
        document: Document,
        start: MakeAssembler<'j>,
        context: Context,
        extent: Option<&'j Extent>,
    ) -> Result<Self, Error> {
        let Document { name, content_type, length, is_unpacked, body, .. } = document;
        let info = InputInfo { content_type, size: length, is_unpacked, ..InputInfo::default() };
        let feeder = Feeder::open(body, info, &context).map_err(Error::cannot("read", &name))?;
        Ok(MatchedRows { name, feeder, extent, rows: start(), start, context, stage: Stage::Unread })
    }

    fn read_on(&mut self, report: &mut Report, take: &mut TakeBatch<'_>) -> Result<(), Error> {
        let MatchedRows { name, feeder: Some(feeder), extent, rows, context, stage, .. } = self else {
            return Ok(());
        };
        let mut taken = Ok(());
        let mut step = || {
            if *stage == Stage::Unread {
                feeder.begin(extent.map(|extent| (extent, rows.want()))).map_err(FeedError::Read)?;
            }
            feeder.step(context, &mut |input, context, is_last| {
                if taken.is_ok() {
                    taken = rows.window(input, context, is_last, take)?;
                }
                Ok(())
            })
        };
        let flow = step();
        taken?;
        *stage = if matches!(flow, Ok(Flow::More)) { Stage::Reading } else { Stage::Read };
        let label = label(name, feeder);
        context.take_warnings().iter().for_each(|warning| report.warn(format!("{label}: {warning}")));
        Err(match flow {
            Ok(_) => return Ok(()),
            Err(FeedError::Match(scrapec_runtime::Error::NoMatch { .. })) => {
                report.warn(format!("{label}: the pattern does not match"));
                return Ok(());
            }
            Err(FeedError::Match(scrapec_runtime::Error::Stream(error)))
                if !matches!(error, StreamError::CutOff(_)) =>
            {
                Cause::Stream { place: label, source: scrapec_runtime::Error::Stream(error) }.into()
            }
            Err(FeedError::Match(error)) => Error::at(label, error),
            Err(FeedError::Read(refusal @ Refusal { kind: NOT_JSON | TOO_LARGE, .. })) => {
                Error::at(label, refusal)
            }
            Err(FeedError::Read(refusal)) => Error::cannot("read", name)(refusal),
        })
    }
}

impl Select for MatchedRows<'_> {
    fn advance(&mut self, report: &mut Report, take: &mut TakeBatch<'_>) -> Result<bool, Error> {
        let Some(feeder) = &mut self.feeder else { return Ok(false) };
        if self.stage != Stage::Read {
            return self.read_on(report, take).map(|()| true);
        }
        if self.rows.drain(take)? {
            return Ok(true);
        }
        if let Some(remark) = self.rows.remark() {
            report.warn(format!("{}: {remark}", label(&self.name, feeder)));
        }
        let has_line = feeder.advance().map_err(Error::cannot("read", &self.name))?;
        if has_line {
            (self.rows, self.stage) = ((self.start)(), Stage::Unread);
        }
        Ok(has_line)
    }
}

/// What messages call the current document.
fn label(name: &str, feeder: &mut Feeder<'_, Stream<'_>>) -> String {
    feeder.documents().line().map_or_else(|| name.to_owned(), |line| format!("{name}:{line}"))
}
