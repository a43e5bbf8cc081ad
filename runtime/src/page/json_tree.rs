//! Reads the tokens of a JSON page as a tree. A node's `entry` is its first token and its `part` is its parent's.

use std::ops::Range;

use crate::json::strict::{Tokens, words};
use crate::json::{CURLY_BIT, Json, quoted};
use crate::simd::{near, with_lanes};
use crate::{Datum, Node, Page, Text};

/// A key and its colon.
const KEY_TOKENS: u32 = 2;

impl Tokens {
    #[inline(always)]
    fn kind(&self, token: u32) -> u8 {
        self.kinds[token as usize]
    }

    #[inline(always)]
    fn slot(&self, token: u32) -> u32 {
        self.slots[token as usize]
    }

    #[inline(always)]
    pub fn is_array(&self, node: Node) -> bool {
        self.kind(node.entry) == b'['
    }

    #[inline(always)]
    pub fn is_object(&self, node: Node) -> bool {
        self.kind(node.entry) == b'{'
    }

    #[inline(always)]
    pub fn is_string(&self, node: Node) -> bool {
        self.kind(node.entry) == b'"'
    }

    /// The last token of the value that starts at `token`.
    #[inline(always)]
    pub fn last(&self, token: u32) -> u32 {
        if self.kind(token) | CURLY_BIT != b'{' {
            token
        } else if self.kind(token + 1) | CURLY_BIT == b'}' {
            token + 1
        } else {
            token + self.slot(token)
        }
    }

    #[inline(always)]
    pub fn parent(&self, node: Node) -> Option<Node> {
        (node.entry != 0).then(|| {
            let close = node.part + self.slot(node.part);
            Node { entry: node.part, part: close - self.slot(close) }
        })
    }

    #[inline(always)]
    pub fn first_child(&self, parent: Node) -> Option<Node> {
        (self.last(parent.entry) > parent.entry + 1).then(|| self.child_after(parent.entry, parent.entry))
    }

    /// `child` is not the root.
    #[inline(always)]
    pub fn next_sibling(&self, child: Node) -> Option<Node> {
        let separator = self.last(child.entry) + 1;
        (self.kind(separator) == b',').then(|| self.child_after(separator, child.part))
    }

    #[inline(always)]
    fn child_after(&self, separator: u32, parent: u32) -> Node {
        Node { entry: separator + 1 + KEY_TOKENS * u32::from(self.kind(parent) == b'{'), part: parent }
    }

    /// Whether a node is a member of an object, and so has a key.
    #[inline(always)]
    pub fn is_member(&self, node: Node) -> bool {
        node.entry != 0 && self.kind(node.part) == b'{'
    }

