//! The kinds of document.

use crate::html::xml;
use crate::navigate::walk::looks_like_json;

/// What a document is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// HTML, which is also whatever is nothing else.
    Html,
    /// XML: no element is void or holds raw text, and a document that is cut off is an error.
    Xml,
    /// JSON.
    Json,
}

impl Format {
    /// The format of a decoded document that came with this `Content-Type`.
    ///
    /// ```
    /// # use scrapec_runtime::Format;
    /// assert_eq!(Format::of("<stock><link>a</link></stock>", None), Format::Xml);
    /// assert_eq!(Format::of("<stock><link>a</link></stock>", Some("text/html")), Format::Html);
    /// assert_eq!(Format::of(" [1, 2]", Some("text/html")), Format::Json);
    /// ```
    pub fn of(text: &str, content_type: Option<&str>) -> Format {
        if looks_like_json(text) {
            Format::Json
        } else if xml::is_xml(text.as_bytes(), Format::named_by(content_type)) {
            Format::Xml
        } else {
            Format::Html
        }
    }

    /// The kind of markup that a `Content-Type` names.
    #[inline]
    pub(crate) fn named_by(content_type: Option<&str>) -> Option<Format> {
        let essence = content_type?.as_bytes().split(|&byte| byte == b';').next()?.trim_ascii();
        let is = |name: &str| essence.eq_ignore_ascii_case(name.as_bytes());
        let has_xml_suffix =
            || essence.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b"+xml"));
        if is("text/html") {
            Some(Format::Html)
        } else {
            (is("text/xml") || is("application/xml") || has_xml_suffix()).then_some(Format::Xml)
        }
    }
}
