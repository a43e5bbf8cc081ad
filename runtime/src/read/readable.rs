//! A node's text as a reader sees it: blocks and line breaks separate words, and scripts say nothing.

use std::borrow::Cow;
use std::cell::Cell;

use super::blocks::is_block;
use super::collapse::Collapser;
use super::plain_range;
use super::walk::{PROGRAMS, Walk, end_of, html_name, starts_any};
use crate::budget;
use crate::dom::{self, Kind};
use crate::navigate::{self, Memo};
use crate::simd::with_lanes;
use crate::{Name, NameSet, Node, Page, Text, decode};

/// The text inside a node, less scripts and styles, trimmed, with each run of ASCII spaces made one.
/// Text in `pre` stays as it is, and so does that of a node which is itself a script, style or comment.
#[inline]
pub fn readable_text<'a>(node: Node, preformatted: &Memo, page: &Page<'a>) -> Text<'a> {
    let (first, kind) = (&page.tape[node.entry], dom::kind(node, page));
    if kind == Kind::Comment || starts_any(&PROGRAMS, node.entry, page) {
        return dom::text(node, page);
    }
    let last = end_of(node, page);
    if budget::have_run_out() {
        return Text::default();
    }
    let in_pre = is_preformatted(node, preformatted, page);
    if last == node.entry + 1
        && !in_pre
        && let Some(range) = plain_range::<false>(first.end as usize..page.tape[last].start as usize, page)
    {
        return budget::copied_text(page.slice(range));
    }
    budget::copied_text(join_pieces(node.entry, last, in_pre, page))
}

fn join_pieces<'a>(first: u32, last: u32, in_pre: bool, page: &Page<'a>) -> Text<'a> {
    let (mut joined, mut pre_end) = (String::new(), if in_pre { last } else { 0 });
    let mut walk = Walk::between(first, last, &PROGRAMS, page).with_shortcuts();
    let in_source = with_lanes!(page.instructions, lanes => {
        let mut text = Collapser::<false>::new(&page.source, &mut joined);
        for step in &mut walk {
            let opens_pre = step.name == Name::PRE && !step.closes;
            if opens_pre {
                pre_end = pre_end.max(page.tape[step.index].close);
            }
            if is_block(step.name) {
                text.push_space();
            }
            if step.index < pre_end {
                let written = decode(&page.source[step.text.range], step.text.kind);
                text.push_verbatim(written.strip_prefix('\n').filter(|_| opens_pre).unwrap_or(&written));
            } else {
                text.push(lanes, step.text);
            }
        }
        text.in_source()
    });
    in_source.map_or(Cow::Owned(joined), |range| page.slice(range))
}

/// The memo holds the entries at which the outermost `pre` elements start and end.
#[inline]
fn is_preformatted(node: Node, memo: &Memo, page: &Page<'_>) -> bool {
    let bounds = memo.dense.get_or_init(|| {
        let named = navigate::elements_named(dom::document(page), &const { NameSet::of(&[Name::PRE]) }, page);
        let all =
            named.filter_map(|(element, _)| (html_name(element.entry, page) == Name::PRE).then_some(element));
        let bounds = |pre: Node| [pre.entry, dom::content_end(pre, page)].map(Cell::new);
        navigate::outermost(all, page).flat_map(bounds).collect()
    });
    bounds.partition_point(|bound| bound.get() <= node.entry) % 2 == 1
}
