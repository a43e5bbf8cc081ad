//! Takes what a number is read from.

use std::borrow::Cow;

use super::json_text;
use crate::budget;
use crate::html::decode::push_decoded;
use crate::html::tape::EntryKind;
use crate::json::{self, Json};
use crate::navigate::namesakes_inside;
use crate::value::filter;
use crate::{Context, Name, Node, Page, TagName, Text, dom, fault};

/// What stands on both sides of a superscript, so that `19<sup>99</sup>` is not read as 1999.
pub(crate) const SUPERSCRIPT_MARK: &str = "\u{1F}";

/// Whether the entry at `index` starts or ends a `sup` that can have content.
#[inline]
pub(super) fn is_superscript_tag(index: u32, page: &Page<'_>) -> bool {
    let entry = &page.tape[index];
    entry.name == Name::SUP
        && (entry.kind == EntryKind::Close || entry.kind == EntryKind::Open && entry.close != index)
}

/// A node's [text](dom::text), with superscripts marked for [`number`](filter::number).
#[inline]
pub fn numeral_text<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    let end = dom::content_end(node, page);
    if end <= node.entry + 1 { dom::text(node, page) } else { text_around_tags(node, end, page) }
}

fn text_around_tags<'a>(node: Node, end: u32, page: &Page<'a>) -> Text<'a> {
    if namesakes_inside([node], const { TagName::new("sup") }, page).next().is_none() {
        return dom::text(node, page);
    }
    let mut text = String::new();
    for index in node.entry..end {
        if index > node.entry && is_superscript_tag(index, page) {
            text.push_str(SUPERSCRIPT_MARK);
        }
        let entry = &page.tape[index];
        let piece = entry.end as usize..page.tape[index + 1].start as usize;
        if !budget::take_text(piece.len() + budget::NODE) {
            break;
        }
        push_decoded(&page.source, piece, entry.text, &mut text);
    }
    Cow::Owned(text)
}

/// The number in the first of `texts` that has one.
#[inline]
pub fn first_number<'t>(texts: impl IntoIterator<Item = Text<'t>>, decimal_mark: &str) -> Option<f64> {
    for text in texts {
        if let found @ Some(_) = filter::number(&text, decimal_mark) {
            return found;
        }
    }
    None
}

/// As [`first_number`], for the items of a JSON value. A JSON number is itself.
#[inline(always)]
pub fn json_number(value: &Json<'_>, decimal_mark: &str, context: &Context) -> Option<f64> {
    json::as_number(value).or_else(|| number_in_items(value, decimal_mark, context))
}

fn number_in_items(value: &Json<'_>, decimal_mark: &str, context: &Context) -> Option<f64> {
    json::items(value).find_map(|item| {
        json::as_number(&item)
            .or_else(|| filter::number(&json_text(&item, context).map_err(fault::fail).ok()?, decimal_mark))
    })
}
