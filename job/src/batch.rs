//! A batch of rows.

use std::collections::BTreeMap;

use scrapec_runtime::Text;

use crate::description::Element;

/// One element of one row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell<'a> {
    /// `None` if the element is absent, which is not the same as empty.
    pub text: Option<Text<'a>>,
    /// Whether it was taken from a page as markup, and so is not to be escaped.
    pub is_markup: bool,
}

impl<'a> Cell<'a> {
    /// A value that is not markup.
    #[inline]
    pub fn plain(text: impl Into<Text<'a>>) -> Self {
        Cell { text: Some(text.into()), is_markup: false }
    }

    /// Whether a row has any element.
    #[inline]
    pub fn any(row: &[Cell<'_>]) -> bool {
        row.iter().any(|cell| cell.text.is_some())
    }

    /// Copies the values that are present.
    pub fn by_name(elements: &[Element], cells: &[Cell<'_>]) -> BTreeMap<String, String> {
        let entry = |(element, cell): (&Element, &Cell<'_>)| {
            Some((element.name.clone(), cell.text.as_deref()?.to_owned()))
        };
        elements.iter().zip(cells).filter_map(entry).collect()
    }
}

/// Rows of one width, which borrow from their document where they can.
pub struct Batch<'a> {
    width: usize,
    cells: Vec<Cell<'a>>,
}

impl<'a> Batch<'a> {
    /// A batch of this size stays in the processor's cache on its way through a job.
    const CELLS: usize = 1024;

    /// A batch with no rows.
    pub fn new(width: usize) -> Self {
        Batch { width: width.max(1), cells: Vec::with_capacity(Batch::CELLS + width) }
    }

    /// Whether it is time to hand the batch on.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.cells.len() >= Batch::CELLS
    }

    /// Appends a row with no element, to be filled.
    #[inline]
    pub fn push_row(&mut self) -> &mut [Cell<'a>] {
        let start = self.cells.len();
        self.cells.resize_with(start + self.width, Cell::default);
        &mut self.cells[start..]
    }

    pub(crate) fn pop_row(&mut self) {
        self.cells.truncate(self.cells.len() - self.width);
    }

    /// The rows, in order.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell<'a>]> {
        self.cells.chunks_exact(self.width)
    }

    /// Keeps the rows for which `keep` holds. It may change them.
    #[inline]
    pub fn retain<E>(&mut self, mut keep: impl FnMut(&mut [Cell<'a>]) -> Result<bool, E>) -> Result<(), E> {
        let mut kept = 0;
        for start in (0..self.cells.len()).step_by(self.width) {
            let (earlier, rest) = self.cells.split_at_mut(start);
            let row = &mut rest[..self.width];
            if keep(row)? {
                if kept < start {
                    earlier[kept..kept + self.width].swap_with_slice(row);
                }
                kept += self.width;
            }
        }
        self.cells.truncate(kept);
        Ok(())
    }
}
