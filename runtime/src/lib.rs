//! What matchers call, compiled or interpreted. No I/O and no pattern syntax.

mod context;
mod error;
mod fetch;
mod input;

pub use context::Context;
pub use error::{Error, Warning};
pub use fetch::{FetchError, Fetcher, Response};
pub use input::Input;
