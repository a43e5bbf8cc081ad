//! The kinds of document.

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

/// Whether the first character after any BOM and white space is `{` or `[`.
pub fn looks_like_json(text: &str) -> bool {
    text.strip_prefix('\u{FEFF}').unwrap_or(text).trim_start().starts_with(['{', '['])
}
