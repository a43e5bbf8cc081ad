//! Keeps a document's trees between the matchers that use them.
#![allow(dead_code, reason = "pages do not ask for a loan yet")]

use crate::{Context, Datum, Error, Page, Reading, Text};

/// What a text is read as.
pub(crate) enum Form<'f> {
    Read(Reading),
    /// As it is written, with these names closing at once.
    Literal(&'f Datum<'f>),
    Json,
}

pub(crate) struct Shelf;

pub(crate) struct Loan;

impl Shelf {
    pub fn new<'t>(_texts: impl Iterator<Item = &'t str>, _patterns: usize) -> Shelf {
        Shelf
    }
}

/// The page of `text`, if that is the document of a set.
#[inline]
#[allow(clippy::ptr_arg, reason = "only borrowed text is shared")]
pub(crate) fn borrow<'a>(
    _text: &Text<'a>,
    _form: Form<'_>,
    _context: &Context,
) -> Option<Result<Page<'a>, Error>> {
    None
}
