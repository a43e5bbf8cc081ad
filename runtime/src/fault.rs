//! The error of a reader that cannot return one.
//!
//! A reader that goes only as far as it is asked gives plain values. When it runs into the end of cut-off
//! input, it leaves the error here, and the extraction replaces its outcome by that. The error belongs to the
//! thread, as the count of steps does.

use std::cell::Cell;

use crate::Error;
use crate::error::StreamError;

thread_local! {
    static FAULT: Cell<Option<Box<Error>>> = const { Cell::new(None) };
}

/// Runs `work`, and gives the first error that a reader has left meanwhile.
#[inline]
pub(crate) fn during<T>(work: impl FnOnce() -> T) -> (T, Option<Box<Error>>) {
    let outer = FAULT.take();
    (work(), FAULT.replace(outer))
}

/// Says that reading has run into the end of the input inside `part`, such as `an array`.
#[cold]
pub(crate) fn mark_cut_off(part: &str) {
    fail(StreamError::CutOff(part.to_owned()).into());
}

/// Makes `error` the outcome of the extraction, unless it has an earlier one.
#[cold]
pub(crate) fn fail(error: Error) {
    FAULT.set(FAULT.take().or_else(|| Some(Box::new(error))));
}
