//! The parts of scrapec that touch the world.
//!
//! The feature `fetch` adds an HTTP session, `program` the commands `run`, `crawl`, `url` and `tree`, and
//! `jobs` job files. `sqlite`, `sql` and `parquet` add those outputs.

mod atomic_file;
#[cfg(any(feature = "jobs", feature = "program"))]
mod byte_test;
#[cfg(feature = "program")]
pub mod crawl;
#[cfg(any(feature = "jobs", feature = "program"))]
mod csv_cell;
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
pub mod program;
#[cfg(any(feature = "jobs", feature = "program"))]
mod rows;
#[cfg(any(feature = "jobs", feature = "program"))]
mod say;
#[cfg(feature = "program")]
pub mod sink;
#[cfg(feature = "sqlite")]
pub mod sql;
#[cfg(feature = "program")]
pub mod state;
mod unnamed_file;
#[cfg(any(feature = "jobs", feature = "program"))]
mod url_list;
#[cfg(feature = "program")]
pub mod warc;

#[doc(hidden)]
pub use atomic_file::{Access, AtomicFile};
#[cfg(feature = "fetch")]
#[doc(hidden)]
pub use fetch::is_public_address;
#[cfg(feature = "fetch")]
pub use fetch::{Download, Request, Resolver, Session, SessionBuilder, SetupError};
#[cfg(feature = "program")]
pub use identity::is_same_file;
