//! Reads a document whole.

use super::{as_str, items};
use crate::html::tree::browser::Stop;
use crate::html::tree::{Unended, literal};
use crate::json::strict::Tokens;
use crate::page::Provenance;
use crate::stream::LentWatch;
use crate::{Context, Datum, Error, Format, Page, Reading, Text};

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
///
/// `text` is the input, which the pattern may have rewritten. XML that is cut off is an error.
pub fn open_markup<'a>(text: Text<'a>, autoclose: &Datum<'_>, context: &Context) -> Result<Page<'a>, Error> {
    if let Some(lent) = crate::set::borrow(&text, crate::set::Form::Literal(autoclose), context) {
        return lent;
    }
    let void: Vec<&str> = items(autoclose).iter().filter_map(as_str).collect();
    if let Some(watch) = LentWatch::of(&text, context) {
        return Page::of_window(text, Reading::default(), Some(&void), watch, context);
    }
    let (provenance, is_rewritten) = (Provenance::of_input(&text, context), !context.is_input(&text));
    let mut page =
        Page::of_text(text, provenance, Reading::default(), context.instructions, &mut |_| Stop::NEVER)?;
    // An `</html>` that the pattern has put around XML must not close what the input leaves open.
    let is_enclosed = page.is_xml && is_rewritten && page.source.starts_with("<html>");
    let source = page.source.strip_suffix("</html>").filter(|_| is_enclosed).unwrap_or(&page.source);
    let (tape, unended) = literal::build(source, page.tape[0].end, page.is_xml, void, page.instructions);
    page.check_end(unended.filter(|unended| !(is_enclosed && matches!(unended, Unended::Element(0)))))?;
    page.tape = tape;
    Ok(page)
}

impl Page<'_> {
    /// Whether the input is JSON to a pattern that can read markup too.
    pub fn is_json_input(text: &str, context: &Context) -> bool {
        context.format.map_or_else(|| looks_like_json(text), |format| format == Format::Json)
    }
}

/// Whether the first character after any BOM and white space is `{` or `[`.
pub fn looks_like_json(text: &str) -> bool {
    text.strip_prefix('\u{FEFF}').unwrap_or(text).trim_start().starts_with(['{', '['])
}
