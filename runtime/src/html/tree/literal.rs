//! The source rule with no implied end tags: no sibling closes an element, and a name that has no
//! end tag anywhere has no content.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{SourceRule, Unended, nesting};
use crate::case::folded;
use crate::html::tape::{Entry, EntryKind, Tape};
use crate::html::tokenizer::name_range;
use crate::{Instructions, Name, Reading, TextKind};

/// These keep their content on a page that is cut off.
const WRAPPERS: [&str; 3] = ["html", "body", "xml"];

/// The complete tape of the document that starts at `start`, and what its end leaves open. `void` names close at once.
pub(crate) fn build(
    source: &str,
    start: u32,
    xml: bool,
    mut void: Vec<&str>,
    instructions: Instructions,
) -> (Tape, Option<Unended>) {
    loop {
        let (mut tape, unended) = nest(source, start, xml, &void, instructions);
        match empty_unended_elements(source, &mut tape) {
            // Each of the few such names can cause this once.
            Some(name) => void.push(name.spelling()),
            None => return (tape, unended),
        }
    }
}

fn nest(
    source: &str,
    start: u32,
    xml: bool,
    void: &[&str],
    instructions: Instructions,
) -> (Tape, Option<Unended>) {
    let nestings = nesting::without_omitted_ends(xml, void);
    let mut tape = Tape::new(start);
    let mut rule = SourceRule::new(instructions, Reading::default(), xml, &mut tape);
    while !tape.is_complete() {
        rule.extend_by(&nestings, void, source, &mut tape);
    }
    (tape, rule.unended)
}

/// What a stream has shown of each name so far. Names are kept by number, which unknown ones may share.
#[derive(Default)]
pub(crate) struct EndTags {
    has_come: Vec<bool>,
    /// How the first end tag with each number was spelled.
    spellings: HashMap<u16, String>,
    /// The names of the elements that were emptied for want of an end tag.
    emptied: HashSet<u16>,
}

/// The tape of a window of XML, in which the elements that are open at the end of `fresh` will get their end
/// tags. `None` if it shows that the input before `passed` was misread, or that later input could be.
pub(crate) fn build_window(
    source: &str,
    void: &[&str],
    passed: u32,
    fresh: Range<u32>,
    seen: &mut EndTags,
    instructions: Instructions,
) -> Option<(Tape, Option<Unended>)> {
    let (mut tape, unended) = nest(source, 0, true, void, instructions);
    if unended.is_some() && fresh.end == u32::MAX {
        return Some((tape, unended));
    }
    seen.has_come.resize(1 << u16::BITS, false);
    let spelling = |tag: &Entry| folded(&source[name_range(source.as_bytes(), tag.start as usize)]);
    let is_left_open = |close: &Entry| is_implied_close(close) & (close.start < fresh.end);
    let mut has_unended = false;
    for entry in &tape.entries {
        let number = entry.name.number();
        if is_end_tag(entry) & !seen.has_come[usize::from(number)] {
            if seen.emptied.contains(&number) {
                return None;
            }
            seen.has_come[usize::from(number)] = true;
            seen.spellings.insert(number, spelling(entry));
        }
        has_unended |= is_left_open(entry);
    }
    for index in (0..tape.len()).take_while(|_| has_unended) {
        let open = tape[index];
        if open.kind != EntryKind::Open || !is_left_open(&tape[open.close]) {
            continue;
        }
        let (name, number) = (spelling(&open), open.name.number());
        let had_content = open.end <= passed && tape[open.close].start >= fresh.start;
        match seen.spellings.get(&number) {
            _ if WRAPPERS.contains(&name.as_str()) => {}
            Some(ended) if *ended == name => {}
            None if !had_content => {
                seen.emptied.insert(number);
                empty(index, &mut tape);
            }
            _ => return None,
        }
    }
    Some((tape, unended))
}

fn empty(element: u32, tape: &mut Tape) {
    let close = std::mem::replace(&mut tape.entries[element as usize].close, element);
    let Entry { start, text, .. } = tape[close];
    tape.entries[close as usize] = Entry { text, ..Entry::seam(start, start) };
}

/// No end tag can match these elements, so emptying them afterwards leaves the others as they are.
/// Stops at one that has changed how its content was read, and gives its name: one that holds raw text,
/// or an HTML table, which makes end tags stray.
pub(crate) fn empty_unended_elements(source: &str, tape: &mut Tape) -> Option<Name> {
    // Plain stores, because a branch on each entry would be unpredictable.
    let mut seen = [[false; 4]; Name::KNOWN];
    for entry in &tape.entries {
        seen[entry.name.index()][usize::from(is_end_tag(entry)) + 2 * usize::from(is_implied_close(entry))] =
            true;
    }
    let has_end_tag = |name: Name| name.is_known() && seen[name.index()][1];
    let [[_, _, unknown_is_left_open, _], known @ ..] = &seen;
    if !unknown_is_left_open && known.iter().all(|&[_, ended, left_open, _]| ended || !left_open) {
        return None;
    }

    let spelling = |tag: &Entry| folded(&source[name_range(source.as_bytes(), tag.start as usize)]);
    let mut ended_unknown = None::<HashSet<String>>;
    for index in 0..tape.len() {
        let open = tape[index];
        if has_end_tag(open.name) || open.kind != EntryKind::Open || !is_implied_close(&tape[open.close]) {
            continue;
        }
        let keeps_content = if open.name.is_known() {
            WRAPPERS.contains(&open.name.spelling())
        } else {
            let end_tags = tape.entries.iter().filter(|entry| !entry.name.is_known() && is_end_tag(entry));
            let name = spelling(&open);
            WRAPPERS.contains(&name.as_str())
                || ended_unknown.get_or_insert_with(|| end_tags.map(spelling).collect()).contains(&name)
        };
        if keeps_content {
            continue;
        }
        if open.text != TextKind::Xml && (open.text != TextKind::Data || open.name == Name::TABLE) {
            return Some(open.name);
        }
        empty(index, tape);
    }
    None
}

#[inline(always)]
fn is_implied_close(entry: &Entry) -> bool {
    (entry.kind == EntryKind::Close) & (entry.start == entry.end)
}

#[inline(always)]
fn is_end_tag(entry: &Entry) -> bool {
    matches!(entry.kind, EntryKind::Close | EntryKind::StrayTag) & (entry.start != entry.end)
}
