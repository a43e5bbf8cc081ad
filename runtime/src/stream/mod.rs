//! Matching while the bytes still arrive.
//!
//! A [`Feed`] runs the ordinary matcher on one *window* after another. A window is a small document:
//! what must be remembered of the earlier input, such as the start tags of the open elements, and
//! then the input that no record has come from yet. The compiler's extent pass works out for which
//! patterns that gives the records of the whole document, and says so in an [`Extent`].
//!
//! [`Records`] is the typed form, for a pattern that `scrape!` compiled.

mod asynchronous;
mod error;
mod extent;
mod feed;
mod json;
mod markup;
mod notes;
mod pace;
mod readers;
mod records;
mod skeleton;
mod trial;
mod watch;
mod window;

pub use asynchronous::RecordStream;
pub use error::StreamError;
pub use extent::{Cutting, Extent, JsonRead, JsonStep, NoSuchList, Part, Reach, Visitor};
pub use feed::{Feed, Flow, Run, Want};
#[doc(hidden)]
pub use notes::{Role, count_children, is_due, note, note_area, resume};
pub use readers::{RecordFeed, RecordReader, extract_from, read_until_final};
pub use records::{HasList, Records, Streamed};
#[doc(hidden)]
pub use trial::{Trial, unless_tried};
pub(crate) use watch::{LentWatch, TrackerSlot};
