//! The parts of a job that are compiled or interpreted.

use scrapec_runtime::extractor::Extractor;
use scrapec_runtime::{Context, Error, Input, Text};

use crate::batch::Batch;
use crate::description::Job;

/// A job, as generated code or the interpreter gives it.
pub trait Code: Sync {
    /// Its description.
    fn job(&self) -> Job;

    /// The values of each of a tree selector's mappings.
    fn locate<'a>(&'a self, _input: Input<'a>, _context: &mut Context) -> Result<Vec<Vec<Text<'a>>>, Error> {
        Ok(Vec::new())
    }

    /// The pattern of a pattern selector, or the locations of a tree selector as one.
    fn selector(&self) -> Option<&dyn Extractor> {
        None
    }

    /// Applies the steps of [`Filter::Steps`](crate::Filter::Steps) to every row.
    fn filter<'a>(&'a self, _stage: usize, _batch: &mut Batch<'a>) -> Result<(), Error> {
        Ok(())
    }
}
