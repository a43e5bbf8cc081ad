//! Holds rows back until one has an element. If none ever does, nothing gets through.

use scrapec_job::{Cell, Table};

use super::Error;
use super::reader::Take;

#[derive(Clone, Copy)]
pub(super) struct Gate {
    width: usize,
    /// They are all alike, so they are only counted.
    held: u64,
    pub passed: u64,
}

impl Gate {
    pub fn new(width: usize) -> Gate {
        Gate { width, held: 0, passed: 0 }
    }

    pub fn pass(&mut self, table: Table<'_>, take: &mut Take<'_>) -> Result<(), Error> {
        let count = table.rows().len() as u64;
        if count == 0 || (self.passed == 0 && !table.rows().any(Cell::any)) {
            self.held += count;
            return Ok(());
        }
        self.passed += self.held + count;
        while self.held > 0 {
            let mut blank = Table::new(self.width);
            while self.held > 0 && !blank.is_full() {
                blank.push_row();
                self.held -= 1;
            }
            take(blank)?;
        }
        take(table)
    }
}
