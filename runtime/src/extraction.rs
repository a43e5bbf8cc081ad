//! One run of a matcher on its document, within the caller's limits.

use crate::{Context, Document, Error, Input, Limit, budget, fault};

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
    budget::metered(input.as_bytes().len(), weight, context.own_limits(), || {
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
    budget::metered(document.text.len(), weight, context.own_limits(), || {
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
    let is_partial = document.origin.is_partial;
    match fault::during(|| matcher(document, context)) {
        (Ok(_) | Err(Error::NoMatch { .. }), Some(fault)) if !is_partial => Err(*fault),
        (outcome, _) => outcome,
    }
}
