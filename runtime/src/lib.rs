//! What matchers call, compiled or interpreted. No I/O and no pattern syntax.
//!
//! Bytes are decoded ([`html::charset`]), split into tokens ([`html::tokenizer`]) and nested by a [`html::tree`] rule
//! on the tape of a [`Page`]. Matchers [`navigate`] it, [`read`] what they find and work out a [`value`].
//! JSON needs no tape: a [`json`] cursor reads it in place.

pub mod budget;
pub mod case;
mod compiled;
mod context;
pub mod convert;
mod datum;
pub mod derived;
mod error;
mod extent;
pub mod extraction;
pub mod extractor;
mod fault;
mod fetch;
mod format;
pub mod html;
pub mod json;
pub mod limits;
pub mod navigate;
mod owned;
mod page;
mod plural;
pub mod prefilter;
pub mod read;
mod rows;
pub mod schema;
pub mod sequence;
pub mod set;
mod simd;
pub mod stream;
pub mod structure;
pub mod value;
mod warning;

pub use compiled::{Compiled, Matcher};
pub use context::Context;
pub use context::settings::time_zone;
pub use datum::{Datum, Seconds};
pub use encoding_rs::Encoding;
pub use error::{Error, FetchError};
pub use fetch::{Fetcher, Response};
pub use format::Format;
pub use html::decode::{TextKind, decode};
pub use html::name::{Name, NameSet, TagName};
pub use html::tree::{Reading, TreeRule};
pub use jiff;
pub use limits::{Limit, Limits, ParseLimitsError};
pub use owned::IntoOwned;
pub use page::{Area, DecodedInput, Document, DocumentKind, Input, Node, Origin, Page, dom};
#[doc(hidden)]
pub use plural::counted;
pub use rows::{Draft, Rows};
pub use serde;
pub use simd::{Instructions, byte_masks};
pub use value::backtracking::{Backtracking, StaticBacktracking};
pub use value::datum::request::PageRequest;
pub use value::datum::{Converted, OneOrMany};
pub use value::filter::regex::{Regex, StaticRegex};
pub use warning::Warning;

/// A list of nodes. Most hold one or two.
pub type Nodes = smallvec::SmallVec<[Node; 4]>;

/// Text in a result. It borrows from the input wherever nothing had to be decoded or joined.
pub type Text<'a> = std::borrow::Cow<'a, str>;
