//! A job as data, and the rows that pass through it. The pipeline does its reading and writing.

mod cells;
mod description;
mod filters;
mod table;
mod template;

pub use cells::{Separator, Splitter, UnclosedQuote};
pub use description::{
    Column, Element, Export, Filter, Import, Job, Login, Mapping, Origin, Secret, Selector, Style,
};
pub use filters::{Disagreement, Filters};
pub use table::{Cell, Table};
pub use template::{Part, parse_template};

use crate::{Context, Error, Input, Text};

/// A job, as generated code or the interpreter gives it.
pub trait Code: Sync {
    /// Its description.
    fn job(&self) -> Job;

    /// The values of each of a tree selector's mappings.
    fn locate<'a>(&'a self, _input: Input<'a>, _context: &mut Context) -> Result<Vec<Vec<Text<'a>>>, Error> {
        Ok(Vec::new())
    }

    /// Applies the steps of [`Filter::Steps`] to every row.
    fn filter<'a>(&'a self, _stage: usize, _table: &mut Table<'a>) -> Result<(), Error> {
        Ok(())
    }
}
