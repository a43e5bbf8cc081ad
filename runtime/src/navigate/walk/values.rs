//! What a node holds.

use std::ops::Range;

use super::candidates::member_named;
use super::relatives::Children;
use super::{has_key, items, root};
use crate::html::tape::EntryKind;
use crate::value::datum::{copied, finish, finish_text, is_plain, same, tidy};
use crate::value::filter::{trim, trimmed};
use crate::{Datum, Node, Page, Text, budget, dom};

/// A JSON scalar, null for a container, or an element's tidied text before its first child.
/// An integer that does not fit an `i64` is text.
#[inline(always)]
pub fn value<'a>(node: Node, page: &Page<'a>) -> Datum<'a> {
    match &page.json {
        Some(tokens) => tokens.value(node, page),
        None => Datum::Text(own_text(node, page)),
    }
}

/// The [finished](finish) [`value`]. Most text needs no change, which takes only one look to tell.
#[inline(always)]
pub fn finished_value<'a>(node: Node, page: &Page<'a>) -> Datum<'a> {
    let written = match &page.json {
        Some(tokens) if !tokens.is_string(node) => return tokens.scalar(node, page),
        Some(tokens) => tokens.verbatim(node, page),
        None => verbatim_text(node, page),
    };
    if written.is_empty() { changed_value(node, page) } else { Datum::Text(page.slice(written)) }
}

/// Null for no nodes, the [`finished_value`] of an only one, or else a list of those of all.
#[inline(always)]
pub fn finished_values<'a>(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Datum<'a> {
    let mut nodes = nodes.into_iter();
    let Some(first) = nodes.next() else { return Datum::Null };
    match nodes.next() {
        None => finished_value(first, page),
        Some(second) => finished_list(&mut [first, second].into_iter().chain(nodes), page),
    }
}

#[inline(never)]
fn finished_list<'a>(nodes: &mut dyn Iterator<Item = Node>, page: &Page<'a>) -> Datum<'a> {
    // The same long text may be among them many times over.
    let paid = nodes.take_while(|_| !budget::have_run_out()).map(|node| copied(finished_value(node, page)));
    Datum::List(paid.collect())
}

#[inline(never)]
fn changed_value<'a>(node: Node, page: &Page<'a>) -> Datum<'a> {
    finish(value(node, page))
}

/// Where an element's finished text stands in the source. Empty if it does not.
fn verbatim_text(node: Node, page: &Page<'_>) -> Range<usize> {
    let Some([open, next]) = page.tape.entries[node.entry as usize..].first_chunk() else { return 0..0 };
    if open.close == node.entry || !matches!(next.kind, EntryKind::Open | EntryKind::Close) {
        return 0..0;
    }
    let text = page.source[open.end as usize..next.start as usize].trim_ascii();
    let kept = if is_plain(text) { trimmed(text) } else { "" };
    let start = kept.as_ptr().addr().wrapping_sub(page.source.as_ptr().addr());
    start..start.wrapping_add(kept.len())
}

/// The tidied text between an element's end and the next start or end of one. Null in JSON.
pub fn tail<'a>(node: Node, page: &Page<'a>) -> Datum<'a> {
    if page.json.is_some() { Datum::Null } else { Datum::Text(tail_text(node, page)) }
}

/// An element's text, then the text and tail of its descendants down to `depth` levels (at least
/// one), joined by spaces. An element that `names` leaves out gives only its tail. In JSON, the [`value`].
pub fn inclusive_text<'a>(
    node: Node,
    depth: i64,
    names: &Datum<'_>,
    names_are_included: bool,
    page: &Page<'a>,
) -> Datum<'a> {
    if page.json.is_some() {
        return value(node, page);
    }
    let mut joined = own_text(node, page);
    let mut push = |part: Text<'a>| {
        if joined.is_empty() {
            joined = part;
        } else if !part.is_empty() {
            joined.to_mut().extend([" ", &part]);
        }
    };
    let (mut siblings, mut outer) = (Children::of(node, page), Vec::new());
    loop {
        if let Some(child) = siblings.next() {
            if items(names).iter().any(|name| has_key(child, name, page)) == names_are_included {
                push(own_text(child, page));
                if outer.len() as i64 + 1 < depth {
                    outer.push((child, std::mem::replace(&mut siblings, Children::of(child, page))));
                    continue;
                }
            }
            push(tail_text(child, page));
        } else if let Some((finished, its_siblings)) = outer.pop() {
            push(tail_text(finished, page));
            siblings = its_siblings;
        } else {
            return Datum::Text(joined);
        }
    }
}

/// An element's attribute, decoded and trimmed, or the [`value`] of an object's member.
#[inline(always)]
pub fn property<'a>(node: Node, name: &str, page: &Page<'a>) -> Option<Datum<'a>> {
    match &page.json {
        Some(tokens) => member_named(node, name, tokens, page).map(|member| tokens.value(member, page)),
        None => dom::attribute_value(node, name, page).map(|value| Datum::Text(trim(value))),
    }
}

/// The [finished](finish) [`property`], or null.
#[inline(always)]
pub fn finished_property<'a>(node: Node, name: &str, page: &Page<'a>) -> Datum<'a> {
    match &page.json {
        Some(tokens) => {
            member_named(node, name, tokens, page).map_or(Datum::Null, |member| finished_value(member, page))
        }
        None => match dom::attribute_value(node, name, page) {
            Some(value) => Datum::Text(finish_text(value)),
            None => Datum::Null,
        },
    }
}

/// Whether there is such a [`property`], which is the [`same`] as `wanted` and not null.
#[inline(always)]
pub fn has_property(node: Node, name: &str, wanted: &Datum<'_>, page: &Page<'_>) -> bool {
    match (&page.json, wanted) {
        (None, Datum::Text(wanted)) => {
            dom::attribute_value(node, name, page).is_some_and(|value| trimmed(&value) == wanted)
        }
        (None, _) | (_, Datum::Null) => false,
        (Some(tokens), &Datum::Int(wanted)) => member_named(node, name, tokens, page)
            .is_some_and(|member| same(&tokens.scalar(member, page), &Datum::Int(wanted))),
        _ => property(node, name, page).is_some_and(|value| same(&value, wanted)),
    }
}

fn own_text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    if dom::content_end(node, page) == node.entry { "".into() } else { text_after(node.entry, page) }
}

fn tail_text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    if node == root(page) { "".into() } else { text_after(dom::content_end(node, page), page) }
}

/// The text from an entry to the next start or end of an element.
fn text_after<'a>(entry: u32, page: &Page<'a>) -> Text<'a> {
    let entries = &page.tape.entries[entry as usize..];
    let passed =
        entries[1..].iter().take_while(|next| next.kind.joins_text() || next.kind == EntryKind::StrayTag);
    tidy(without_windows_controls(dom::text_between(&entries[..passed.count() + 2], page)))
}

/// Pages in windows-1252 that were read as Latin-1 have these in place of punctuation.
fn without_windows_controls(text: Text<'_>) -> Text<'_> {
    let bytes = text.as_bytes();
    if !memchr::memchr_iter(0xC2, bytes).any(|at| matches!(bytes[at + 1], 0x85 | 0x91 | 0x92 | 0x96)) {
        return text;
    }
    text.replace('\u{85}', "...").replace(['\u{91}', '\u{92}'], "'").replace('\u{96}', "").into()
}
