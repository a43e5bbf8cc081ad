//! What a matcher tells the feed that runs it. Outside a stream these calls do nothing.

use crate::{Area, Node, Page};

pub enum Role {}

#[inline]
pub fn note(node: Node, _role: i64, _part: i64, _page: &Page<'_>) -> Node {
    node
}

#[inline]
pub fn is_due(_node: Node, _part: i64, _page: &Page<'_>) -> bool {
    true
}

#[inline]
pub fn note_area(_area: Area, _role: i64, _part: i64, _page: &Page<'_>) -> bool {
    true
}

#[inline]
pub fn resume(area: Area, _part: i64, _page: &Page<'_>) -> Area {
    area
}
