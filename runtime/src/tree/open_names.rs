//! Says whether an element of some name is open, so that stray end tags in a deep page do not each
//! search the whole stack.

use std::collections::HashMap;

/// Counts the names on a stack of open elements. It catches up only when asked, so ordinary pages
/// pay nothing for it.
#[derive(Default)]
pub(super) struct OpenNames {
    /// The stack as last seen: each element's entry, and its name's index into `counts`.
    seen: Vec<(u32, usize)>,
    indexes: HashMap<String, usize>,
    counts: Vec<u32>,
}

impl OpenNames {
    /// Whether `name` is among the `depth` open elements. `entry_at` gives the entry at a depth, and
    /// `name_of` an entry's name.
    pub fn contains(
        &mut self,
        name: &str,
        depth: usize,
        entry_at: impl Fn(usize) -> u32,
        name_of: impl Fn(u32) -> String,
    ) -> bool {
        // An element that is still where it was has the same elements below it.
        while let Some(&(entry, index)) = self.seen.last()
            && (self.seen.len() > depth || entry_at(self.seen.len() - 1) != entry)
        {
            self.counts[index] -= 1;
            self.seen.pop();
        }
        for entry in (self.seen.len()..depth).map(entry_at) {
            let index = *self.indexes.entry(name_of(entry)).or_insert(self.counts.len());
            self.counts.resize(self.indexes.len(), 0);
            self.counts[index] += 1;
            self.seen.push((entry, index));
        }
        self.indexes.get(name).is_some_and(|&index| self.counts[index] > 0)
    }
}
