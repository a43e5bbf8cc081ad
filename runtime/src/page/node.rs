//! Nodes of a page.

/// A node of a page. Nodes compare in document order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    /// Its entry. An attribute has its element's, and text the entry before its first character.
    pub(crate) entry: u32,
    /// [`Node::ITSELF`], [`Node::TEXT`], or the offset of an attribute's name, which is neither.
    pub(crate) part: u32,
}

impl Node {
    pub(crate) const ITSELF: u32 = 0;
    pub(crate) const TEXT: u32 = u32::MAX;

    #[inline(always)]
    pub(crate) fn at(entry: u32) -> Node {
        Node { entry, part: Node::ITSELF }
    }

    #[inline(always)]
    pub(crate) fn text_after(entry: u32) -> Node {
        Node { entry, part: Node::TEXT }
    }

    #[inline(always)]
    pub(crate) fn is_attribute(self) -> bool {
        self.part != Node::ITSELF && self.part != Node::TEXT
    }
}
