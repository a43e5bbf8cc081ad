//! Reads a document whole.

use super::{as_str, items};
use crate::format::looks_like_json;
use crate::html::tree::{Unended, literal};
use crate::json::strict::Tokens;
use crate::page::window::LentTracker;
use crate::page::{Form, TreeCache};
use crate::{Context, Datum, Document, DocumentKind, Error, Format, Page, Reading};

/// Reads JSON as RFC 8259 defines it. A fault anywhere is [`Error::InvalidJson`].
///
/// The list of tokens that validation makes is itself the tree.
pub fn open_json<'a>(document: Document<'a>, context: &Context) -> Result<Page<'a>, Error> {
    if let Some(shared) =
        TreeCache::page_of(&document, Form::Json, context, &|alone| open_json(alone, context))
    {
        return shared;
    }
    let mut page = Page::open(document, Reading { always_html: true, ..Reading::default() }, context)?;
    page.json = Some(Tokens::read(page.source.as_bytes(), page.tape[0].end as usize, page.instructions)?);
    Ok(page)
}

/// Reads HTML or XML as it is written: no sibling closes an element. An element closes at once if
/// its name is in the list `autoclose`, or has no end tag anywhere and is not `html`, `body` or `xml`.
///
/// Input that is XML and is cut off is an error.
pub fn open_markup<'a>(
    document: Document<'a>,
    autoclose: &Datum<'_>,
    context: &Context,
) -> Result<Page<'a>, Error> {
    let open = |alone| open_markup(alone, autoclose, context);
    if let Some(shared) = TreeCache::page_of(&document, Form::Literal(autoclose), context, &open) {
        return shared;
    }
    let void: Vec<&str> = items(autoclose).iter().filter_map(as_str).collect();
    if let Some(tracker) = LentTracker::of(&document) {
        return Page::of_window(document, Reading::default(), Some(&void), tracker, context);
    }
    let is_rewritten = document.origin.kind != DocumentKind::Input;
    // The source rule tokenizes nothing yet, so its tape can be replaced.
    let mut page = Page::open(document, Reading::default(), context)?;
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
