//! Reads the HTML that strings hold, as typed fields read a page.

use super::{lines, markdown, single_line, text_lines, visible_text};
use crate::json::{self, Json};
use crate::value::filter::is_blank;
use crate::{Context, Error, Node, Page, Reading, Text, TreeRule, dom, fault};

/// Text with no `>` and no `;` can hardly be markup.
pub(super) fn has_markup(text: &str) -> bool {
    text.contains(['<', '&']) && text.contains(['>', ';'])
}

/// What `read` takes from the document that `html` makes.
pub(super) fn read_html<'a>(
    html: Text<'a>,
    context: &Context,
    read: impl FnOnce(Node, &Page<'a>) -> Text<'a>,
) -> Result<Text<'a>, Error> {
    let reading = Reading { tree: TreeRule::Browser, always_html: true, ..Reading::default() };
    let page = Page::open(html.into(), reading, context)?;
    Ok(read(dom::document(&page), &page))
}

/// Past a limit there is no text, and the extraction fails.
fn or_fail(text: Result<Text<'_>, Error>) -> Text<'_> {
    text.map_err(fault::fail).unwrap_or_default()
}

/// Text that is read as HTML, as [`markdown`].
pub fn html_to_markdown<'a>(html: Text<'a>, base: &str, context: &Context) -> Text<'a> {
    or_fail(read_html(html, context, |document, page| markdown(document, base, page)))
}

/// A JSON value as a string. Only one in JSON-LD is [read as HTML](json_as_html).
#[inline]
pub fn json_line<'a>(value: &Json<'a>, context: &Context) -> Text<'a> {
    if json::may_hold_html(value) { json_as_html(value, context) } else { json::string(value) }
}

/// As [`json_line`], with a line for each block.
pub fn json_lines<'a>(value: &Json<'a>, context: &Context) -> Text<'a> {
    match json::string(value) {
        text if !json::may_hold_html(value) => text,
        html if has_markup(&html) => or_fail(read_html(html, context, lines)),
        text => text_lines(text),
    }
}

/// The [`visible_text`] of a JSON string. Any other value is as it is spelled.
pub fn json_as_html<'a>(value: &Json<'a>, context: &Context) -> Text<'a> {
    match json::string(value) {
        spelling if !json::is_string(value) => spelling,
        html if has_markup(&html) => or_fail(read_html(html, context, visible_text)),
        text => single_line(text),
    }
}

/// Whether a JSON value is a string whose [`json_line`] is blank.
#[inline]
pub fn is_blank_json(value: &Json<'_>, context: &Context) -> bool {
    json::is_string(value) && is_blank(&json_line(value, context))
}
