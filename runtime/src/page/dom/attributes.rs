//! An element's attributes, read from its tags when they are asked for.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::ops::Range;

use super::text::decoded;
use crate::budget;
use crate::case::same_name;
use crate::html::tables::LONG;
use crate::html::tape::{Entry, EntryKind};
use crate::html::tokenizer::{Attribute, Attributes};
use crate::simd::{BLOCK, Block, Lanes, near, with_lanes};
use crate::{Node, Page, Text, TextKind, decode};

/// Up to this many names are compared one by one to find repeats.
const FEW: usize = 16;
/// The one bit in which the two cases of an ASCII letter differ.
const CASE_BIT: u8 = 0x20;
/// A longer tag is searched only once for each name.
const HUGE_TAG_BYTES: usize = 4096;

/// An element's attributes in source order. Of a repeated name, only the first.
pub fn attributes(node: Node, page: &Page<'_>) -> impl Iterator<Item = Node> + Clone {
    let (mut few, mut count, mut many) = ([""; FEW], 0, None::<HashSet<String>>);
    let key =
        |name: &str| if page.is_xml { name.into() } else { decode(name, TextKind::Raw).to_ascii_lowercase() };
    let is_first = move |attribute: &Attribute| {
        let name = &page.source[attribute.name.clone()];
        if count == FEW || many.is_some() || name.contains(['\0', '\u{FFFD}']) {
            return many
                .get_or_insert_with(|| few[..count].iter().copied().map(key).collect())
                .insert(key(name));
        }
        let is_repeat =
            |seen: &&str| if page.is_xml { *seen == name } else { seen.eq_ignore_ascii_case(name) };
        let is_first = !few[..count].iter().any(is_repeat);
        few[count] = name;
        count += usize::from(is_first);
        is_first
    };
    let (own, amendments) = tags(node, page);
    let all =
        own.into_iter().chain(amendments).flat_map(|tag| Attributes::of_tag(page.source.as_bytes(), tag));
    budget::paid(all).filter(is_first).map(move |attribute| attribute_node(node, &attribute.name))
}

/// An element's first attribute called `name`, in any case.
pub fn attribute(node: Node, name: &str, page: &Page<'_>) -> Option<Node> {
    find::<false>(node, name, page).map(|attribute| attribute_node(node, &attribute.name))
}

/// Whether a node is an element with an attribute called `name`, in any case.
pub fn has_attribute(node: Node, name: &str, page: &Page<'_>) -> bool {
    find::<false>(node, name, page).is_some()
}

/// The decoded value of an element's first attribute called `name`, in any case.
#[inline]
pub fn attribute_value<'a>(node: Node, name: &str, page: &Page<'a>) -> Option<Text<'a>> {
    found_value(find_value(node, name, page), page)
}

/// Where the value of an attribute is written. It is small, so that it comes back in registers.
#[derive(Clone, Copy, Debug)]
pub struct FoundValue(NonZeroU32, u32);

impl FoundValue {
    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        self.0.get() as usize..self.1 as usize
    }

    #[inline(always)]
    fn of(attribute: &Attribute) -> Option<FoundValue> {
        Some(FoundValue(NonZeroU32::new(attribute.value.start as u32)?, attribute.value.end as u32))
    }
}

fn find_value(node: Node, name: &str, page: &Page<'_>) -> Option<FoundValue> {
    FoundValue::of(&find::<true>(node, name, page)?)
}

/// An element's `class`, unless its tag shows that `word` is not in it. Most tags have the class first.
#[inline(always)]
pub(crate) fn class_that_may_hold(node: Node, word: &str, page: &Page<'_>) -> Option<FoundValue> {
    let (source, entry) = (page.source.as_bytes(), &page.tape[node.entry]);
    let (after_name, tag_end) = (entry.start as usize + 1 + entry.name.spelling().len(), entry.end as usize);
    let (opening, start) = (b" class=\"", after_name + " class=\"".len());
    if node.part == Node::ITSELF
        && entry.kind == EntryKind::Open
        && entry.name.is_known()
        && source.get(after_name..start) == Some(opening)
        && let Some(end) =
            near::places::<32>(source, start..tag_end.min(start + LONG), |near| near.equal(b'"')).next()
    {
        return FoundValue::of(&Attribute { name: 0..0, value: start..end });
    }
    (may_mention(node, word, page) || !word.is_ascii()).then(|| find_value(node, "class", page))?
}

/// Finds the [`attribute_value`] for each of `names` in one pass over the tag. `found` starts with an
/// empty place for each name, and [`found_value`] decodes what is put there.
#[inline]
pub fn attributes_by_name(node: Node, names: &[&str], found: &mut [Option<FoundValue>], page: &Page<'_>) {
    let (source, Entry { start, end, .. }) = (page.source.as_bytes(), page.tape[node.entry]);
    let (own, mut amendments) = tags(node, page);
    let is_usual = start.abs_diff(end) as usize <= HUGE_TAG_BYTES && amendments.next().is_none();
    let Some(tag) = own.filter(|_| is_usual) else {
        return names.iter().zip(found).for_each(|(name, place)| *place = find_value(node, name, page));
    };
    let (mut attributes, mut missing) = (Attributes::of_tag(source, tag), names.len());
    while missing > 0
        && let Some(attribute) = attributes.next()
    {
        for (name, place) in names.iter().zip(&mut *found) {
            if same_name(&source[attribute.name.clone()], name.as_bytes()) && place.is_none() {
                (*place, missing) = (FoundValue::of(&attribute), missing - 1);
            }
        }
    }
    pay_for_tag(attributes.offset() - tag);
}

