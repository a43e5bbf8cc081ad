//! The parts of scrapec that touch the world.
//!
//! The feature `fetch` adds an HTTP session, and `program` the commands `run`, `url` and `tree`.

mod atomic_file;
#[cfg(feature = "fetch")]
mod fetch;
#[cfg(feature = "program")]
pub mod program;

pub use atomic_file::{Access, AtomicFile};
#[cfg(feature = "fetch")]
pub use fetch::{Request, Resolver, Session, SessionBuilder, SetupError, is_public_address};
