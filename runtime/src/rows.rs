//! Builds a list of records when only the page can tell where each record ends.
//!
//! Each iteration of a repeat makes a partial list, which is then merged into that of the iteration
//! around it. The partial lists lie one after another in one vector, so none is allocated.

/// A record, or one of its fields, that may not be complete yet.
pub trait Draft {
    /// Whether some single value is set in both.
    fn clashes(&self, later: &Self) -> bool;

    /// Takes in what an iteration, `depth` repeats deep, captured later.
    fn absorb(&mut self, later: Self, depth: usize);
}

/// A single value keeps the first that it gets.
impl<T> Draft for Option<T> {
    fn clashes(&self, later: &Self) -> bool {
        self.is_some() && later.is_some()
    }

    fn absorb(&mut self, later: Self, _: usize) {
        *self = self.take().or(later);
    }
}

/// Lists of values are concatenated.
impl<T> Draft for Vec<T> {
    fn clashes(&self, _: &Self) -> bool {
        false
    }

    fn absorb(&mut self, mut later: Self, _: usize) {
        self.append(&mut later);
    }
}

/// A list of records being built.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<R> {
    rows: Vec<R>,
    /// Where the current iteration's records start.
    first_own: usize,
    /// Iterations at most this deep never add to each other's records.
    row_depth: usize,
}

impl<R: Draft> Rows<R> {
    /// An empty list that gets a record for each iteration of the repeat at `row_depth`.
    pub fn new(row_depth: usize) -> Self {
        Rows { rows: Vec::new(), first_own: 0, row_depth }
    }

    /// The record for a capture: the iteration's last, or a `fresh` one if that has none or it `is_taken`.
    #[inline]
    pub fn row(&mut self, is_taken: impl FnOnce(&R) -> bool, fresh: impl FnOnce() -> R) -> &mut R {
        if self.rows[self.first_own..].last().is_none_or(is_taken) {
            self.rows.push(fresh());
        }
        let last = self.rows.len() - 1;
        &mut self.rows[last]
    }

    /// Starts an iteration, and gives what [`Rows::end_iteration`] needs.
    #[inline]
    pub fn start_iteration(&mut self) -> usize {
        std::mem::replace(&mut self.first_own, self.rows.len())
    }

    /// Merges an iteration, `depth` repeats deep, into the one around it.
    #[inline]
    pub fn end_iteration(&mut self, outer: usize, depth: usize) {
        let seam = std::mem::replace(&mut self.first_own, outer);
        self.join_at(seam, depth);
    }

    /// Makes one record of the two that meet at `seam`, if they belong together.
    #[inline]
    fn join_at(&mut self, seam: usize, depth: usize) {
        if depth > self.row_depth
            && seam > self.first_own
            && self.rows.get(seam).is_some_and(|later| !self.rows[seam - 1].clashes(later))
        {
            let later = self.rows.remove(seam);
            self.rows[seam - 1].absorb(later, depth);
        }
    }
}

impl<R> IntoIterator for Rows<R> {
    type Item = R;
    type IntoIter = std::vec::IntoIter<R>;

    fn into_iter(self) -> Self::IntoIter {
        self.rows.into_iter()
    }
}

impl<R: Draft> Draft for Rows<R> {
    fn clashes(&self, _: &Self) -> bool {
        false
    }

    fn absorb(&mut self, mut later: Self, depth: usize) {
        let seam = self.rows.len();
        self.rows.append(&mut later.rows);
        self.join_at(seam, depth);
    }
}