/// The decoded value that [`attributes_by_name`] has found, if it has.
#[inline]
pub fn found_value<'a>(found: Option<FoundValue>, page: &Page<'a>) -> Option<Text<'a>> {
    found.map(|value| decoded(value.range(), page.attribute_kind(), page))
}

/// False only if none of a node's attributes can hold `word` in any ASCII case. It has two or more
/// printable ASCII characters. This looks for the word's two ends, and parses nothing.
#[inline]
pub fn may_mention(node: Node, word: &str, page: &Page<'_>) -> bool {
    let entry = &page.tape[node.entry];
    let is_amended =
        page.tape.entries.get(node.entry as usize + 1).is_some_and(|next| next.kind == EntryKind::Amendment);
    is_amended || may_hold(entry.start as usize..entry.end as usize, word.as_bytes(), page)
}

fn may_hold(tag: Range<usize>, word: &[u8], page: &Page<'_>) -> bool {
    let (&[first, .., last], source) = (word, page.source.as_bytes()) else { return true };
    if tag.len() > HUGE_TAG_BYTES {
        return true;
    }
    with_lanes!(page.instructions, lanes => {
        let mut at = tag.start;
        loop {
            let block = lanes.load(source, at);
            let ends = block.differences(first).union(lanes.load(source, at + word.len() - 1).differences(last));
            let found = block.equal(b'&') | ends.with_bits(CASE_BIT).equal(CASE_BIT);
            if found != 0 || at + BLOCK >= tag.end {
                break found != 0 && at + (found.trailing_zeros() as usize) < tag.end;
            }
            at += BLOCK;
        }
    })
}

/// Where an attribute node is written.
#[inline]
pub(crate) fn written_attribute(node: Node, page: &Page<'_>) -> Attribute {
    let found = Attributes::new(page.source.as_bytes(), node.part as usize).next();
    found.unwrap_or(Attribute { name: 0..0, value: 0..0 })
}

#[inline]
fn attribute_node(element: Node, name: &Range<usize>) -> Node {
    Node { entry: element.entry, part: name.start as u32 }
}

/// The value is left empty unless `WITH_VALUE`.
#[inline(always)]
fn find<const WITH_VALUE: bool>(node: Node, name: &str, page: &Page<'_>) -> Option<Attribute> {
    let Entry { start, end, .. } = page.tape[node.entry];
    if start.abs_diff(end) as usize > HUGE_TAG_BYTES {
        return find_in_huge_tag(node, name, page);
    }
    read::<WITH_VALUE>(node, name, page)
}

/// Each of the element's many children or copies may ask again, so the answer is kept.
#[cold]
fn find_in_huge_tag(node: Node, name: &str, page: &Page<'_>) -> Option<Attribute> {
    let tag = tags(node, page).0.filter(|_| !budget::have_run_out())?;
    let mut known = page.tape.tables.attributes.borrow_mut();
    known.entry((tag, name.to_owned())).or_insert_with(|| read::<true>(node, name, page)).clone()
}

#[inline(always)]
fn read<const WITH_VALUE: bool>(node: Node, name: &str, page: &Page<'_>) -> Option<Attribute> {
    let source = page.source.as_bytes();
    let (own, mut amendments) = tags(node, page);
    let mut tag = own.or_else(|| amendments.next())?;
    loop {
        let mut attributes = Attributes::of_tag(source, tag);
        let found = attributes.named::<WITH_VALUE>(name);
        pay_for_tag(attributes.offset() - tag);
        if found.is_some() {
            return found;
        }
        tag = amendments.next().filter(|_| budget::take(budget::NODE))?;
    }
}

#[inline(always)]
fn pay_for_tag(bytes_read: usize) {
    // The step for its node covers a short tag.
    if bytes_read > LONG {
        budget::take_search(bytes_read);
    }
}

/// Where the tags that give an element its attributes are written: its own, and any later ones.
#[inline(always)]
fn tags(node: Node, page: &Page<'_>) -> (Option<usize>, impl Iterator<Item = usize> + Clone) {
    let entry = &page.tape[node.entry];
    let is_element = node.part == Node::ITSELF && entry.kind == EntryKind::Open;
    let later = if is_element { &page.tape.entries[node.entry as usize + 1..] } else { &[] };
    let amendments = later.iter().take_while(|entry| entry.kind == EntryKind::Amendment);
    let own = (is_element && entry.start != entry.end).then_some(entry.start as usize);
    (own, amendments.map(|amendment| amendment.close as usize))
}