    #[inline]
    pub fn key<'a>(&self, member: Node, page: &Page<'a>) -> Text<'a> {
        self.string(member.entry - KEY_TOKENS, page)
    }

    /// The first token of each member's value. What is no object has none.
    #[inline(always)]
    pub fn members(&self, object: Node) -> impl Iterator<Item = u32> {
        let has_members = self.is_object(object) && self.kind(object.entry + 1) == b'"';
        let mut separator = has_members.then_some(object.entry);
        std::iter::from_fn(move || {
            let value = separator? + 1 + KEY_TOKENS;
            separator = Some(self.last(value) + 1).filter(|&after| self.kind(after) == b',');
            Some(value)
        })
    }

    /// Most keys differ in their first byte, so their end is not looked for.
    #[inline(always)]
    pub fn has_key(&self, member: u32, wanted: &str, source: &[u8], page: &Page<'_>) -> bool {
        let quote = self.slot(member - KEY_TOKENS) as usize;
        let written = &source[quote + 1..];
        if written[0] != b'\\' && wanted.as_bytes().first().is_some_and(|&first| first != written[0]) {
            return false;
        }
        let is_plain = !wanted.bytes().any(|byte| matches!(byte, b'"' | b'\\'));
        is_plain && matches!(written.strip_prefix(wanted.as_bytes()), Some([b'"', ..]))
            || spells(quote, wanted, page)
    }

    /// Null for a container.
    #[inline(always)]
    pub fn value<'a>(&self, node: Node, page: &Page<'a>) -> Datum<'a> {
        if self.is_string(node) {
            Datum::Text(self.string(node.entry, page))
        } else {
            self.scalar(node, page)
        }
    }

    /// The value of what is no string.
    #[inline(always)]
    pub fn scalar<'a>(&self, node: Node, page: &Page<'a>) -> Datum<'a> {
        match self.kind(node.entry) {
            b'-' | b'0'..=b'9' => words::number(self.slot(node.entry) as usize, &page.source),
            b't' => Datum::Bool(true),
            b'f' => Datum::Bool(false),
            _ => Datum::Null,
        }
    }

    /// The content of a string. It is empty if there is an escape or `&` in it, or white space at an end.
    // As a call for each field, this costs up to a third of the speed, depending on the stack's layout.
    #[inline(always)]
    pub fn verbatim(&self, string: Node, page: &Page<'_>) -> Range<usize> {
        let (source, start) = (page.source.as_bytes(), self.slot(string.entry) as usize + 1);
        let stops = |near: near::Bytes| near.equal(b'"') | near.equal(b'\\') | near.equal(b'&');
        let found = near::places::<32>(source, start..source.len(), stops).next();
        let Some(end) = found.filter(|&end| source[end] == b'"') else { return 0..0 };
        let is_visible = |at: usize| source[at].is_ascii_graphic();
        if is_visible(start) && is_visible(end - 1) || is_trimmed(&page.source[start..end]) {
            start..end
        } else {
            0..0
        }
    }

    /// What `slot_of` makes of the key of the member whose value starts at `member`.
    #[inline(always)]
    pub fn slot_for(
        &self,
        member: u32,
        slot_of: &impl Fn(&[u8]) -> Option<usize>,
        source: &[u8],
        page: &Page<'_>,
    ) -> Option<usize> {
        let start = self.slot(member - KEY_TOKENS) as usize + 1;
        let end =
            near::places::<16>(source, start..source.len(), |near| near.equal(b'"') | near.equal(b'\\'))
                .next()?;
        if source[end] == b'"' {
            slot_of(&source[start..end])
        } else {
            self.slot_for_escaped(member, slot_of, page)
        }
    }

    #[cold]
    fn slot_for_escaped(
        &self,
        member: u32,
        slot_of: &dyn Fn(&[u8]) -> Option<usize>,
        page: &Page<'_>,
    ) -> Option<usize> {
        slot_of(self.string(member - KEY_TOKENS, page).as_bytes())
    }

    #[inline(always)]
    fn string<'a>(&self, token: u32, page: &Page<'a>) -> Text<'a> {
        match self.unescaped(token, page) {
            Range { end: 0, .. } => self.decoded(token, page),
            content => page.slice(content),
        }
    }

    /// The content of a string, or `0..0` if it has an escape. A range comes back in registers.
    fn unescaped(&self, token: u32, page: &Page<'_>) -> Range<usize> {
        let (source, start) = (page.source.as_bytes(), self.slot(token) as usize + 1);
        let found =
            near::places::<32>(source, start..source.len(), |near| near.equal(b'"') | near.equal(b'\\'))
                .next();
        found.filter(|&end| source[end] == b'"').map_or(0..0, |end| start..end)
    }

    fn decoded<'a>(&self, token: u32, page: &Page<'a>) -> Text<'a> {
        let (source, quote) = (&*page.source, self.slot(token) as usize);
        let string = with_lanes!(page.instructions, lanes => quoted(lanes, source.as_bytes(), quote));
        Text::Owned(string.decode(source).into_owned())
    }

    /// The bytes of a value.
    pub fn range_of(&self, node: Node, page: &Page<'_>) -> Range<usize> {
        // An opening bracket may have a link in place of its offset. Only spaces part it from the next token.
        let linked = (node.entry..).take_while(|&token| self.last(token) > token + 1).count();
        let known = self.slots[node.entry as usize + linked] as usize;
        let start = (0..linked).fold(known, |at, _| page.source[..at].rfind(['[', '{']).unwrap_or(0));
        if linked == 0 {
            return start..start + Json::new(page.source[start..].into(), page.instructions).written().1.end;
        }
        // Closing brackets have no offsets either, so the end is found from the last value inside.
        let last = self.last(node.entry);
        let closes = |token: u32| self.kind(token) | CURLY_BIT == b'}';
        let inner = (node.entry..last).rfind(|&token| !closes(token)).unwrap_or(last);
        let after_bracket =
            |at: usize, _| at + page.source[at..].find([']', '}']).map_or(0, |found| found + 1);
        start..(self.last(inner)..last).fold(self.range_of(Node::at(inner), page).end, after_bracket)
    }

    /// The offset of a member's key.
    pub fn key_offset(&self, node: Node) -> Option<usize> {
        self.is_member(node).then(|| self.slots[node.entry as usize - 2] as usize)
    }

    /// Puts all the items of an array in the order given. Nodes inside it are no longer valid.
    pub fn reorder(&mut self, array: Node, items: impl Iterator<Item = Node>) {
        let (mut kinds, mut slots) = (Vec::new(), Vec::new());
        for item in items {
            let tokens = item.entry as usize..self.last(item.entry) as usize + 1;
            kinds.extend_from_slice(&self.kinds[tokens.clone()]);
            slots.extend_from_slice(&self.slots[tokens.clone()]);
            if tokens.len() > 1 {
                // Links are distances, so only the one that leads out of the item changes.
                slots[kinds.len() - 1] = kinds.len() as u32;
            }
            kinds.push(b',');
            slots.push(0);
        }
        let (first, count) = (array.entry as usize + 1, kinds.len().saturating_sub(1));
        self.kinds[first..first + count].copy_from_slice(&kinds[..count]);
        self.slots[first..first + count].copy_from_slice(&slots[..count]);
    }
}

#[inline(never)]
fn is_trimmed(text: &str) -> bool {
    text.trim().len() == text.len()
}

/// Whether the string at `quote`, which may have escapes, stands for `wanted`.
#[inline(never)]
fn spells(quote: usize, wanted: &str, page: &Page<'_>) -> bool {
    let (source, written) = (&*page.source, &page.source.as_bytes()[quote + 1..]);
    let is_same = |&(&byte, wanted): &(&u8, u8)| byte == wanted && byte != b'\\' && byte != b'"';
    let same = written.iter().zip(wanted.bytes()).take_while(is_same).count();
    match written[same] {
        b'\\' => with_lanes!(page.instructions, lanes => quoted(lanes, source.as_bytes(), quote))
            .is(source, wanted),
        byte => byte == b'"' && same == wanted.len(),
    }
}
