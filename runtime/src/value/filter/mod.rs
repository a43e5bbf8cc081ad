//! What turns captured text into values.

mod arithmetic;
mod convert;
mod digits;
mod edits;
mod number;
pub(crate) mod regex;
mod text;
mod unescape;
pub(crate) mod url;

pub use arithmetic::*;
pub use convert::*;
pub use edits::*;
pub(super) use number::first_literal;
pub use number::number;
pub use text::*;
pub use unescape::unescape;
pub use url::resolve_link;
