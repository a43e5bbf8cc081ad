//! Holds rows back until one has an element. If none ever does, nothing gets through.

use scrapec_job::{Batch, Cell};

use super::error::Error;
use super::select::TakeBatch;

#[derive(Clone, Copy)]
pub(super) struct BlankRows {
    width: usize,
    /// The number of blank rows that wait. They are all alike, so none is stored.
    held: u64,
    pub passed: u64,
}

impl BlankRows {
    pub fn new(width: usize) -> BlankRows {
        BlankRows { width, held: 0, passed: 0 }
    }

    pub fn pass(&mut self, batch: Batch<'_>, take: &mut TakeBatch<'_>) -> Result<(), Error> {
        let count = batch.rows().len() as u64;
        if count == 0 || (self.passed == 0 && !batch.rows().any(Cell::any)) {
            self.held += count;
            return Ok(());
        }
        self.passed += self.held + count;
        while self.held > 0 {
            let mut blank = Batch::new(self.width);
            while self.held > 0 && !blank.is_full() {
                blank.push_row();
                self.held -= 1;
            }
            take(blank)?;
        }
        take(batch)
    }
}
