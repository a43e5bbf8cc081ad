//! Tells XML from HTML. `named` is always the format that the document's `Content-Type` names.

use memchr::{memchr, memchr_iter};

use crate::format::looks_like_json;
use crate::html::tokenizer::markup::{self, Markup};
use crate::html::tokenizer::{State, Syntax, TokenKind, ends_name};
use crate::{Format, Instructions, Name};

const BOM: &[u8] = "\u{FEFF}".as_bytes();
const DECLARATION: &[u8] = b"<?xml";
/// What comes before a declaration, such as a server's warning, is dropped if it is shorter than this.
const JUNK_BYTES: usize = 2048;
const XML_ROOTS: [&str; 5] = ["rss", "feed", "rdf:RDF", "urlset", "sitemapindex"];

/// HTML's elements, the obsolete ones, and the two that bring in SVG and MathML, sorted.
#[rustfmt::skip]
const HTML_ELEMENTS: [&str; 145] = [
    "a", "abbr", "acronym", "address", "applet", "area", "article", "aside", "audio", "b", "base", "basefont",
    "bdi", "bdo", "bgsound", "big", "blink", "blockquote", "body", "br", "button", "canvas", "caption", "center",
    "cite", "code", "col", "colgroup", "data", "datalist", "dd", "del", "details", "dfn", "dialog", "dir", "div",
    "dl", "dt", "em", "embed", "fieldset", "figcaption", "figure", "font", "footer", "form", "frame", "frameset",
    "h1", "h2", "h3", "h4", "h5", "h6", "head", "header", "hgroup", "hr", "html", "i", "iframe", "image", "img",
    "input", "ins", "isindex", "kbd", "keygen", "label", "legend", "li", "link", "listing", "main", "map", "mark",
    "marquee", "math", "menu", "menuitem", "meta", "meter", "multicol", "nav", "nextid", "nobr", "noembed",
    "noframes", "noscript", "object", "ol", "optgroup", "option", "output", "p", "param", "picture", "plaintext",
    "pre", "progress", "q", "rb", "rp", "rt", "rtc", "ruby", "s", "samp", "script", "search", "section", "select",
    "selectedcontent", "slot", "small", "source", "spacer", "span", "strike", "strong", "style", "sub", "summary",
    "sup", "svg", "table", "tbody", "td", "template", "textarea", "tfoot", "th", "thead", "time", "title", "tr",
    "track", "tt", "u", "ul", "var", "video", "wbr", "xmp",
];

/// What the start of a document shows.
pub(crate) struct Detected {
    pub is_xml: bool,
    /// Where the XML starts, if junk comes first. Otherwise 0.
    pub start: usize,
    /// More input would not change this.
    pub is_final: bool,
}

pub(crate) fn is_xml(input: &[u8], named: Option<Format>) -> bool {
    named == Some(Format::Xml) || look(input, named, true).is_xml
}

/// Where the markup of a document starts that is read as XML.
pub(crate) fn start(input: &[u8]) -> usize {
    look(input, None, true).start
}

/// What a document that starts so is taken for, unless it is too early to say.
pub(crate) fn so_far(input: &[u8], named: Option<Format>) -> Option<Detected> {
    // A fragment of HTML could be junk too, but only one that starts like a server's warning is waited for.
    let is_like_a_page = || {
        let first = first_element(input);
        let starts_warning = |name: &[u8]| matches!(Name::of(name), Name::BR | Name::B | Name::FONT);
        !first.follows_text && first.name.is_some_and(|name| !starts_warning(name))
    };
    Some(look(input, named, false))
        .filter(|detected| detected.is_final || (detected.start == 0 && is_like_a_page()))
}

fn look(input: &[u8], named: Option<Format>, is_whole: bool) -> Detected {
    let is_named_xml = named == Some(Format::Xml);
    let plain =
        |is_xml: bool, is_final: bool| Detected { is_xml: is_xml || is_named_xml, start: 0, is_final };
    let content = input.strip_prefix(BOM).unwrap_or(input).trim_ascii_start();
    if content.starts_with(b"{") {
        return plain(false, true);
    }
    if content.starts_with(DECLARATION) {
        let first = first_element(content).name;
        return plain(!first.is_some_and(|name| name.eq_ignore_ascii_case(b"html")), first.is_some());
    }
    // The markup in JSON is only quoted, but a warning may start with a bracket too.
    let first = match content {
        [b'[', ..] => First { name: Some(b""), follows_text: true, follows_html_doctype: false },
        _ => first_element(content),
    };
    if let Some(name) = first.name {
        if name.eq_ignore_ascii_case(b"html") && !first.follows_text {
            return plain(false, true);
        }
        let may_be_any = named != Some(Format::Html) && !first.follows_text && !first.follows_html_doctype;
        let is_root = XML_ROOTS.iter().any(|root| name.eq_ignore_ascii_case(root.as_bytes()));
        if is_root || (may_be_any && !is_html_element(name)) {
            let before = &input[..name.as_ptr().addr() - input.as_ptr().addr()];
            return Detected {
                is_xml: true,
                start: junk_in(before, true).declaration().unwrap_or(0),
                is_final: true,
            };
        }
    }
    match junk_in(input, is_whole) {
        Junk::EndsAt(start) => {
            let name = first_element(&input[start..]).name;
            let is = |html: &[u8]| name.is_some_and(|name| name.eq_ignore_ascii_case(html));
            let is_xml = !is(b"html") && !is(b"svg");
            Detected { start: if is_xml { start } else { 0 }, ..plain(is_xml, name.is_some()) }
        }
        junk => plain(false, first.name.is_some() && junk == Junk::None),
    }
}

