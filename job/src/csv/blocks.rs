//! Splits lines at a separator of one byte, a block at a time.

use scrapec_runtime::{Instructions, byte_masks};

use super::row::{Row, undoubled};
use crate::batch::Batch;
use crate::description::Column;

/// A mask has a bit for each byte of a block.
const BLOCK: usize = u64::BITS as usize;
/// How many blocks are scanned in one call. More would be wasted on a row that [`split`] leaves.
const SCANNED_BLOCKS: usize = 8;

/// Takes whole rows from `start` on, and gives where it stopped. It leaves a row that has text after
/// a closing quote, which is rare.
pub(super) fn split<'a>(
    separator: u8,
    columns: &[Column],
    text: &'a str,
    start: usize,
    batch: &mut Batch<'a>,
) -> usize {
    let (instructions, masks) = (Instructions::best(), &mut [0; SCANNED_BLOCKS]);
    let mut marks =
        Marks { instructions, bytes: &text.as_bytes()[start..], separator, masks, block_end: 0, bits: 0 };
    let mut row_start = 0;
    while !batch.is_full() {
        let Some(end) = marks.split_row(&text[start..], row_start, Row::new(columns, batch.push_row()))
        else {
            batch.pop_row();
            break;
        };
        row_start = end;
    }
    start + row_start
}

/// The separators, line ends and quotes of a text, in order.
struct Marks<'t> {
    instructions: Instructions,
    bytes: &'t [u8],
    separator: u8,
    /// Those of the blocks that were scanned last. They are borrowed so that the other fields can stay in registers.
    masks: &'t mut [u64; SCANNED_BLOCKS],
    /// The end of the block whose further marks are `bits`.
    block_end: usize,
    bits: u64,
}

impl Marks<'_> {
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, u8)> {
        while self.bits == 0 && self.block_end < self.bytes.len() {
            let index = self.block_end / BLOCK % SCANNED_BLOCKS;
            if index == 0 {
                let wanted = [self.separator, b'\n', b'\r', b'"'];
                byte_masks(self.instructions, self.bytes, self.block_end, wanted, self.masks);
            }
            self.bits = self.masks[index];
            self.block_end += BLOCK;
        }
        // With no mark left, this is past the end.
        let at = self.block_end + self.bits.trailing_zeros() as usize - BLOCK;
        self.bits &= self.bits.wrapping_sub(1);
        Some((at, *self.bytes.get(at)?))
    }

    #[inline(always)]
    fn split_row<'a>(&mut self, text: &'a str, mut cell_start: usize, mut row: Row<'_, 'a>) -> Option<usize> {
        loop {
            let (mut at, mut mark) = self.next()?;
            let mut quoted = None;
            if mark == b'"' && at == cell_start {
                let (end, has_quotes) = self.closing_quote()?;
                (quoted, cell_start) = (Some(undoubled(&text[at + 1..end], has_quotes)), end + 1);
            }
            while mark == b'"' {
                (at, mark) = self.next()?;
            }
            match quoted {
                None => row.push_unquoted(&text[cell_start..at]),
                Some(content) if at == cell_start => row.push(content),
                Some(_) => return None,
            }
            if mark != self.separator {
                // A CR at the very end may be half of a CRLF, so its row is not whole yet.
                if mark == b'\r' && *self.bytes.get(at + 1)? == b'\n' {
                    (at, _) = self.next()?;
                }
                return Some(at + 1);
            }
            cell_start = at + 1;
        }
    }

    /// Where it is, and whether doubled quotes come before it.
    #[inline(always)]
    fn closing_quote(&mut self) -> Option<(usize, bool)> {
        let mut has_quotes = false;
        loop {
            match self.next()? {
                (at, b'"') if self.bytes.get(at + 1) != Some(&b'"') => return Some((at, has_quotes)),
                (_, b'"') => has_quotes = self.next().is_some(),
                _ => {}
            }
        }
    }
}
