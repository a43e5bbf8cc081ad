//! Tells XML from HTML.

use crate::tokenizer::markup::{self, Markup};
use crate::tokenizer::{Syntax, TokenKind};

const XML_ROOTS: [&str; 5] = ["rss", "feed", "rdf:RDF", "urlset", "sitemapindex"];

/// Whether a document, less its BOM, is read as XML: it starts with `<?xml` and its first element
/// is not `html`, or its first element is that of a feed or sitemap.
pub fn is_xml(input: &[u8]) -> bool {
    let declared = is_declared(input);
    let first = first_element(input, Syntax { xml: declared, ..Syntax::default() }).unwrap_or_default();
    if declared {
        !first.eq_ignore_ascii_case(b"html")
    } else {
        XML_ROOTS.iter().any(|root| first.eq_ignore_ascii_case(root.as_bytes()))
    }
}

/// Whether the start of a document is enough for [`is_xml`].
pub(crate) fn has_element(start: &[u8]) -> bool {
    first_element(start, Syntax { xml: is_declared(start), ..Syntax::default() }).is_some()
}

fn is_declared(input: &[u8]) -> bool {
    input.trim_ascii_start().starts_with(b"<?xml")
}

fn first_element(input: &[u8], syntax: Syntax) -> Option<&[u8]> {
    let mut at = 0;
    loop {
        at += memchr::memchr(b'<', &input[at..])?;
        at = match markup::read(input, at, None, syntax) {
            Markup::Token(token) if token.kind == TokenKind::StartTag => {
                return Some(&input[token.name_range(input)]);
            }
            Markup::Token(token) => token.end,
            Markup::Text { .. } => at + 1,
        };
    }
}
