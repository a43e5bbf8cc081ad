//! Reads and appends to tables in SQLite, MySQL, MariaDB and PostgreSQL. Every value travels as text.
//!
//! The calls block. Each connection has a thread of its own, so the database works while the caller does.

mod address;
mod batch;
mod connection;
#[cfg(feature = "program")]
mod constraints;
#[cfg(feature = "program")]
mod indexes;
mod insert;
mod kind;
mod names;
mod query;
#[cfg(feature = "sql")]
mod server;
mod sqlite;
mod statement;
mod worker;

use std::fmt;

pub use address::Address;
pub use insert::Insert;
pub use query::Query;
#[cfg(feature = "program")]
pub(crate) use {connection::Connection, constraints::Constraints, statement::Destination, worker::Worker};

/// A kind of database. MariaDB counts as MySQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    Sqlite,
    MySql,
    Postgres,
}

/// What went wrong, in the database's words where it has any. It never holds a password.
#[derive(Clone, Debug)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }

    /// Says what was being done.
    pub(crate) fn during(self, action: impl fmt::Display) -> Error {
        Error(format!("{action}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error(error.to_string())
    }
}

fn driver_error(error: sqlx::Error) -> Error {
    match error {
        sqlx::Error::Database(refusal) => Error::new(refusal.message()),
        other => Error(other.to_string()),
    }
}
