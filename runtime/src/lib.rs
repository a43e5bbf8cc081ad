//! What matchers call, compiled or interpreted. No I/O and no pattern syntax.
//!
//! Bytes are decoded ([`charset`]), split into tokens ([`tokenizer`]) and nested by a [`tree`] rule
//! on the tape of a [`Page`]. Matchers [`search`] it, [`take`] values and [`filter`] them.
//! JSON needs no tape: a [`json`] cursor reads it in place.

mod backtracking;
pub mod case;
pub mod charset;
mod compiled;
mod context;
pub mod datum;
mod decode;
pub mod dom;
mod error;
pub mod extraction;
mod fetch;
pub mod filter;
mod format;
mod input;
pub mod job;
pub mod json;
pub mod limits;
mod name;
mod page;
mod rows;
pub mod schema;
pub mod search;
pub mod select;
pub mod sequence;
pub mod set;
mod settings;
pub mod sign;
mod simd;
pub mod steps;
pub mod stream;
pub mod take;
mod tape;
pub mod tokenizer;
pub mod tree;
pub mod walk;
mod warning;
mod xml;

pub use backtracking::{Backtracking, StaticBacktracking};
pub use compiled::{Compiled, IntoOwned, Matcher};
pub use context::Context;
pub use datum::request::PageRequest;
pub use datum::{Converted, Datum, OneOrMany, Seconds};
pub use decode::{TextKind, decode};
pub use encoding_rs::Encoding;
pub use error::Error;
pub use fetch::{FetchError, Fetcher, Response};
pub use filter::regex::{Regex, StaticRegex};
pub use format::Format;
pub use input::{DecodedInput, Input};
pub use jiff;
pub use limits::{Limit, Limits};
pub use name::{Name, NameSet};
pub use page::{Area, Node, Page};
pub use rows::{Draft, Rows};
pub use serde;
pub use settings::time_zone;
pub use simd::Instructions;
pub use tree::{Reading, TreeRule};
pub use warning::Warning;

/// A list of nodes. Most hold one or two.
pub type Nodes = smallvec::SmallVec<[Node; 4]>;

/// Text in a result. It borrows from the input wherever nothing had to be decoded or joined.
pub type Text<'a> = std::borrow::Cow<'a, str>;
