//! From a page to its report: its rows, its warnings and what became of it. Runs and crawls share this.

mod body;
mod fields;
mod matching;
mod paths;
mod report;
mod rows;
mod set;
mod shape;
mod warnings;
mod worker;

pub use fields::Emptiness;
pub(crate) use fields::FieldCounts;
pub(crate) use report::{Failure, Outcome, PART_OF_SET, Provenance, Report};
pub use set::Set;
pub use shape::table_layout;
pub(crate) use shape::{Encoding, Shape, Sources};
pub(crate) use warnings::WarningCounts;
pub(crate) use worker::{PageInfo, STACK_BYTES, Worker};
