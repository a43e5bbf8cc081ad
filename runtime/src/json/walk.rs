//! The lenient grammar: steps from one child of an array or object to the next.
//!
//! On any text, a walk ends at the bracket where skipping the whole container would end.

use super::masks::brackets;
use super::skip::{Quoted, quoted, value_end};
use crate::simd::{Block, Lanes, first_where};

/// `N` and `I` are here so that `NaN` and `Infinity` do not take the next key for their value.
#[inline(always)]
pub(super) fn starts_value(byte: u8) -> bool {
    matches!(byte, b'"' | b'{' | b'[' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | b'N' | b'I')
}

#[inline(always)]
fn quotes_and_brackets(block: impl Block) -> u64 {
    let (opening, closing) = brackets(block);
    block.equal(b'"') | opening | closing
}

/// A place among the children of a container. Once it has given `None` it must not be stepped again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    at: usize,
    /// Whether `at` is the start of the last child given, which is skipped only if the walk goes on.
    on_child: bool,
    /// How many brackets are open that stood where a key should be.
    stray_depth: usize,
    is_closed: bool,
}

impl Walk {
    /// Before the first child of the container whose bracket is at `bracket`.
    pub fn inside(bracket: usize) -> Self {
        Self::from(bracket + 1)
    }

    /// Before the first child at or after `at`.
    pub fn from(at: usize) -> Self {
        Walk { at, on_child: false, stray_depth: 0, is_closed: false }
    }

    /// Goes on from the end of `child`, a finished walk of the last child, so as not to scan it again.
    pub fn resume_after(&mut self, child: Walk) {
        self.resume_at(child.at);
    }

    /// Goes on from `end`, which is that of the last child.
    #[inline(always)]
    pub fn resume_at(&mut self, end: usize) {
        (self.at, self.on_child) = (end, false);
    }

    /// How far it has read.
    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The offset after the container, if it was its bracket that ended the walk.
    pub fn end(&self) -> Option<usize> {
        self.is_closed.then_some(self.at)
    }

    /// Whether it is inside brackets that stood where a key should be.
    pub fn is_astray(&self) -> bool {
        self.stray_depth > 0
    }

    /// The start of the next element.
    #[inline(always)]
    pub fn next_element(&mut self, lanes: impl Lanes, bytes: &[u8]) -> Option<usize> {
        self.leave_child(lanes, bytes);
        self.next_value(lanes, bytes)
    }

    /// The key of the next member, and the start of its value.
    #[inline(always)]
    pub fn next_member(&mut self, lanes: impl Lanes, bytes: &[u8]) -> Option<(Quoted, usize)> {
        self.leave_child(lanes, bytes);
        let key = self.next_key(lanes, bytes)?;
        Some((key, self.next_value(lanes, bytes)?))
    }

    #[inline(always)]
    fn leave_child(&mut self, lanes: impl Lanes, bytes: &[u8]) {
        if std::mem::take(&mut self.on_child) {
            self.at = value_end(lanes, bytes, self.at).unwrap_or(bytes.len());
        }
    }

    #[inline(always)]
    fn next_key(&mut self, lanes: impl Lanes, bytes: &[u8]) -> Option<Quoted> {
        loop {
            // The usual gaps are guessed, so that the key's end need not wait for a search.
            self.at = match bytes.get(self.at..)? {
                [b'"', ..] => self.at,
                [b',', b'"', ..] => self.at + 1,
                [b',', b' ', b'"', ..] => self.at + 2,
                _ => first_where!(lanes, bytes, self.at..bytes.len(), quotes_and_brackets)
                    .unwrap_or(bytes.len()),
            };
            match bytes.get(self.at)? {
                b'"' => {
                    let key = quoted(lanes, bytes, self.at);
                    self.at = key.end + 1;
                    return Some(key);
                }
                b'{' | b'[' => (self.at, self.stray_depth) = (self.at + 1, self.stray_depth + 1),
                _ => self.close()?,
            }
        }
    }

    #[inline(always)]
    fn next_value(&mut self, lanes: impl Lanes, bytes: &[u8]) -> Option<usize> {
        loop {
            match *bytes.get(self.at)? {
                b':' | b',' | b' ' => self.at += 1,
                byte if starts_value(byte) => {
                    self.on_child = true;
                    return Some(self.at);
                }
                b'}' | b']' => self.close()?,
                // Only indentation is long enough to repay a vector search.
                b'\n' => {
                    let found = lanes.find(
                        bytes,
                        self.at..bytes.len(),
                        #[inline(always)]
                        |block| !block.at_most(b' '),
                    );
                    self.at = found.unwrap_or(bytes.len());
                }
                _ => self.at += 1,
            }
        }
    }

    /// Passes a closing bracket. `None` if it is the container's own.
    #[inline(always)]
    fn close(&mut self) -> Option<()> {
        self.at += 1;
        self.is_closed = self.stray_depth == 0;
        self.stray_depth = self.stray_depth.checked_sub(1)?;
        Some(())
    }
}
