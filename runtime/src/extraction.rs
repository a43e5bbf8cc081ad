//! One run of a matcher on its document, within the caller's limits.
//!
//! A reader that goes only as far as it is asked cannot return an error. It marks the extraction, and
//! [`run`] replaces the outcome. The mark belongs to the thread, as the count of steps does.

use std::cell::Cell;

use crate::stream::StreamError;
use crate::{Context, Document, Error, Input, Limit, budget};

thread_local! {
    static FAULT: Cell<Option<Box<Error>>> = const { Cell::new(None) };
}

/// Runs a matcher on the document of `input`, within the limits of `context`. `charset` is the one that the
/// pattern reads bytes in, if it gives one, and `weight` multiplies its steps.
#[inline]
pub fn run<'a, T>(
    input: Input<'a>,
    charset: Option<&str>,
    weight: usize,
    context: &mut Context,
    matcher: impl FnOnce(Document<'a>, &mut Context) -> Result<T, Error>,
) -> Result<T, Error> {
    budget::metered(input.as_bytes().len(), weight, context, |context| {
        run_checked(Document::read(input, charset)?, context, matcher)
    })
}

/// As [`run`], for a document that is decoded already.
#[inline]
pub(crate) fn run_decoded<'a, T>(
    document: Document<'a>,
    weight: usize,
    context: &mut Context,
    matcher: impl FnOnce(Document<'a>, &mut Context) -> Result<T, Error>,
) -> Result<T, Error> {
    budget::metered(document.text.len(), weight, context, |context| {
        if document.text.len() > Limit::DocumentBytes.current() {
            return Err(Error::TooLarge);
        }
        run_checked(document, context, matcher)
    })
}

#[inline]
fn run_checked<'a, T>(
    document: Document<'a>,
    context: &mut Context,
    matcher: impl FnOnce(Document<'a>, &mut Context) -> Result<T, Error>,
) -> Result<T, Error> {
    // A window that more input follows is expected to end with something open.
    let (is_partial, outer_fault) = (document.origin.is_partial, FAULT.take());
    let outcome = matcher(document, context);
    match FAULT.replace(outer_fault) {
        Some(fault) if !is_partial && matches!(outcome, Ok(_) | Err(Error::NoMatch { .. })) => Err(*fault),
        _ => outcome,
    }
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
