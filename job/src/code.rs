//! The parts of a job that are compiled or interpreted.

use scrapec_runtime::schema::Schema;
use scrapec_runtime::stream::Extent;
use scrapec_runtime::{Context, Error, Input, Text};

use crate::description::Job;
use crate::table::Table;

/// A job, as generated code or the interpreter gives it.
pub trait Code: Sync {
    /// Its description.
    fn job(&self) -> Job;

    /// The values of each of a tree selector's mappings.
    fn locate<'a>(&'a self, _input: Input<'a>, _context: &mut Context) -> Result<Vec<Vec<Text<'a>>>, Error> {
        Ok(Vec::new())
    }

    /// The result of a pattern selector's pattern, as JSON.
    fn extract(&self, _input: Input<'_>, _context: &mut Context) -> Result<String, Error> {
        Err(Error::NoMatch { line: None })
    }

    /// The shape of that result.
    fn schema(&self) -> Schema {
        Schema::Any
    }

    /// How much of a document the selector's plan needs.
    fn extent(&self) -> &Extent {
        Extent::whole()
    }

    /// Applies the steps of [`Filter::Steps`] to every row.
    fn filter<'a>(&'a self, _stage: usize, _table: &mut Table<'a>) -> Result<(), Error> {
        Ok(())
    }
}
