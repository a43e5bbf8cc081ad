//! A node's text as a reader sees it: blocks and line breaks separate words, and scripts say nothing.

use std::borrow::Cow;
use std::cell::Cell;

use super::blocks::is_block;
use super::collapse::Collapser;
use super::plain_range;
use crate::budget;
use crate::dom::{self, Kind};
use crate::html::tables::{self, LONG, Question, Table};
use crate::html::tape::{Entry, EntryKind};
use crate::navigate::{self, Memo};
use crate::page::Piece;
use crate::simd::with_lanes;
use crate::{Name, NameSet, Node, Page, Text, decode};

/// The text inside a node, less scripts and styles, trimmed, with each run of ASCII spaces made one.
/// Text in `pre` stays as it is, and so does that of a node which is itself a script, style or comment.
#[inline]
pub fn readable_text<'a>(node: Node, preformatted: &Memo, page: &Page<'a>) -> Text<'a> {
    let (first, kind) = (&page.tape[node.entry], dom::kind(node, page));
    if kind == Kind::Comment || is_program(node.entry, page) {
        return dom::text(node, page);
    }
    let last = dom::last_entry(node, page) + u32::from(kind == Kind::Text);
    if budget::have_run_out() {
        return Text::default();
    }
    let in_pre = is_preformatted(node, preformatted, page);
    if last == node.entry + 1
        && !in_pre
        && let Some(range) = plain_range(first.end as usize..page.tape[last].start as usize, page)
    {
        return budget::copied_text(page.slice(range));
    }
    budget::copied_text(join_pieces(node.entry, last, in_pre, page))
}

fn join_pieces<'a>(mut index: u32, last: u32, in_pre: bool, page: &Page<'a>) -> Text<'a> {
    let (mut joined, mut pre_end) = (String::new(), if in_pre { last } else { 0 });
    let entries = (last - index) as usize;
    let next = (entries > LONG)
        .then(|| tables::table(Question::NextReadable, entries, &page.tape, &|| next_readable(page)))
        .flatten();
    let in_source = with_lanes!(page.instructions, lanes => {
        let mut text = Collapser::new(&page.source, &mut joined);
        while index < last {
            if is_program(index, page) {
                index = page.tape[index].close;
            }
            let entry = &page.tape[index];
            let opens_pre = entry.kind == EntryKind::Open && entry.name == Name::PRE && entry.close > index && is_as_in_html(index, page);
            if opens_pre {
                pre_end = pre_end.max(entry.close);
            }
            if matches!(entry.kind, EntryKind::Open | EntryKind::Close) && is_block(entry.name) && is_as_in_html(index, page) {
                text.push_space();
            }
            let range = entry.end as usize..page.tape[index + 1].start as usize;
            if index < pre_end {
                let written = decode(&page.source[range], entry.text);
                text.push_verbatim(written.strip_prefix('\n').filter(|_| opens_pre).unwrap_or(&written));
            } else {
                text.push(lanes, Piece { range, kind: entry.text });
            }
            budget::take_search(page.tape[index + 1].start.saturating_sub(entry.end) as usize);
            index = next.as_ref().map_or(index + 1, |next| next[index as usize + 1]);
        }
        text.in_source()
    });
    in_source.map_or(Cow::Owned(joined), |range| page.slice(range))
}

/// For each entry, the first from it on that can add to the text. Of tags in a row that separate words, one is enough.
fn next_readable(page: &Page<'_>) -> Table {
    let mut is_separated = false;
    let adds = |(index, pair): (u32, &[Entry])| {
        let is_tag = matches!(pair[0].kind, EntryKind::Open | EntryKind::Close);
        let separates = is_tag && is_block(pair[0].name) && is_as_in_html(index, page);
        let has_text =
            pair[0].end < pair[1].start || matches!(pair[0].name, Name::PRE | Name::SCRIPT | Name::STYLE);
        let adds = has_text || (separates && !is_separated);
        is_separated = !has_text && (separates || is_separated);
        adds
    };
    let adds = Vec::from_iter((0..).zip(page.tape.entries.windows(2)).map(adds));
    tables::next_where(&page.tape, |index| adds[index as usize])
}

/// Whether the entry at `index` starts a script or style that has content.
#[inline(always)]
fn is_program(index: u32, page: &Page<'_>) -> bool {
    let entry = &page.tape[index];
    matches!(entry.name, Name::SCRIPT | Name::STYLE)
        && entry.kind == EntryKind::Open
        && entry.close > index
        && is_as_in_html(index, page)
}

/// In XML, `<P>` is not `<p>`.
#[inline(always)]
fn is_as_in_html(tag: u32, page: &Page<'_>) -> bool {
    let entry = &page.tape[tag];
    let name = || page.source[entry.start as usize..entry.end as usize].trim_start_matches(['<', '/']);
    !page.is_xml || entry.start == entry.end || name().starts_with(entry.name.spelling())
}

/// The memo holds the entries at which the outermost `pre` elements start and end.
#[inline]
fn is_preformatted(node: Node, memo: &Memo, page: &Page<'_>) -> bool {
    let bounds = memo.0.get_or_init(|| {
        let named = navigate::elements_named(dom::document(page), &const { NameSet::of(&[Name::PRE]) }, page);
        let all = named.filter_map(|(element, name)| {
            (name == Name::PRE && is_as_in_html(element.entry, page)).then_some(element)
        });
        let bounds = |pre: Node| [pre.entry, dom::content_end(pre, page)].map(Cell::new);
        navigate::outermost(all, page).flat_map(bounds).collect()
    });
    bounds.partition_point(|bound| bound.get() <= node.entry) % 2 == 1
}
