//! Finds the innermost open element of some name, so that stray end tags in a deep page do not each
//! search the whole stack.

use std::collections::HashMap;

/// An end tag looks this far up the stack before it asks [`OpenNames`].
pub(super) const NEAR: usize = 48;

/// Indexes the names on a stack of open elements, whose depths start at 1. It catches up only when
/// asked, so ordinary pages pay nothing for it.
#[derive(Default)]
pub(super) struct OpenNames {
    /// The stack as last seen.
    seen: Vec<Seen>,
    indexes: HashMap<String, usize>,
    /// For each name's index, the depth of its innermost element, or 0.
    depths: Vec<usize>,
}

struct Seen {
    entry: u32,
    name_index: usize,
    outer_namesake: usize,
}

impl OpenNames {
    /// Takes in a stack of `depth` elements, and gives how many of them it had seen already.
    /// `entry_at` and `name_at` describe the element at a depth.
    pub fn catch_up(
        &mut self,
        depth: usize,
        entry_at: impl Fn(usize) -> u32,
        name_at: impl Fn(usize) -> String,
    ) -> usize {
        // An element that is still where it was has the same elements below it.
        let is_in_place = |&depth: &usize| self.seen[depth - 1].entry == entry_at(depth);
        let unchanged = (1..=depth.min(self.seen.len())).rfind(is_in_place).unwrap_or(0);
        self.keep(unchanged);
        for depth in unchanged + 1..=depth {
            let name_index = *self.indexes.entry(name_at(depth)).or_insert(self.depths.len());
            self.depths.resize(self.indexes.len(), 0);
            let outer_namesake = std::mem::replace(&mut self.depths[name_index], depth);
            self.seen.push(Seen { entry: entry_at(depth), name_index, outer_namesake });
        }
        unchanged
    }

    /// Forgets the elements deeper than `depth`.
    pub fn keep(&mut self, depth: usize) {
        for seen in self.seen.drain(depth.min(self.seen.len())..).rev() {
            self.depths[seen.name_index] = seen.outer_namesake;
        }
    }

    /// The depth of the innermost element called `name`.
    pub fn innermost(&self, name: &str) -> Option<usize> {
        Some(self.depths[*self.indexes.get(name)?]).filter(|&depth| depth > 0)
    }
}
