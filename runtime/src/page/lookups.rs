//! What a page remembers of its wide parents.

use std::cell::{Cell, OnceCell};

use super::Node;

/// What children are looked up by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum By<Name> {
    Key,
    Property(Name),
}

/// Nothing in it is replaced, so walks can borrow from it.
pub(crate) struct Lookups {
    /// Those that start in each equal stretch of entries.
    pub parents: Box<[Chain<Parent>]>,
}

/// A list that grows behind a shared reference.
pub(crate) struct Chain<T>(pub OnceCell<Box<(T, Chain<T>)>>);

impl<T> Chain<T> {
    #[inline]
    pub fn find_or_add(
        &self,
        is_wanted: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<&T> {
        let mut chain = self;
        while let Some((item, rest)) = chain.0.get().map(Box::as_ref) {
            if is_wanted(item) {
                return Some(item);
            }
            chain = rest;
        }
        let item = make()?;
        Some(&chain.0.get_or_init(|| Box::new((item, Chain(OnceCell::new())))).0)
    }
}

pub(crate) struct Parent {
    pub entry: u32,
    pub children: OnceCell<Box<[Node]>>,
    /// The position that was last asked for. The next is mostly the one after it.
    pub last_position: Cell<usize>,
    pub questions: Chain<Question>,
}

pub(crate) struct Question {
    pub by: By<Box<str>>,
    pub times_asked: Cell<u32>,
    pub index: OnceCell<Index>,
}

/// Children, sorted by a fingerprint and then by position.
pub(crate) struct Index {
    pub children: Box<[Node]>,
    pub keys: Box<[(u64, u32)]>,
    /// Where each equal share of all fingerprints starts, which leaves little to search.
    pub starts: Box<[u32]>,
}
