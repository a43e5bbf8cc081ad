//! One way to extract from a page.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;

use serde::Serialize;

use crate::{Leaves, Page};

type Work<T> = Rc<dyn Fn(&'static Page) -> T>;

/// scrapec through one interface, or a peer.
#[derive(Clone)]
pub struct Entrant {
    pub(crate) name: &'static str,
    pub(crate) run: Work<()>,
    /// It is not timed. A yardstick such as `cat` has none.
    pub(crate) answer: Option<Work<Leaves>>,
    /// Whether it must agree with scrapec on real pages too, and not only on generated ones.
    pub(crate) is_exact: bool,
}

impl Entrant {
    /// One whose result is a value, which may borrow from the page.
    pub fn new<T: Serialize + 'static>(
        name: &'static str,
        extract: impl Fn(&'static Page) -> T + 'static,
    ) -> Self {
        let extract: Work<T> = Rc::new(extract);
        let timed = Rc::clone(&extract);
        Entrant::unchecked(name, move |page| drop(black_box(timed(page))))
            .answering(move |page| Leaves::of(&extract(page)))
    }

    /// One that reads a stored input at its first path, and writes a file called `out` at its second.
    pub fn writing(
        name: &'static str,
        work: impl Fn(&Path, &Path) + 'static,
        read: fn(Vec<u8>) -> Leaves,
    ) -> Self {
        let out = |page: &Page| page.path().with_file_name("out");
        let entrant = Entrant::unchecked(name, move |page| {
            // Replacing a file makes some file systems flush the new one.
            _ = fs::remove_file(out(page));
            work(page.path(), &out(page));
        });
        let run = Rc::clone(&entrant.run);
        entrant.answering(move |page| {
            run(page);
            read(fs::read(out(page)).unwrap())
        })
    }

    /// One that has no result to compare.
    pub fn unchecked(name: &'static str, run: impl Fn(&'static Page) + 'static) -> Self {
        Entrant { name, run: Rc::new(run), answer: None, is_exact: true }
    }

    /// Says how to get its result.
    #[must_use]
    pub fn answering(self, answer: impl Fn(&'static Page) -> Leaves + 'static) -> Self {
        Entrant { answer: Some(Rc::new(answer)), ..self }
    }

    /// Leaves its result unchecked.
    #[must_use]
    pub fn yardstick(self) -> Self {
        Entrant { answer: None, ..self }
    }

    /// Lets it differ on real pages.
    pub(crate) fn inexact(self) -> Self {
        Entrant { is_exact: false, ..self }
    }
}
