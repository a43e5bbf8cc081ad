//! Gathers the rows of a table of data. A table that only lays a page out is left to be written as its blocks.

use super::containers::Containers;
use super::number;
use crate::html::tape::EntryKind;
use crate::read::walk::html_name;
use crate::{Name, Node, Page, dom};

/// Only so many columns get empty cells for spans and short rows, which keeps the output linear in the page.
const ALIGNED_COLUMNS: usize = 64;

#[derive(Default)]
pub(super) struct Table {
    /// The cells before this entry are cells of data.
    data_end: u32,
    /// The rows before this entry belong to a table that has been judged.
    judged_end: u32,
    /// The cells that are not empty, in order.
    cells: Vec<Cell>,
    row: u32,
    /// The column of the current cell, and the first that it leaves free.
    column: usize,
    next_column: usize,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<u32>,
}

struct Cell {
    row: u32,
    column: usize,
    text: String,
}

impl Table {
    /// For the table that starts at `index`, in a walk that ends at `limit`.
    pub fn start(&mut self, index: u32, limit: u32, page: &Page<'_>) {
        let role = dom::attribute_value(Node::at(index), "role", page);
        self.judge(index + 1, limit, page);
        if matches!(role.as_deref(), Some("presentation" | "none")) {
            self.data_end = 0;
        }
        self.judged_end = self.judged_end.max(page.tape[index].close);
    }

    /// Rows whose table starts before the walk make one of their own.
    pub fn start_row(&mut self, index: u32, limit: u32, page: &Page<'_>) {
        if index >= self.judged_end {
            self.judge(index, limit, page);
        }
        (self.row, self.next_column) = (self.row + 1, 0);
    }

    /// Reads on from `first` to the next tag of a table, so that no entry is read twice. A table is for layout if it
    /// holds another, or has no heading cell and either a single cell or the makings of an article.
    fn judge(&mut self, first: u32, limit: u32, page: &Page<'_>) {
        let (mut cells, mut paragraphs, mut has_headings, mut has_article) = (0, 0, false, false);
        let end = (first..limit).find(|&index| html_name(index, page) == Name::TABLE).unwrap_or(limit);
        for entry in page.tape.entries[first as usize..end as usize]
            .iter()
            .filter(|entry| entry.kind == EntryKind::Open)
        {
            match entry.name {
                Name::TH => has_headings = true,
                Name::TD => (cells, paragraphs) = (cells + 1, 0),
                Name::P => paragraphs += 1,
                Name::H1 | Name::H2 | Name::H3 | Name::UL | Name::OL | Name::PRE | Name::BLOCKQUOTE => {
                    has_article = true
                }
                _ => {}
            }
            has_article |= paragraphs > 2;
        }
        let holds_table = end < limit && page.tape[end].kind == EntryKind::Open;
        let is_data = !holds_table && (has_headings || cells > 1 && !has_article);
        (self.data_end, self.judged_end) = (if is_data { end } else { 0 }, self.judged_end.max(end));
        (self.row, self.next_column) = (self.row + 1, 0);
        self.free_from.clear();
    }

    /// Finds the place of the cell that starts at `index`, and says whether it is a cell of data.
    pub fn start_cell(&mut self, index: u32, page: &Page<'_>) -> bool {
        if index >= self.data_end {
            return false;
        }
        let taken = self.free_from.iter().skip(self.next_column).take_while(|&&row| row > self.row).count();
        self.column = self.next_column + taken;
        let span = |attribute| number(index, attribute, page);
        let [columns, rows] = if dom::may_mention(Node::at(index), "span", page) {
            ["colspan", "rowspan"].map(span)
        } else {
            [None; 2]
        };
        let aligned_end = self.column.saturating_add(columns.unwrap_or(1) as usize).min(ALIGNED_COLUMNS);
        self.next_column = aligned_end.max(self.column + 1);
        if let Some(rows) = rows.filter(|_| self.column < aligned_end) {
            self.free_from.resize(ALIGNED_COLUMNS, 0);
            self.free_from[self.column..aligned_end].fill(self.row.saturating_add(rows));
        }
        true
    }

    /// Gives the current cell its inline Markdown.
    pub fn fill_cell(&mut self, text: &str) {
        self.cells.push(Cell { row: self.row, column: self.column, text: text.replace('|', "\\|") });
    }

    /// Writes the rows so far that have content, if any. The first is the header, which Markdown cannot do without.
    #[inline]
    pub fn write(&mut self, blocks: &mut Containers) {
        if !self.cells.is_empty() {
            write_rows(&std::mem::take(&mut self.cells), blocks);
        }
    }
}

fn write_rows(cells: &[Cell], blocks: &mut Containers) {
    let width = cells.iter().map(|cell| cell.column + 1).max().unwrap_or_default();
    let mut rows = cells.chunk_by(|cell, next| cell.row == next.row);
    push_row(rows.next().unwrap_or_default(), width, blocks.start_block());
    blocks.start_line().extend(std::iter::repeat_n("| --- ", width).chain(["|"]));
    for row in rows {
        push_row(row, width.min(ALIGNED_COLUMNS), blocks.start_line());
    }
}

fn push_row(cells: &[Cell], least_width: usize, text: &mut String) {
    let (empty, mut written) = (|count| std::iter::repeat_n("|  ", count), 0);
    for cell in cells {
        text.extend(empty(cell.column - written).chain(["| ", &cell.text, " "]));
        written = cell.column + 1;
    }
    text.extend(empty(least_width.saturating_sub(written)).chain(["|"]));
}
