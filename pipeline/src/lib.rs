//! The parts of scrapec that touch the world.
//!
//! The feature `fetch` adds an HTTP session, `program` runs and crawls, and `jobs` job files. `sqlite`, `sql` and
//! `parquet` add those outputs. Runs and crawls return values; `scrapec-command` is their command line.

// A build with fewer features leaves parts of the shared modules unused. The full build still reports dead code.
#![cfg_attr(
    not(all(feature = "jobs", feature = "parquet", feature = "sql")),
    allow(dead_code, unused_imports)
)]

mod atomic_file;
mod byte_test;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod crawl;
mod csv_cell;
#[cfg(feature = "program")]
mod error;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod extract;
#[cfg(any(feature = "jobs", feature = "program"))]
mod feed;
#[cfg(feature = "fetch")]
mod fetch;
#[cfg(feature = "program")]
mod identity;
#[cfg(feature = "fetch")]
mod intake;
#[cfg(feature = "jobs")]
pub mod job;
#[cfg(any(feature = "jobs", feature = "program"))]
mod links;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod monitor;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod options;
#[cfg(feature = "program")]
mod output;
#[cfg(any(feature = "jobs", feature = "program"))]
mod rows;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod say;
#[cfg(feature = "program")]
pub mod sink;
#[cfg(feature = "sqlite")]
pub mod sql;
#[cfg(feature = "program")]
mod state;
mod unnamed_file;
#[cfg(any(feature = "jobs", feature = "program"))]
mod url_list;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod warc;

#[doc(hidden)]
pub use atomic_file::{Access, AtomicFile};
#[cfg(feature = "fetch")]
#[doc(hidden)]
pub use fetch::is_public_address;
#[cfg(feature = "fetch")]
pub use fetch::{Download, Request, Resolver, Session, SessionBuilder, SetupError};
#[cfg(feature = "program")]
#[doc(hidden)]
pub use identity::is_same_file;
#[cfg(feature = "program")]
pub use {error::RunError, state::Error as StateError};
