//! What all selectors have in common.

use scrapec_job::Batch;

use super::error::Error;
use super::report::Report;

/// What is done with each batch of rows.
pub(super) type TakeBatch<'t> = dyn FnMut(Batch<'_>) -> Result<(), Error> + 't;

/// A selector at work on one document or query.
pub(super) trait Select: Send {
    /// Hands over some rows, and says whether there may be more.
    fn advance(&mut self, report: &mut Report, take: &mut TakeBatch<'_>) -> Result<bool, Error>;
}
