//! Lets a loop over items go on from where the reading of an item stopped, so that its text is passed once.
//!
//! An item has no link to the iterator that gave it, so the thread keeps the note. The iterator takes any
//! note away at each step, and keeps the text alive until the next. A note that it then finds for the
//! item's address is therefore about that item, if its text also ends where the iterator's does: a part that was
//! cut from the item can start at the same address.

use std::cell::Cell;

use super::walk::Walk;

thread_local! {
    /// The addresses of an object's bracket and of its text's end, and how many bytes after the bracket the reading stopped.
    static NOTE: Cell<([usize; 2], usize)> = const { Cell::new(([0; 2], 0)) };
}

#[inline(always)]
fn addresses(text: &str, bracket: usize) -> [usize; 2] {
    [bracket, text.len()].map(|offset| text.as_ptr().addr() + offset)
}

/// Notes how far `walk` has read in the object at `bracket`.
#[inline(always)]
pub(super) fn note(text: &str, bracket: usize, walk: &Walk) {
    // The closing bracket is left for the iterator to find.
    let offset = walk.end().map_or(walk.offset(), |end| end - 1);
    NOTE.set((addresses(text, bracket), offset - bracket));
}

/// The offset up to which the container that `walk` is on has been read, if that was noted.
#[inline(always)]
pub(super) fn take(text: &str, walk: &Walk) -> Option<usize> {
    let (noted, length) = NOTE.take();
    (walk.is_on_container() && noted == addresses(text, walk.offset())).then(|| walk.offset() + length)
}
