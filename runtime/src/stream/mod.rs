//! Matching while the bytes still arrive.
//!
//! A [`Feed`] runs the ordinary matcher on one *window* after another. [`Records`] is its typed form, for a
//! pattern that `scrape!` compiled. The records of all the windows, in order, are those that the whole document
//! gives, or else the stream ends in a [`StreamError`].
//!
//! # Windows
//!
//! A window is a small document of its own, in three parts:
//!
//! 1. A *skeleton*, which stands for the input that has been dropped. In markup it has the start tags of the
//!    open elements and the earlier nodes that the pattern still needs. In JSON it has the open brackets with
//!    their keys, and the values that are still read.
//! 2. The input since the last cut, up to the last `>` or the last complete JSON value.
//! 3. An ending, unless it is the last window: JSON's closing brackets, or markup that stands in for the
//!    anchors which a ScrapeMark pattern has after its list.
//!
//! # Why that gives the same records
//!
//! The compiler's extent pass proves the first of these facts for each list that streams, and says so in the
//! [`Extent`]. This module keeps the other three true.
//!
//! 1. **A record reads only itself and what the matcher reports.** It comes from one element, iteration or JSON
//!    value. A matcher that selects from a tree notes every other node that it reads. One that searches
//!    in source order keeps all that precedes its repeat. In JSON the extent lists the paths.
//! 2. **The skeleton keeps all of that, and the parser's state.** Input is cut only before a start tag or between
//!    two values. Replaying the open start tags rebuilds the stack of open elements. Where a browser's state is
//!    more than that stack, as inside an open `<b>`, nothing is cut.
//! 3. **A record is given only once it is final.** Each list has a *frontier*: the offset from which more input
//!    may change what is found. It lies before every open element whose content is read. A record waits until
//!    it is before the frontier, and until each node that is picked by its position has been found.
//! 4. **No record is given twice, or lost.** Each list has an offset up to which it has given its records. The
//!    matcher passes over those before it, and only input before it is dropped. JSON drops its records at once.
//!
//! So by 1 and 2 a record has in its window the value that it has in the document so far, by 3 it keeps that
//! value, and by 4 it is given exactly once. In the last window nothing is open, so all the rest are given.
//!
//! # What a stream assumes
//!
//! Some input acts backwards, and no frontier short of the document's end could allow for it. A stream assumes
//! that none comes, and checks that as it reads:
//!
//! | It assumes that | Or else |
//! |---|---|
//! | The charset that the start was decoded in is the document's | [`StreamError::Charset`] |
//! | No late XML declaration changes the format | [`StreamError::Changed`] |
//! | No late `<base>`, or repeated `<html>` or `<body>`, changes a record | The same |
//! | Nothing that is misplaced in a table moves in front of a record that was given | The same |
//! | In a data_def's XML, each element that is taken to have content gets its end tag | The same |
//! | In a data_def's JSON, no key on a path comes again | The same |
//! | The anchors that were stood in for do come | [`StreamError::MissingAnchor`] |
//!
//! Until the first record is given, the feed keeps a copy of the first 4 MiB. If the charset or the tree turns
//! out otherwise in that time, it reads the document whole and nothing fails. An early exit checks nothing
//! that it does not read.

mod asynchronous;
mod feed;
mod history;
mod json;
mod markup;
mod pace;
mod readers;
mod records;
mod window;

pub use asynchronous::RecordStream;
pub use feed::{Feed, Flow, Run, Want};
pub use readers::{RecordFeed, RecordReader, extract_from, read_until_final};
pub use records::{HasList, Records, Streamed};

pub use crate::error::StreamError;
pub use crate::extent::{Cutting, Extent, JsonRead, JsonStep, NoSuchList, Part, Reach, Visitor};
#[doc(hidden)]
pub use crate::page::window::{Role, Trial, count_children, is_due, note, note_area, resume, unless_tried};
