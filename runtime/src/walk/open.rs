//! Reads a document whole.

use super::{as_str, items};
use crate::json::strict::Tokens;
use crate::stream::LentWatch;
use crate::tree::literal;
use crate::{Context, Datum, Error, Page, Reading, Text};

/// Reads JSON as RFC 8259 defines it. A fault anywhere is [`Error::InvalidJson`].
///
/// The list of tokens that validation makes is itself the tree.
pub fn open_json<'a>(text: Text<'a>, context: &Context) -> Result<Page<'a>, Error> {
    if let Some(lent) = crate::set::borrow(&text, crate::set::Form::Json, context) {
        return lent;
    }
    let mut page = Page::open(text, Reading { always_html: true, ..Reading::default() }, context)?;
    page.json = Some(Tokens::read(page.source.as_bytes(), page.tape[0].end as usize, page.instructions)?);
    Ok(page)
}

/// Reads HTML or XML as it is written: no sibling closes an element. An element closes at once if
/// its name is in the list `autoclose`, or has no end tag anywhere and is not `html`, `body` or `xml`.
pub fn open_markup<'a>(text: Text<'a>, autoclose: &Datum<'_>, context: &Context) -> Result<Page<'a>, Error> {
    if let Some(lent) = crate::set::borrow(&text, crate::set::Form::Literal(autoclose), context) {
        return lent;
    }
    let void: Vec<&str> = items(autoclose).iter().filter_map(as_str).collect();
    if let Some(watch) = LentWatch::of(&text, context) {
        return Page::of_window(text, Reading::default(), Some(&void), watch, context);
    }
    let mut page = Page::open(text, Reading::default(), context)?;
    page.tape = literal::build(&page.source, page.tape[0].end, page.is_xml, void, page.instructions);
    Ok(page)
}

/// Whether the first character after any BOM and white space is `{` or `[`.
pub fn looks_like_json(text: &str) -> bool {
    text.strip_prefix('\u{FEFF}').unwrap_or(text).trim_start().starts_with(['{', '['])
}