fn is_html_element(name: &[u8]) -> bool {
    let lower_case = || name.iter().map(u8::to_ascii_lowercase);
    let is_custom = name.contains(&b'-') && !name.contains(&b':');
    is_custom || HTML_ELEMENTS.binary_search_by(|known| known.bytes().cmp(lower_case())).is_ok()
}

/// A document's first element, and what comes before it.
#[derive(Default)]
struct First<'a> {
    name: Option<&'a [u8]>,
    follows_text: bool,
    follows_html_doctype: bool,
}

fn first_element(input: &[u8]) -> First<'_> {
    let (mut at, mut first) = (0, First::default());
    while let Some(skipped) = memchr(b'<', &input[at..]) {
        first.follows_text |= !input[at..at + skipped].trim_ascii_start().is_empty();
        at += skipped;
        // The name is enough, and the tag of a page's root can be long.
        if let Some(name) = start_tag_name(&input[at..]) {
            first.name = Some(name);
            break;
        }
        // In HTML an instruction need not end in `?>`.
        let xml = input.get(at + 1) != Some(&b'?') || input.starts_with(DECLARATION);
        at = match markup::read(input, at, None, Syntax { xml, ..Syntax::default() }) {
            Markup::Token(token) => {
                first.follows_html_doctype |= token.kind == TokenKind::Doctype && names_html(&input[at..]);
                token.end
            }
            Markup::Text { .. } => {
                first.follows_text = true;
                at + 1
            }
        };
    }
    first
}

/// The name in the start tag that `markup` begins with, once all of the name is there.
fn start_tag_name(markup: &[u8]) -> Option<&[u8]> {
    let rest = &markup[1..];
    rest.first().filter(|&&byte| byte.is_ascii_alphabetic() || byte == b'_' || !byte.is_ascii())?;
    Some(&rest[..rest.iter().position(|&byte| ends_name(byte))?])
}

fn names_html(doctype: &[u8]) -> bool {
    let name = doctype["<!doctype".len()..].trim_ascii_start().split(|&byte| ends_name(byte)).next();
    name.is_some_and(|name| name.eq_ignore_ascii_case(b"html"))
}

/// Whether a document starts with junk before an XML declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Junk {
    None,
    /// A declaration could still come.
    SoFar,
    EndsAt(usize),
}

impl Junk {
    fn declaration(self) -> Option<usize> {
        if let Junk::EndsAt(start) = self { Some(start) } else { None }
    }
}

fn junk_in(input: &[u8], is_whole: bool) -> Junk {
    // Word writes `<?xml:namespace` into HTML, so the space matters.
    let is_declaration = |rest: &[u8]| {
        rest.strip_prefix(DECLARATION).and_then(<[u8]>::first).is_some_and(u8::is_ascii_whitespace)
    };
    let input = &input[..input.len().min(JUNK_BYTES + DECLARATION.len())];
    let is_all_there = is_whole || input.len() == JUNK_BYTES + DECLARATION.len();
    if is_all_there && !memchr_iter(b'?', input).any(|at| is_declaration(&input[at.saturating_sub(1)..])) {
        return Junk::None;
    }
    let mut at = 0;
    while let Some(skipped) = memchr(b'<', &input[at..]) {
        at += skipped;
        if is_declaration(&input[at..]) {
            return Junk::EndsAt(at);
        }
        let Markup::Token(token) = markup::read(input, at, None, Syntax::default()) else {
            at += 1;
            continue;
        };
        if token.kind == TokenKind::Doctype || matches!(token.name, Name::HTML | Name::HEAD | Name::BODY) {
            return Junk::None;
        }
        at = token.end;
        if token.kind == TokenKind::StartTag {
            at = State::inside(token.name).text_end(Instructions::PORTABLE, input, at).unwrap_or(input.len());
        }
    }
    if is_all_there { Junk::None } else { Junk::SoFar }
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
        } else if is_xml(text.as_bytes(), Format::named_by(content_type)) {
            Format::Xml
        } else {
            Format::Html
        }
    }
}
