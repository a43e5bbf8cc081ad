//! What every database's driver offers.

use std::sync::Arc;

use super::batch::Batch;
use super::error::Error;
use super::statement::{InsertTarget, Statement};

/// What a failed commit's message starts with, if it is certain that the commit had no effect.
pub(super) const NOTHING_STORED: &str = "the commit failed, and no row was stored";

/// A kind of database. MariaDB counts as MySQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    Sqlite,
    MySql,
    Postgres,
}

/// Takes one value of a query: `None` for NULL, and otherwise its text form, which need not be UTF-8.
pub(crate) type Visit<'v> = dyn FnMut(Option<&[u8]>) -> Result<(), Error> + 'v;

/// An open connection, with blocking calls. Its SQL is the user's own, or is built from quoted names. Values
/// are always bound.
pub(crate) trait Connection {
    fn engine(&self) -> Engine;

    /// Runs one or more statements, and ignores their rows.
    fn execute(&mut self, sql: &str) -> Result<(), Error>;

    /// A small result whose columns are all text. NULL is empty.
    fn rows(&mut self, sql: &str, values: &[&str]) -> Result<Vec<Vec<String>>, Error>;

    /// Has a statement checked without running it, and gives the labels of its columns.
    fn describe(&mut self, sql: &str) -> Result<Vec<String>, Error>;

    /// Runs a query of `width` columns, and visits its values row by row.
    fn stream(&mut self, sql: &str, width: usize, visit: &mut Visit<'_>) -> Result<(), Error>;

    fn begin(&mut self) -> Result<(), Error>;

    /// Works out how to insert, and has the database check that.
    fn plan(&mut self, target: InsertTarget) -> Result<Statement, Error>;

    /// Runs a [`Statement`]'s SQL on rows of `width` values. It stays prepared if it `recurs`.
    fn insert(&mut self, sql: Arc<str>, batch: &Batch, width: usize, recurs: bool) -> Result<(), Error>;

    /// An error says whether no row was stored, or the outcome is unknown.
    fn commit(&mut self) -> Result<(), Error>;

    /// Rolls back what was not committed. Dropping does so too, but does not tell a server first.
    fn close(self: Box<Self>) {}
}
