//! Remembers the answers to one question about the entries of one page. Zero is no answer yet.

use std::cell::{Cell, OnceCell};

use crate::{Page, budget};

/// The answers to one question on one page.
#[derive(Debug, Default)]
pub struct Memo {
    pub(crate) dense: OnceCell<Box<[Cell<u32>]>>,
    sparse: Sparse,
}

/// A level for each byte of an entry's index.
type Sparse = Level<Level<Level<Level<Cell<u32>>>>>;

#[derive(Debug, Default)]
pub(super) struct Level<T>(OnceCell<Box<[T; 256]>>);

impl<T: Default> Level<T> {
    fn at(&self, byte: u8) -> &T {
        &self.0.get_or_init(|| Box::new(std::array::from_fn(|_| T::default())))[usize::from(byte)]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Answers<'m> {
    /// They are paid for at once.
    Dense(&'m [Cell<u32>]),
    /// Each record may have a copy of the page, so a copy pays only for the answers that it uses.
    Sparse(&'m Sparse),
}

impl Memo {
    /// `None` if the steps have run out before the first question.
    #[inline]
    pub(super) fn answers(&self, page: &Page<'_>) -> Option<Answers<'_>> {
        match self.dense.get() {
            Some(dense) => Some(Answers::Dense(dense)),
            None => self.first_answers(page),
        }
    }

    #[inline(never)]
    fn first_answers(&self, page: &Page<'_>) -> Option<Answers<'_>> {
        if page.is_copy() {
            return budget::take(budget::NODE).then_some(Answers::Sparse(&self.sparse));
        }
        let entries = page.tape.entries.len();
        budget::take(budget::NODE * entries)
            .then(|| Answers::Dense(self.dense.get_or_init(|| vec![Cell::new(0); entries].into())))
    }
}

impl<'m> Answers<'m> {
    #[inline]
    pub fn at(self, entry: u32) -> &'m Cell<u32> {
        match self {
            Answers::Dense(answers) => &answers[entry as usize],
            Answers::Sparse(answers) => paid_answer(answers, entry),
        }
    }
}

#[inline(never)]
fn paid_answer(answers: &Sparse, entry: u32) -> &Cell<u32> {
    budget::take(budget::NODE);
    let [first, second, third, last] = entry.to_be_bytes();
    answers.at(first).at(second).at(third).at(last)
}
