//! The values of nodes and of JSON, as they stand.

use std::borrow::Cow;

use super::embedded::{has_markup, read_html};
use crate::dom::{self, Kind};
use crate::json::{self, Json};
use crate::value::filter::part_of;
use crate::{Context, Document, DocumentKind, Error, Node, Page, TagName, Text};

/// The [text](dom::text) of each node, joined.
#[inline]
pub fn all_text<'a>(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Text<'a> {
    let mut nodes = nodes.into_iter();
    let mut text = nodes.next().map(|first| dom::text(first, page)).unwrap_or_default();
    nodes.for_each(|node| dom::push_text(node, text.to_mut(), page));
    text
}

/// The text directly inside an element, joined.
pub fn own_text<'a>(element: Node, page: &Page<'a>) -> Text<'a> {
    all_text(dom::children(element, page).filter(|&child| dom::kind(child, page) == Kind::Text), page)
}

/// The [markup](dom::push_markup) of each node, joined.
pub fn all_markup<'a>(nodes: impl IntoIterator<Item = Node>, page: &Page<'a>) -> Text<'a> {
    let mut markup = String::new();
    nodes.into_iter().for_each(|node| dom::push_markup(node, &mut markup, page));
    Cow::Owned(markup)
}

/// The value of a node's attribute `name`, or of the node itself if it is that attribute.
#[inline]
pub fn attribute_or_itself<'a>(node: Node, name: &str, page: &Page<'a>) -> Option<Text<'a>> {
    if node.is_attribute() && dom::has_name(node, TagName::new(name), page) {
        return Some(dom::text(node, page));
    }
    dom::attribute_value(node, name, page)
}

/// As [`attribute_or_itself`], or else empty.
#[inline]
pub fn named_value<'a>(node: Node, name: &str, page: &Page<'a>) -> Text<'a> {
    attribute_or_itself(node, name, page).unwrap_or_default()
}

/// A node's name as markup has it.
pub fn name<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    match (dom::markup_name(node, page), dom::name(node, page).spelling()) {
        (name, known) if name == known => Cow::Borrowed(known),
        (name, _) => Cow::Owned(name.into_owned()),
    }
}

/// A node's [`name`] without its prefix.
pub fn local_name<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    part_of(name(node, page), |name| name.split_once(':').map_or(name, |(_, local)| local))
}

/// A JSON value as a string. Only a string in JSON-LD is [stripped](stripped_json_text).
#[inline(always)]
pub fn json_text<'a>(value: &Json<'a>, context: &Context) -> Result<Text<'a>, Error> {
    if json::may_hold_html(value) { stripped_json_text(value, context) } else { Ok(json::string(value)) }
}

/// A JSON value as a string. One that is a string loses its markup, as if it were a page's text,
/// unless it has no `>` and no `;` and so can hardly be markup.
#[inline]
pub fn stripped_json_text<'a>(value: &Json<'a>, context: &Context) -> Result<Text<'a>, Error> {
    let text = json::string(value);
    let is_plain = || {
        !text.starts_with(' ')
            && crate::value::filter::all_bytes(&text, |byte| (byte >= b' ') & (byte != b'<') & (byte != b'&'))
    };
    if json::is_string(value) && !is_plain() { without_markup(text, context) } else { Ok(text) }
}

fn without_markup<'a>(mut text: Text<'a>, context: &Context) -> Result<Text<'a>, Error> {
    if !has_markup(&text) {
        if !text.contains(['\r', '\0']) {
            return Ok(part_of(text, str::trim_ascii_start));
        }
        text = text.replace('&', "&amp;").replace('<', "&lt;").into();
    }
    read_html(text, context, dom::text)
}

/// As [`json::read`]. If the document is the extraction's input, and reading runs into its end with something
/// still open, the extraction fails.
#[inline]
pub fn open_json<'a>(Document { text, origin }: Document<'a>, context: &Context) -> Json<'a> {
    json::read_text(text, origin.kind != DocumentKind::Embedded, context)
}
