//! Reads and appends to tables in SQLite, MySQL, MariaDB and PostgreSQL. Every value travels as text.
//!
//! The calls block. Each connection has a thread of its own, so the database works while the caller does.
//! SQLite is reached through rusqlite, and the servers through sqlx.

mod address;
mod batch;
mod connection;
#[cfg(feature = "program")]
mod constraints;
mod conversion;
mod error;
#[cfg(feature = "program")]
mod indexes;
mod insert;
mod names;
mod query;
#[cfg(feature = "sql")]
mod server;
mod sqlite;
mod statement;
mod worker;

pub use address::Address;
pub use error::Error;
pub use insert::Insert;
pub use query::Query;
#[cfg(feature = "program")]
pub(crate) use {
    connection::{Connection, Engine},
    constraints::{Constraints, constraints},
    indexes::unique_indexes,
    statement::Destination,
    worker::Worker,
};
