//! What both ways of splitting do with a cell that they have found.

use std::borrow::Cow;

use scrapec_runtime::Text;

use crate::batch::Cell;
use crate::description::Column;

/// A row being filled from left to right.
pub(super) struct Row<'r, 'a> {
    /// Those that have no value yet.
    columns: &'r [Column],
    cells: &'r mut [Cell<'a>],
    position: usize,
}

impl<'r, 'a> Row<'r, 'a> {
    #[inline(always)]
    pub fn new(columns: &'r [Column], cells: &'r mut [Cell<'a>]) -> Self {
        Row { columns, cells, position: 0 }
    }

    /// An empty cell counts only once a later one does.
    #[inline(always)]
    pub fn push_unquoted(&mut self, text: &'a str) {
        if text.is_empty() { self.position += 1 } else { self.push(Cow::Borrowed(text)) }
    }

    #[inline(always)]
    pub fn push(&mut self, text: Text<'a>) {
        let position = self.position;
        self.position += 1;
        while let Some((column, later)) =
            self.columns.split_first().filter(|(next, _)| next.position <= position)
        {
            self.columns = later;
            if column.position == position {
                self.cells[column.element].text = Some(text);
                return;
            }
            self.cells[column.element].text = Some(Cow::Borrowed(""));
        }
    }
}

#[inline(always)]
pub(super) fn undoubled(content: &str, has_quotes: bool) -> Text<'_> {
    if has_quotes { content.replace("\"\"", "\"").into() } else { content.into() }
}
