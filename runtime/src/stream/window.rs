//! What the ways of cutting documents have in common.

use super::{Extent, Run};
use crate::page::Sharing;
use crate::{Context, Document, Error, Input, Origin, Warning};

/// Until a record is found, this much input is kept as it is, so that the document can still be read whole.
pub(super) const UNCUT_BYTES: usize = 64 * 1024;

/// A copy of a document's start is kept up to this length, in case it has to be read again.
pub(super) const MOST_COPIED_BYTES: usize = 4 << 20;

/// Cuts one kind of document into windows.
pub(super) trait Cutter: Send {
    /// Whether text that has just arrived can have completed anything.
    fn may_complete(&self, fresh: &[u8]) -> bool;

    /// Hands over the records that `text` completes, and drops from it what is no longer needed.
    fn advance(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<Progress, Error>;

    /// Runs the matcher on the last window.
    fn finish(&mut self, text: &mut String, runner: &mut Runner<'_, '_>) -> Result<(), Error>;

    /// Whether the document has turned out to be XML.
    fn is_xml(&self) -> bool;

    /// Whether it has handed over a record.
    fn has_given(&self) -> bool;

    /// Whether it has handed over a record or dropped input.
    fn is_committed(&self) -> bool;
}

pub(super) enum Progress {
    /// More input is needed. The record or token that is not complete has this many bytes so far.
    Waiting { unfinished: usize },
    /// No more input can change what is wanted, and the text is now the last window.
    Settled,
    /// This document has to be read whole.
    Uncuttable,
}

/// Runs the caller's matcher on windows.
pub(super) struct Runner<'m, 'r> {
    pub extent: &'m Extent,
    pub context: &'m mut Context,
    pub run: &'m mut Run<'r>,
    /// What is known of the document that the windows are cut from.
    pub origin: Origin,
}

impl<'m, 'r> Runner<'m, 'r> {
    pub fn new(extent: &'m Extent, context: &'m mut Context, run: &'m mut Run<'r>) -> Self {
        let origin = Origin { is_partial: true, ..Origin::of_input(encoding_rs::UTF_8, false) };
        Runner { extent, context, run, origin }
    }

    /// Runs it on a window. Warnings about the page as a whole are left to the last.
    pub fn run(&mut self, window: &str, sharing: Sharing, is_last: bool) -> Result<(), Error> {
        let mut earlier = self.context.warnings.len();
        let document = Document { text: window.into(), origin: self.origin.with(sharing) };
        let outcome = (self.run)(Input::Document(&document), self.context, is_last);
        if !is_last && self.context.warnings.len() > earlier {
            let is_of_page = |warning: &Warning| {
                matches!(warning, Warning::NoStartNode { .. })
                    || self.extent.page_warnings.iter().any(|place| warning.place() == Some(place))
            };
            self.context.warnings.retain(|warning| {
                let is_earlier = earlier > 0;
                earlier = earlier.saturating_sub(1);
                is_earlier || !is_of_page(warning)
            });
        }
        outcome
    }

    /// Runs it on `text` up to `end`, followed by `ending`.
    pub fn run_with_ending(
        &mut self,
        text: &mut String,
        end: usize,
        ending: &str,
        sharing: Sharing,
    ) -> Result<(), Error> {
        text.insert_str(end, ending);
        let outcome = self.run(&text[..end + ending.len()], sharing, false);
        text.drain(end..end + ending.len());
        outcome
    }
}
