//! A job as data, and the rows that pass through it. The pipeline does its reading and writing.

mod cells;
pub mod database_url;
mod description;
mod filters;
mod pattern;
mod sql_names;
mod table;
mod template;

pub use cells::{Separator, Splitter, Survey};
pub use description::{
    Column, Element, Export, Filter, Import, Job, Login, Mapping, Origin, Secret, Selector, Style,
};
pub use filters::{FilterError, Filters};
pub use pattern::pattern_columns;
pub use sql_names::split_sql_names;
pub use table::{Cell, Table};
pub use template::{Part, parse_template};

use crate::schema::Schema;
use crate::stream::Extent;
use crate::{Context, Error, Input, Text};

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
