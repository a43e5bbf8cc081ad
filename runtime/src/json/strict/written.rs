//! Where JSON values are written, to show them to people.

use std::ops::Range;

use super::Tokens;
use crate::json::Json;
use crate::{Node, Page};

impl Json<'_> {
    /// The text that it is read from, and its bytes there.
    pub fn written(&self) -> (&str, Range<usize>) {
        (self.text(), self.start()..self.end().unwrap_or(self.text().len()))
    }
}

impl Tokens {
    /// The bytes of a value.
    pub fn range_of(&self, node: Node, page: &Page<'_>) -> Range<usize> {
        // An opening bracket may have a link in place of its offset. Only spaces part it from the next token.
        let linked = (node.entry..).take_while(|&token| self.last(token) > token + 1).count();
        let known = self.slots[node.entry as usize + linked] as usize;
        let start = (0..linked).fold(known, |at, _| page.source[..at].rfind(['[', '{']).unwrap_or(0));
        start..start + Json::new(page.source[start..].into(), page.instructions).written().1.end
    }

    /// The offset of a member's key.
    pub fn key_offset(&self, node: Node) -> Option<usize> {
        self.is_member(node).then(|| self.slots[node.entry as usize - 2] as usize)
    }
}
