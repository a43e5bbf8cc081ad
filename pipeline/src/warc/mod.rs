//! Reads WARC archives: plain, gzip or zstd, compressed record by record or as a whole.
//!
//! `Format::detect` recognises one by its first bytes. An [`Archive`] cuts it into batches of
//! [`Entry`]s, and a [`Filter`] finds the [`Page`] in an entry. Only the cutting is sequential.

mod archive;
mod body;
mod buffers;
mod codec;
mod filter;
mod format;
mod framing;
mod headers;
mod lookahead;
mod members;
mod page;
mod record;
mod splitter;

pub use archive::{Archive, Step};
pub use codec::Compression;
pub use filter::{Filter, ParseStatusError, StatusRange};
pub(crate) use format::Format;
pub use lookahead::Decompression;
pub use page::{Page, Rejection};
pub use record::{Batch, Entry, Position};
