//! Counts the work of an extraction, and ends one whose work is out of proportion to its input.
//!
//! An operation that can be repeated over the same input pays for what it reads. Once the steps have
//! run out, such operations give nothing, so every loop soon ends, and the extraction replaces the
//! outcome by an error. The count belongs to the thread, so operations need not pass it on, and
//! outside an extraction it has no end.

use std::cell::Cell;

use crate::{Error, Limit, Limits, Text};

/// Every document counts as this much longer, which lets a small one do quadratic work.
const FREE_BYTES: usize = 2 << 20;
/// A step is worth this many bytes of text. It is few, so that the limit bounds memory too.
const TEXT_BYTES_PER_STEP: usize = 2;
/// A step is worth this many tape entries, or bytes of a tag or of JSON, that are only passed over.
const PASSED_PER_STEP: usize = 4;
/// For a node that an axis or a scan hands to the pattern.
pub(crate) const NODE: usize = 2;
const ENDLESS: i64 = i64::MAX / 2;

thread_local! {
    /// Negative once they have run out.
    static LEFT: Cell<i64> = const { Cell::new(ENDLESS) };
    /// That of the pattern being matched, or 0 if there is none.
    static WEIGHT: Cell<usize> = const { Cell::new(0) };
}

/// Runs a matcher on so many `bytes` within `limits`, or else the thread's. A large pattern, which reads a document
/// many times over, has a `weight` above 1, and gets that many times the steps for each byte.
#[inline]
pub(crate) fn metered<T>(
    bytes: usize,
    weight: usize,
    limits: Option<Limits>,
    matcher: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let _limits = limits.map(|limits| limits.enter());
    let outer = Outer::replace(allowance(bytes.saturating_mul(weight)), weight);
    let outcome = matcher();
    let has_run_out = have_run_out();
    drop(outer);
    if has_run_out && !matches!(outcome, Err(Error::Backtracking(_))) {
        return Err(Error::TooManySteps);
    }
    outcome
}

/// The count of whatever was running on the thread before. Not even a panic may lose it.
struct Outer(i64, usize);

impl Outer {
    #[inline]
    fn replace(steps: usize, weight: usize) -> Outer {
        Outer(LEFT.replace(signed(steps)), WEIGHT.replace(weight))
    }
}

impl Drop for Outer {
    #[inline]
    fn drop(&mut self) {
        LEFT.set(self.0);
        WEIGHT.set(self.1);
    }
}

#[inline]
fn signed(steps: usize) -> i64 {
    (steps as u64).min(ENDLESS as u64) as i64
}

/// The steps that work on so many bytes may take.
#[inline]
pub(crate) fn allowance(bytes: usize) -> usize {
    bytes.saturating_add(FREE_BYTES).saturating_mul(Limit::StepsPerByte.current())
}

/// Adds the steps for one more document.
pub(crate) fn allow_for(bytes: usize) {
    if !have_run_out() {
        let more = signed(allowance(bytes.saturating_mul(WEIGHT.get())));
        LEFT.set((LEFT.get() + more).min(ENDLESS));
    }
}

/// Runs `work`, each step of which stands for `weight` steps.
pub fn weighted<T>(weight: usize, work: impl FnOnce() -> T) -> T {
    let (before, weight) = (LEFT.get(), signed(weight).max(1));
    LEFT.set(before.div_euclid(weight));
    let outcome = work();
    LEFT.set(LEFT.get().max(-1) * weight + before.rem_euclid(weight));
    outcome
}

/// Whether the extraction is going to fail for want of steps.
#[inline]
pub fn have_run_out() -> bool {
    LEFT.get() < 0
}

/// How many steps may still be taken.
pub(crate) fn left() -> usize {
    usize::try_from(LEFT.get().max(0)).unwrap_or(usize::MAX)
}

/// Takes some steps, and says whether there were that many left.
#[inline(always)]
pub(crate) fn take(steps: usize) -> bool {
    LEFT.with(|left| {
        left.set(left.get().saturating_sub(steps as i64));
        left.get() >= 0
    })
}

/// As [`take`], for so many bytes of text that are read or made.
#[inline(always)]
pub(crate) fn take_text(bytes: usize) -> bool {
    take(bytes / TEXT_BYTES_PER_STEP + 1)
}

/// As [`take`], for a search that passes over so many entries or bytes.
#[inline(always)]
pub(crate) fn take_search(passed: usize) -> bool {
    take(passed / PASSED_PER_STEP + NODE)
}

/// `nodes`, for as long as there are steps for them.
#[inline]
pub(crate) fn paid<Nodes: Iterator>(nodes: Nodes) -> Paid<Nodes> {
    Paid(nodes)
}

#[derive(Clone)]
pub(crate) struct Paid<Nodes>(Nodes);

impl<Nodes: Iterator> Iterator for Paid<Nodes> {
    type Item = Nodes::Item;

    #[inline]
    fn next(&mut self) -> Option<Nodes::Item> {
        if take(NODE) { self.0.next() } else { None }
    }
}

/// Takes steps for a plan's own loop, and says whether there were that many left.
#[inline]
pub fn spend(steps: i64) -> bool {
    take(steps as usize)
}

/// Takes the steps for one more copy of `text`.
#[inline]
pub fn copied_text(text: Text<'_>) -> Text<'_> {
    take_text(text.len());
    text
}
