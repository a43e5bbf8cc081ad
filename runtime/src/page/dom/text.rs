//! The text of nodes.

use std::borrow::Cow;
use std::ops::Range;

use super::{Kind, content_end, kind, last_entry, written, written_attribute};
use crate::budget;
use crate::html::decode::{decode_if_changed, push_decoded};
use crate::html::tables::{self, LONG, Question, Table};
use crate::html::tape::{Entry, EntryKind};
use crate::html::tokenizer::comment_text;
use crate::page::Piece;
use crate::simd::{Block, Lanes, first_where, with_lanes};
use crate::{Node, Page, Text, TextKind};

/// All text inside an element or the document, decoded and untrimmed, with that of scripts and without
/// comments. An attribute gives its value, and a comment or instruction its content.
#[inline(always)]
pub fn text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    match only_piece(node, page) {
        Some(piece) => unpaid(piece.range, piece.kind, page),
        None => any_text(node, page),
    }
}

/// The text of an element that has no markup inside, if the step for its node covers it.
#[inline(always)]
fn only_piece(node: Node, page: &Page<'_>) -> Option<Piece> {
    let [open, next] = page.tape.entries.get(node.entry as usize..)?.first_chunk()?;
    let range = open.end as usize..next.start as usize;
    let is_leaf = node.part == Node::ITSELF && open.kind == EntryKind::Open && open.close == node.entry + 1;
    (is_leaf && range.len() <= LONG).then_some(Piece { range, kind: open.text })
}

#[inline(never)]
fn any_text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    match content(node, page) {
        Content::Piece(_) if budget::have_run_out() => Cow::Borrowed(""),
        Content::Piece(piece) => decoded(piece.range, piece.kind, page),
        Content::Between(entries) if entries.len() > LONG => long_text(node, entries, page),
        Content::Between(entries) => text_between(entries, page),
    }
}

#[inline(never)]
fn long_text<'a>(node: Node, entries: &[Entry], page: &Page<'a>) -> Text<'a> {
    match next_text(entries, page) {
        Some(next) => joined(sparse_pieces(node, entries, next, page), usize::MAX, page),
        None => text_between(entries, page),
    }
}

/// A node's [`text`], or a start of it that has at least so many `bytes`.
#[inline]
pub fn text_start<'a>(node: Node, bytes: i64, page: &Page<'a>) -> Text<'a> {
    match content(node, page) {
        Content::Between(entries) if entries.len() > 2 => {
            match (entries.len() > LONG).then(|| next_text(entries, page)).flatten() {
                Some(next) => joined(sparse_pieces(node, entries, next, page), bytes as usize, page),
                None if budget::take_search(entries.len()) => joined(pieces(entries), bytes as usize, page),
                None => Cow::Borrowed(""),
            }
        }
        _ => text(node, page),
    }
}

/// For each entry, the first from it on that text follows, if long reads have come to need that.
fn next_text(entries: &[Entry], page: &Page<'_>) -> Option<Table> {
    let has_text = |index: u32| page.tape[index].end < page.tape[index + 1].start;
    tables::table(Question::NextText, entries.len(), &page.tape, &|| tables::next_where(&page.tape, has_text))
}

/// The [`pieces`] of `entries`, which start with that of `node`, without a look at the entries between them.
fn sparse_pieces(node: Node, entries: &[Entry], next: Table, page: &Page<'_>) -> impl Iterator<Item = Piece> {
    let (mut from, last) = (node.entry as usize, node.entry as usize + entries.len() - 1);
    std::iter::from_fn(move || {
        let index = Some(next[from] as usize).filter(|&index| index < last)?;
        from = index + 1;
        pieces(&page.tape.entries[index..=from]).next()
    })
}

/// The first of `pieces`, decoded and joined, until there are `enough` bytes.
fn joined<'a>(pieces: impl Iterator<Item = Piece>, enough: usize, page: &Page<'a>) -> Text<'a> {
    let mut pieces = pieces.take_while(|piece| budget::take_text(piece.range.len() + budget::NODE));
    let mut text = pieces.next().map(|first| unpaid(first.range, first.kind, page)).unwrap_or_default();
    while text.len() < enough
        && let Some(piece) = pieces.next()
    {
        push_decoded(&page.source, piece.range, piece.kind, text.to_mut());
    }
    text
}

