//! What generated code needs besides the methods of iterators.

/// The item at `index`, which counts from the end if it is negative.
#[inline]
pub fn nth<T>(items: impl IntoIterator<Item = T>, index: Option<i64>) -> Option<T> {
    let mut items = items.into_iter();
    match index? {
        -1 => items.last(),
        index @ 0.. => items.nth(usize::try_from(index).ok()?),
        index => items.collect::<Vec<T>>().into_iter().nth_back(usize::try_from(!index).ok()?),
    }
}

/// The items that pass a test of the item, its position from 1, and the number of items.
#[inline]
pub fn filter_counted<T: Copy>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T, f64, f64) -> bool,
) -> impl Iterator<Item = T> {
    let items: smallvec::SmallVec<[T; 8]> = items.into_iter().collect();
    let (size, mut position) = (items.len() as f64, 0.0);
    items.into_iter().filter(move |&item| {
        position += 1.0;
        test(item, position, size)
    })
}

/// What `body` gives for `value`. Unlike a block with a `let`, a call can stand wherever an operand can.
#[inline(always)]
pub fn with<T, U>(value: T, body: impl FnOnce(T) -> U) -> U {
    body(value)
}
