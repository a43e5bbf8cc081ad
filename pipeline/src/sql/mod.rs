//! Reads and appends to tables in SQLite, MySQL, MariaDB and PostgreSQL. Every value travels as text.
//!
//! The calls block. Each connection has a thread of its own, so the database works while the caller does.
//! SQLite is reached through rusqlite, and the servers through sqlx.

mod address;
mod batch;
mod connection;
mod connection_thread;
mod constraints;
mod conversion;
mod error;
mod indexes;
mod insert;
mod names;
mod query;
#[cfg(feature = "sql")]
mod server;
mod sqlite;
mod statement;

pub use address::Address;
pub(crate) use connection::{Connection, Engine};
pub(crate) use connection_thread::ConnectionThread;
pub(crate) use constraints::{Constraints, constraints};
pub use error::Error;
pub(crate) use indexes::unique_indexes;
pub use insert::Insert;
pub use query::Query;
pub(crate) use statement::InsertTarget;
