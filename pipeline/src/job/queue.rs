//! A queue of texts that moves to a temporary file when it grows.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::error::Error;

const MEMORY_BYTES: usize = 512 << 10;
const BLOCK_BYTES: usize = 32 << 10;

/// Texts are gathered in blocks. The oldest and the newest block are in memory.
pub(super) struct Queue {
    oldest: Block,
    /// How many of its texts have been taken.
    taken: usize,
    /// The blocks between, from this offset on.
    spool: (SpooledTempFile, u64),
    spooled_blocks: usize,
    newest: Block,
    length: usize,
}

#[derive(Default)]
struct Block {
    text: String,
    ends: Vec<usize>,
}

impl Default for Queue {
    fn default() -> Self {
        let spool = (SpooledTempFile::new(MEMORY_BYTES), 0);
        Queue {
            oldest: Block::default(),
            taken: 0,
            spool,
            spooled_blocks: 0,
            newest: Block::default(),
            length: 0,
        }
    }
}

impl Queue {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn push(&mut self, text: &str) -> Result<(), Error> {
        self.newest.text.push_str(text);
        self.newest.ends.push(self.newest.text.len());
        self.length += 1;
        if self.newest.text.len() + size_of_val(self.newest.ends.as_slice()) >= BLOCK_BYTES {
            self.spool_newest().map_err(failure)?;
        }
        Ok(())
    }

    pub fn pop(&mut self) -> Result<Option<&str>, Error> {
        if self.length == 0 {
            return Ok(None);
        }
        if self.taken == self.oldest.ends.len() {
            self.oldest = if self.spooled_blocks > 0 {
                self.read_block().map_err(failure)?
            } else {
                std::mem::take(&mut self.newest)
            };
            self.taken = 0;
        }
        let Block { text, ends } = &self.oldest;
        let range = ends[..self.taken].last().copied().unwrap_or(0)..ends[self.taken];
        (self.taken, self.length) = (self.taken + 1, self.length - 1);
        Ok(Some(&text[range]))
    }

    /// A block is written as its number of texts, their ends, and the texts.
    fn spool_newest(&mut self) -> io::Result<()> {
        let Block { text, ends } = std::mem::take(&mut self.newest);
        let head: Vec<u8> =
            [ends.len()].iter().chain(&ends).flat_map(|number| number.to_ne_bytes()).collect();
        self.spooled_blocks += 1;
        self.spool.0.seek(SeekFrom::End(0))?;
        self.spool.0.write_all(&head)?;
        self.spool.0.write_all(text.as_bytes())
    }

    fn read_block(&mut self) -> io::Result<Block> {
        let (file, offset) = &mut self.spool;
        file.seek(SeekFrom::Start(*offset))?;
        let count = read_numbers(file, 1)?[0];
        let ends = read_numbers(file, count)?;
        let mut text = String::with_capacity(ends[count - 1]);
        file.take(ends[count - 1] as u64).read_to_string(&mut text)?;
        *offset = file.stream_position()?;
        self.spooled_blocks -= 1;
        if self.spooled_blocks == 0 {
            self.spool = Queue::default().spool;
        }
        Ok(Block { text, ends })
    }
}

fn read_numbers(file: &mut impl Read, count: usize) -> io::Result<Vec<usize>> {
    let mut numbers = vec![[0; size_of::<usize>()]; count];
    file.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.into_iter().map(usize::from_ne_bytes).collect())
}

fn failure(error: io::Error) -> Error {
    Error::cannot("keep rows in a temporary file in", std::env::temp_dir().display())(error)
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    #[test]
    fn texts_come_out_as_they_went_in() {
        let (mut random, mut queue, mut twin) =
            (fastrand::Rng::with_seed(5), Queue::default(), VecDeque::new());
        for _ in 0..30 {
            for _ in 0..random.usize(..4000) {
                twin.push_back("é".repeat(random.usize(..300)));
                queue.push(&twin[twin.len() - 1]).unwrap();
            }
            for _ in 0..random.usize(..4000) {
                assert_eq!(queue.pop().unwrap(), twin.pop_front().as_deref());
            }
            assert_eq!(queue.len(), twin.len());
        }
    }
}
