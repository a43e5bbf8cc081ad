//! Keeps a document's trees between the matchers that use them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::index::{Index, Values};
use super::{Sharing, literal};
use crate::html::tape::Tape;
use crate::{Context, Datum, Document, Error, IntoOwned, Page, Reading, TreeRule};

/// Fewer patterns are done sooner without an index.
const FEWEST_INDEXED: usize = 4;

/// What a text is read as.
pub(crate) enum Form<'f> {
    Read(Reading),
    /// As it is written, with these names closing at once.
    Literal(&'f Datum<'f>),
    Json,
}

/// The trees of one decoded text. A page takes its tree out, and puts it back when it is dropped.
pub(crate) struct TreeCache {
    is_indexed: bool,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    slots: Vec<Slot>,
    /// All the trees share these, so they go with whichever is lent.
    values: Values,
}

/// Builds a tree of some [`Form`], from a document that nobody shares.
type Open<'o, 'a> = &'o dyn Fn(Document<'a>) -> Result<Page<'a>, Error>;

type Tree = Result<Box<CachedTree>, Error>;

struct Slot {
    reading: Option<Reading>,
    autoclose: Option<Datum<'static>>,
    /// `None` until the tree is built, while it is lent, and if a matcher changed it.
    tree: Option<Tree>,
}

/// A tree in the cache, or what a page needs to put it back there.
pub(crate) struct CachedTree {
    /// The cache and the slot, while a page has the tree.
    home: Option<(Arc<TreeCache>, usize)>,
    /// Holds the tree while no page has it.
    holder: Page<'static>,
    pub(super) index: Option<Index>,
}

impl TreeCache {
    /// An empty cache for a set of so many patterns.
    pub fn new(patterns: usize) -> TreeCache {
        TreeCache { is_indexed: patterns >= FEWEST_INDEXED, contents: Mutex::default() }
    }

    /// The page of `document`, if a set shares it. With `None`, the caller builds a tree of its own.
    #[inline]
    pub fn page_of<'a>(
        document: &Document<'a>,
        form: Form<'_>,
        context: &Context,
        open: Open<'_, 'a>,
    ) -> Option<Result<Page<'a>, Error>> {
        let Sharing::Set(cache) = &document.origin.sharing else { return None };
        cache.lend(document, &form, context, open)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lend<'a>(
        self: &Arc<Self>,
        document: &Document<'a>,
        form: &Form<'_>,
        context: &Context,
        open: Open<'_, 'a>,
    ) -> Option<Result<Page<'a>, Error>> {
        let (slot, kept) = self.contents().take(form);
        let mut tree = match kept.unwrap_or_else(|| self.build(document, form, context, open)) {
            Ok(tree) => tree,
            Err(error) => {
                self.contents().slots[slot].tree = Some(Err(error.clone()));
                // Whether a pattern that reads lazily fails on cut-off XML depends on how far it gets.
                let is_lazy = matches!(form, Form::Read(Reading { tree: TreeRule::Source, .. }));
                return (!is_lazy).then_some(Err(error));
            }
        };
        tree.home = Some((self.clone(), slot));
        if let Some(index) = &mut tree.index {
            index.swap_values(&mut self.contents().values);
        }
        // The set owns the text, so this copies only a reference.
        let mut page = Page::blank(document.text.clone(), context.instructions);
        page.swap_tree(&mut tree.holder);
        page.cached = Some(tree);
        Some(Ok(page))
    }

    #[inline(never)]
    fn build<'a>(
        self: &Arc<Self>,
        document: &Document<'a>,
        form: &Form<'_>,
        context: &Context,
        open: Open<'_, 'a>,
    ) -> Tree {
        let alone = Document { text: document.text.clone(), origin: document.origin.with(Sharing::None) };
        let mut page = match *form {
            Form::Read(_) => open(alone).and_then(|mut page| {
                if page.is_xml {
                    page.complete()?;
                }
                Ok(page)
            }),
            Form::Literal(autoclose) => match self.literal_tape(document, autoclose, context) {
                Some(tape) => Page::open(alone, Reading::default(), context).map(|mut page| {
                    page.tape = tape;
                    page
                }),
                None => open(alone),
            },
            Form::Json => open(alone),
        }?;
        let mut holder = Page::blank("".into(), context.instructions);
        holder.swap_tree(&mut page);
        let index = (self.is_indexed && matches!(form, Form::Read(_))).then(Index::default);
        Ok(Box::new(CachedTree { home: None, holder, index }))
    }

    fn literal_tape(
        self: &Arc<Self>,
        document: &Document<'_>,
        autoclose: &Datum<'_>,
        context: &Context,
    ) -> Option<Tape> {
        if !matches!(autoclose, Datum::List(names) if names.is_empty()) {
            return None;
        }
        let open = |alone| Page::open(alone, literal::SEARCHED, context);
        literal::tape_from(&mut self.lend(document, &Form::Read(literal::SEARCHED), context, &open)?.ok()?)
    }
}

impl Contents {
    /// The slot of a tree, and the tree if it is there.
    fn take(&mut self, form: &Form<'_>) -> (usize, Option<Tree>) {
        let (reading, autoclose) = match *form {
            Form::Read(reading) => (Some(reading), None),
            Form::Literal(autoclose) => (None, Some(autoclose)),
            Form::Json => (None, None),
        };
        let is_it = |slot: &Slot| (slot.reading, slot.autoclose.as_ref()) == (reading, autoclose);
        let slot = self.slots.iter().position(is_it).unwrap_or_else(|| {
            let autoclose = autoclose.cloned().map(IntoOwned::into_owned);
            self.slots.push(Slot { reading, autoclose, tree: None });
            self.slots.len() - 1
        });
        (slot, self.slots[slot].tree.take())
    }
}

pub(super) fn give_back(mut tree: Box<CachedTree>, page: &mut Page<'_>) {
    // A panic may have left the tree half built, and a want of steps its indexes.
    let is_sound = !std::thread::panicking() && !crate::budget::have_run_out();
    let Some((cache, slot)) = tree.home.take().filter(|_| is_sound) else { return };
    let Contents { slots, values } = &mut *cache.contents();
    page.swap_tree(&mut tree.holder);
    if let Some(index) = &mut tree.index {
        index.swap_values(values);
        index.forget_searches();
    }
    slots[slot].tree = Some(Ok(tree));
}
