//! Reads a page's base URLs, and resolves its links against them.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::visible_text;
use crate::value::filter::trim;
use crate::value::filter::url::{cleaned, is_plain, pay_for, resolve, resolve_link};
use crate::{Area, Context, Node, Origin, Page, Text, dom};

/// [`resolve_link`] for a link in the input. Its base is the first of the two that is not blank.
#[inline]
pub fn absolute_url<'a>(link: Text<'a>, xml_base: &str, base: &str, origin: &Origin) -> Text<'a> {
    resolved(link, if xml_base.is_empty() { base } else { xml_base }, origin.charset())
}

/// [`resolve_link`] with a base that may be blank, or come from the page.
pub(super) fn resolved<'a>(link: Text<'a>, base: &str, charset: &'static Encoding) -> Text<'a> {
    if (base.is_empty() || link.starts_with("https://") || link.starts_with("http://")) && is_plain(&link) {
        return link;
    }
    let base = cleaned(if pay_for(base) { base } else { "" }.into(), None);
    resolve_link(&link, Some(&*base).filter(|base| !base.is_empty()), charset).into()
}

/// `link` resolved against the base URL that holds where it was `found`. Unlike [`resolve_link`], this
/// encodes no path or fragment, and leaves the path of a link with a scheme as it is.
pub fn absolute<'a>(link: Text<'a>, found: Area, page: &mut Page<'_>) -> Text<'a> {
    let (offset, charset) = (found.start.offset, page.charset());
    page.find_base_tag(offset);
    resolve(trim(link), page.base_url_from(offset).as_deref(), charset)
}

/// An element's `href` or `src`, or else the node's [`visible_text`].
#[inline]
pub fn link_of<'a>(node: Node, page: &Page<'a>) -> Text<'a> {
    // Most tags that lack an `href` show that without being parsed.
    let href = dom::may_mention(node, "href", page).then(|| dom::attribute_value(node, "href", page));
    let link = href.flatten().or_else(|| dom::attribute_value(node, "src", page));
    link.unwrap_or_else(|| visible_text(node, page))
}

/// The base URL that holds at the end of an area, or nothing if it is not known.
pub fn base_at<'a>(area: Area, page: &mut Page<'_>) -> Text<'a> {
    page.find_base_tag(area.end.offset);
    Cow::Owned(page.base_url_from(area.end.offset).unwrap_or_default().into_owned())
}

/// The input's URL, or nothing if it is not known.
pub fn own_url<'a>(context: &Context) -> Text<'a> {
    Cow::Owned(context.base_url.clone().unwrap_or_default())
}

/// The base URL of a whole page, or nothing if it is not known.
pub fn base_url<'a>(page: &Page<'_>) -> Text<'a> {
    Cow::Owned(page.document_base_url().unwrap_or_default().to_owned())
}

/// The base URL that an `xml:base` on or around `node` sets, or nothing if there is none.
#[inline]
pub fn xml_base<'a>(node: Node, page: &Page<'_>) -> Text<'a> {
    page.xml_base_of(node).map(Cow::Owned).unwrap_or_default()
}