/// The decoded text between each two of `entries`, joined.
#[inline]
pub(crate) fn text_between<'a>(entries: &[Entry], page: &Page<'a>) -> Text<'a> {
    if !budget::take_search(entries.len()) {
        return Cow::Borrowed("");
    }
    let (mut length, mut longest) = (0, 0);
    for pair in entries.windows(2) {
        let piece = pair[1].start - pair[0].end;
        (length, longest) = (length + piece as usize, longest.max(piece as usize));
    }
    budget::take_text(length);
    if length > longest {
        let mut text = String::with_capacity(length);
        push_pieces(entries, &mut text, page);
        return Cow::Owned(text);
    }
    pieces(entries).next().map_or(Cow::Borrowed(""), |piece| unpaid(piece.range, piece.kind, page))
}

/// Appends a node's [`text`].
#[inline]
pub fn push_text(node: Node, text: &mut String, page: &Page<'_>) {
    let known = text.len();
    match content(node, page) {
        Content::Between(entries) if entries.len() > LONG => {
            return text.push_str(&long_text(node, entries, page));
        }
        Content::Between(entries) if budget::take_search(entries.len()) => push_pieces(entries, text, page),
        Content::Piece(piece) if !budget::have_run_out() => {
            push_decoded(&page.source, piece.range, piece.kind, text)
        }
        _ => {}
    }
    budget::take_text(text.len() - known);
}

enum Content<'p> {
    Piece(Piece),
    /// The text between each two of these entries.
    Between(&'p [Entry]),
}

#[inline(always)]
fn content<'p>(node: Node, page: &'p Page<'_>) -> Content<'p> {
    let between = |last: u32| Content::Between(&page.tape.entries[node.entry as usize..=last as usize]);
    let raw = |part: &str| {
        // An empty part need not lie in the source.
        let start = if part.is_empty() { 0 } else { part.as_ptr().addr() - page.source.as_ptr().addr() };
        Content::Piece(Piece { range: start..start + part.len(), kind: TextKind::Raw })
    };
    match kind(node, page) {
        Kind::Element | Kind::Document | Kind::Doctype => between(content_end(node, page)),
        Kind::Text => between(last_entry(node, page) + 1),
        Kind::Attribute => {
            Content::Piece(Piece { range: written_attribute(node, page).value, kind: page.attribute_kind() })
        }
        Kind::Comment => raw(comment_text(written(node, page))),
        Kind::Instruction => raw(instruction(node, page).1),
    }
}

/// A processing instruction's target and content.
pub(super) fn instruction<'p>(node: Node, page: &'p Page<'_>) -> (&'p str, &'p str) {
    let inside = &written(node, page)["<?".len()..];
    let inside = inside.strip_suffix("?>").or(inside.strip_suffix('>')).unwrap_or(inside);
    let (target, content) = inside.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((inside, ""));
    (target, content.trim_ascii_start())
}

/// The pieces of text between each two entries, less the empty ones.
#[inline(always)]
pub(super) fn pieces(entries: &[Entry]) -> impl Iterator<Item = Piece> {
    let pairs = entries.windows(2).filter(|pair| pair[0].end < pair[1].start);
    pairs.map(|pair| Piece { range: pair[0].end as usize..pair[1].start as usize, kind: pair[0].text })
}

fn push_pieces(entries: &[Entry], text: &mut String, page: &Page<'_>) {
    let source = &*page.source;
    with_lanes!(page.instructions, lanes => {
        for Piece { range, kind } in pieces(entries) {
            match first_where!(lanes, source.as_bytes(), range.clone(), may_need_decoding) {
                None => text.push_str(&source[range]),
                Some(_) => push_decoded(source, range, kind, text),
            }
        }
    });
}

/// A part of the source, decoded. It is borrowed if nothing changes.
#[inline(always)]
pub(super) fn decoded<'a>(range: Range<usize>, kind: TextKind, page: &Page<'a>) -> Text<'a> {
    // The step for its node covers a short one.
    if range.len() > LONG {
        budget::take_text(range.len());
    }
    unpaid(range, kind, page)
}

#[inline(always)]
fn unpaid<'a>(range: Range<usize>, kind: TextKind, page: &Page<'a>) -> Text<'a> {
    if !is_verbatim(range.clone(), page)
        && let Some(text) = decode_if_changed(&page.source, range.clone(), kind)
    {
        return Cow::Owned(text);
    }
    page.slice(range)
}

fn is_verbatim(range: Range<usize>, page: &Page<'_>) -> bool {
    with_lanes!(page.instructions, lanes => first_where!(lanes, page.source.as_bytes(), range, may_need_decoding).is_none())
}

#[inline(always)]
fn may_need_decoding(block: impl Block) -> u64 {
    block.equal(b'&') | block.equal(b'\r') | block.equal(0)
}
