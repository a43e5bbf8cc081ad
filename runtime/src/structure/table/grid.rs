//! Lays a table's cells out in columns, by the HTML standard's table model.

use std::collections::HashMap;
use std::ops::Range;

use crate::navigate::child_elements;
use crate::read::visible_text;
use crate::structure::cells;
use crate::{Name, Node, Page, Text, budget, dom};

const MOST_COLUMNS_SPANNED: usize = 1000;
const MOST_ROWS_SPANNED: usize = 65534;

/// Stands for one of a grid's distinct texts, so that a long cell costs no more for each slot that it covers.
pub(super) type TextId = u32;
pub(super) const EMPTY: TextId = 0;

#[derive(Default)]
pub(super) struct Grid<'a> {
    /// Those that have cells of their own, with the rows of `tfoot` last.
    pub rows: Vec<Row>,
    pub width: usize,
    pub texts: Vec<Text<'a>>,
    ids: HashMap<Text<'a>, TextId>,
}

pub(super) struct Row {
    /// The text in each column, up to the last that has any. So rows that read the same are equal here.
    pub slots: Vec<TextId>,
    pub is_in_thead: bool,
    /// Whether its cells are all `th`, but for an empty corner.
    pub has_only_headings: bool,
}

/// A cell that is laid out.
struct Span {
    columns: Range<usize>,
    /// The first row of its group that it does not reach.
    end_row: usize,
    text: TextId,
}

impl<'a> Grid<'a> {
    pub fn of(table: Node, page: &Page<'a>) -> Self {
        let mut grid = Grid::default();
        grid.intern(Text::default());
        let name = |node| dom::name(node, page);
        let (footers, others): (Vec<_>, Vec<_>) = child_elements(table, page)
            .filter(|&child| matches!(name(child), Name::THEAD | Name::TBODY | Name::TFOOT | Name::TR))
            .partition(|&child| name(child) == Name::TFOOT);
        // In XML a row may stand directly in the table, and a run of those is a group.
        let groups = others.chunk_by(|&a, &b| name(a) == Name::TR && name(b) == Name::TR);
        for group in groups.chain(footers.chunks(1)) {
            if name(group[0]) == Name::TR {
                grid.add_group(group.iter().copied(), false, page);
            } else {
                let rows = child_elements(group[0], page).filter(|&row| name(row) == Name::TR);
                grid.add_group(rows, name(group[0]) == Name::THEAD, page);
            }
        }
        grid
    }

    fn add_group(&mut self, rows: impl Iterator<Item = Node>, is_in_thead: bool, page: &Page<'a>) {
        let mut spans: Vec<Span> = Vec::new();
        for (index, row) in rows.enumerate() {
            let cells = Vec::from_iter(cells(row, page));
            let Some(&first) = cells.first() else { continue };
            spans.retain(|span| span.end_row > index);
            let Some(slots) = self.lay_out(&cells, index, &mut spans, page) else { return };
            self.width = self.width.max(slots.len());

            let has_corner =
                dom::name(first, page) == Name::TD && spans[spans.len() - cells.len()].text == EMPTY;
            let labels = &cells[usize::from(has_corner)..];
            let has_only_headings =
                !labels.is_empty() && labels.iter().all(|&cell| dom::name(cell, page) == Name::TH);
            let mut slots = Vec::from_iter(slots.into_iter().map(|slot| slot.unwrap_or(EMPTY)));
            slots.truncate(slots.iter().rposition(|&text| text != EMPTY).map_or(0, |last| last + 1));
            self.rows.push(Row { slots, is_in_thead, has_only_headings });
        }
    }

    /// Adds the `cells` of a row to the `spans` that reach it from above, and gives its slots.
    /// `None` if the steps have run out.
    fn lay_out(
        &mut self,
        cells: &[Node],
        row: usize,
        spans: &mut Vec<Span>,
        page: &Page<'a>,
    ) -> Option<Vec<Option<TextId>>> {
        let (mut slots, mut column) = (Vec::new(), 0);
        spans.iter().try_for_each(|span| span.cover(&mut slots))?;
        for &cell in cells {
            column += slots[column..].iter().take_while(|slot| slot.is_some()).count();
            let width = spanned(cell, "colspan", MOST_COLUMNS_SPANNED, page).max(1);
            let end_row = match spanned(cell, "rowspan", MOST_ROWS_SPANNED, page) {
                0 => usize::MAX,
                height => row + height,
            };
            let span = Span {
                columns: column..column + width,
                end_row,
                text: self.intern(visible_text(cell, page)),
            };
            span.cover(&mut slots)?;
            spans.push(span);
            column += width;
        }
        Some(slots)
    }

    fn intern(&mut self, text: Text<'a>) -> TextId {
        *self.ids.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() as TextId - 1
        })
    }
}

impl Span {
    /// Where cells overlap, the later one shows, as it does in a browser. `None` if the steps have run out.
    fn cover(&self, slots: &mut Vec<Option<TextId>>) -> Option<()> {
        let gap = self.columns.start.saturating_sub(slots.len());
        budget::take_text((gap + self.columns.len()) * size_of::<Option<TextId>>()).then(|| {
            slots.resize(slots.len().max(self.columns.end), None);
            slots[self.columns.clone()].fill(Some(self.text));
        })
    }
}

/// The non-negative integer that an attribute starts with, up to `most`. It is 1 if there is none.
fn spanned(cell: Node, attribute: &str, most: usize, page: &Page<'_>) -> usize {
    let Some(value) = dom::attribute_value(cell, attribute, page) else { return 1 };
    let signed = value.trim_ascii_start();
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed).chars().map_while(|c| c.to_digit(10));
    let number = digits.map(|digit| digit as usize).reduce(|number, digit| (10 * number + digit).min(most));
    number.filter(|&number| number == 0 || !signed.starts_with('-')).unwrap_or(1)
}
