//! What turns captured text into values.

mod convert;
mod digits;
mod number;
mod unescape;
pub(crate) mod url;

pub use convert::*;
pub use number::number;
pub use unescape::unescape;
pub use url::{absolute, link};
