//! Keeps a document's trees between the matchers that use them.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::index::Index;
use super::literal;
use super::values::Values;
use crate::html::tape::Tape;
use crate::navigate::walk;
use crate::{Context, Datum, Error, IntoOwned, Page, Reading, Text, TreeRule};

/// Fewer patterns are done sooner without an index.
const FEWEST_INDEXED: usize = 4;

/// What a text is read as.
pub(crate) enum Form<'f> {
    Read(Reading),
    /// As it is written, with these names closing at once.
    Literal(&'f Datum<'f>),
    Json,
}

/// The trees of one document.
pub(crate) struct Shelf {
    /// The addresses of the document's texts, which stay borrowed while a context has the shelf.
    texts: Vec<Range<usize>>,
    is_indexed: bool,
    stock: Mutex<Stock>,
}

struct Stock {
    slots: Vec<Slot>,
    /// By text. All its trees share them, so they go with whichever is lent.
    values: Vec<Values>,
}

type Tree = Result<Box<Loan>, Error>;

struct Slot {
    text: usize,
    reading: Option<Reading>,
    autoclose: Option<Datum<'static>>,
    /// `None` until the tree is built, while it is lent, and if a matcher changed it.
    tree: Option<Tree>,
}

/// A tree on the shelf, or what a page needs to put it back there.
pub(crate) struct Loan {
    lender: Option<(Arc<Shelf>, usize)>,
    /// Holds the tree between loans.
    keeper: Page<'static>,
    pub(super) index: Option<Index>,
}

impl Shelf {
    pub fn new<'t>(texts: impl Iterator<Item = &'t str>, patterns: usize) -> Shelf {
        let texts: Vec<_> = texts.map(addresses).collect();
        let stock = Stock { slots: Vec::new(), values: texts.iter().map(|_| Values::default()).collect() };
        Shelf { texts, is_indexed: patterns >= FEWEST_INDEXED, stock: Mutex::new(stock) }
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lend<'a>(
        self: &Arc<Self>,
        source: &'a str,
        form: &Form<'_>,
        context: &Context,
    ) -> Option<Result<Page<'a>, Error>> {
        let text = self.texts.iter().position(|known| *known == addresses(source))?;
        let (slot, kept) = self.stock().take(text, form);
        let mut loan = match kept.unwrap_or_else(|| self.build(source, form, context)) {
            Ok(loan) => loan,
            Err(error) => {
                self.stock().slots[slot].tree = Some(Err(error.clone()));
                // Whether a pattern that reads lazily fails on cut-off XML depends on how far it gets.
                let is_lazy = matches!(form, Form::Read(Reading { tree: TreeRule::Source, .. }));
                return (!is_lazy).then_some(Err(error));
            }
        };
        loan.lender = Some((self.clone(), slot));
        if let Some(index) = &mut loan.index {
            index.swap_values(&mut self.stock().values[text]);
        }
        let mut page = Page::blank(source, context.instructions);
        page.swap_tree(&mut loan.keeper);
        page.loan = Some(loan);
        Some(Ok(page))
    }

    #[inline(never)]
    fn build(self: &Arc<Self>, source: &str, form: &Form<'_>, context: &Context) -> Tree {
        let mut alone = Context::new().instructions(context.instructions);
        (alone.base_url, alone.format, alone.input) =
            (context.base_url.clone(), context.format, context.input);
        let mut page = match *form {
            Form::Read(reading) => Page::open(source.into(), reading, &alone).and_then(|mut page| {
                if page.is_xml {
                    page.complete()?;
                }
                Ok(page)
            }),
            Form::Literal(autoclose) => match self.literal_tape(source, autoclose, context) {
                Some(tape) => Page::open(source.into(), Reading::default(), &alone).map(|mut page| {
                    page.tape = tape;
                    page
                }),
                None => walk::open_markup(source.into(), autoclose, &alone),
            },
            Form::Json => walk::open_json(source.into(), &alone),
        }?;
        let mut keeper = Page::blank("", context.instructions);
        keeper.swap_tree(&mut page);
        let index = (self.is_indexed && matches!(form, Form::Read(_))).then(Index::default);
        Ok(Box::new(Loan { lender: None, keeper, index }))
    }

    fn literal_tape(
        self: &Arc<Self>,
        source: &str,
        autoclose: &Datum<'_>,
        context: &Context,
    ) -> Option<Tape> {
        if !matches!(autoclose, Datum::List(names) if names.is_empty()) {
            return None;
        }
        literal::tape_from(&mut self.lend(source, &Form::Read(literal::SEARCHED), context)?.ok()?)
    }
}

impl Stock {
    /// The slot of a tree, and the tree if it is there.
    fn take(&mut self, text: usize, form: &Form<'_>) -> (usize, Option<Tree>) {
        let (reading, autoclose) = match *form {
            Form::Read(reading) => (Some(reading), None),
            Form::Literal(autoclose) => (None, Some(autoclose)),
            Form::Json => (None, None),
        };
        let is_it =
            |slot: &Slot| (slot.text, slot.reading, slot.autoclose.as_ref()) == (text, reading, autoclose);
        let slot = self.slots.iter().position(is_it).unwrap_or_else(|| {
            let autoclose = autoclose.cloned().map(IntoOwned::into_owned);
            self.slots.push(Slot { text, reading, autoclose, tree: None });
            self.slots.len() - 1
        });
        (slot, self.slots[slot].tree.take())
    }
}

fn addresses(text: &str) -> Range<usize> {
    text.as_ptr().addr()..text.as_ptr().addr() + text.len()
}

/// The page of `text`, if that is the document of a set.
#[inline]
#[allow(clippy::ptr_arg, reason = "only borrowed text is shared")]
pub(crate) fn borrow<'a>(
    text: &Text<'a>,
    form: Form<'_>,
    context: &Context,
) -> Option<Result<Page<'a>, Error>> {
    match (&context.shelf, text) {
        (Some(shelf), Text::Borrowed(text)) => shelf.lend(text, &form, context),
        _ => None,
    }
}

impl Drop for Page<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(loan) = self.loan.take() {
            give_back(loan, self);
        }
    }
}

fn give_back(mut loan: Box<Loan>, page: &mut Page<'_>) {
    // A panic may have left the tree half built, and a want of steps its indexes.
    let is_sound = !std::thread::panicking() && !crate::budget::have_run_out();
    let Some((shelf, slot)) = loan.lender.take().filter(|_| is_sound) else { return };
    let Stock { slots, values } = &mut *shelf.stock();
    page.swap_tree(&mut loan.keeper);
    if let Some(index) = &mut loan.index {
        index.swap_values(&mut values[slots[slot].text]);
        index.forget_searches();
    }
    slots[slot].tree = Some(Ok(loan));
}
