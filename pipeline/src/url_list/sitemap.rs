//! Reads a sitemap, an index of sitemaps, or an RSS or Atom feed.
//!
//! Real ones are often not well-formed, so this goes by the tags that it knows and checks no nesting.

use std::borrow::Cow;
use std::io;

use scrapec_runtime::html::charset;
use scrapec_runtime::html::tokenizer::{Syntax, Token, TokenKind, Tokenizer};
use scrapec_runtime::value::filter;
use scrapec_runtime::{Instructions, TextKind, decode};
use url::Url;

use super::entry::{BadEntry, Listed, Visitor};

const ROOTS: [&str; 5] = ["urlset", "sitemapindex", "rss", "rdf", "feed"];

/// The locations and links inside these are not their entry's.
const EXTENSIONS: [&str; 5] = ["image", "video", "source", "content", "description"];

/// References count only with their `;`, so that a bare `&copy=2` stays as it is.
const TEXT: TextKind = TextKind::RawWithReferences;

/// Whether the start of a file has the root of a sitemap or a feed, after whatever else.
pub(super) fn has_root(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    tokens(&text).any(|token| token.kind == TokenKind::StartTag && Tag::new(token, &text).is_any(&ROOTS))
}

/// `base` is the URL that it came from, if it was fetched.
pub(super) fn read(bytes: &[u8], base: Option<&Url>, visit: &mut Visitor<'_>) -> io::Result<()> {
    let text = match (str::from_utf8(bytes), charset::declared(bytes, None)) {
        (Ok(text), _) => Cow::Borrowed(text),
        (_, Some(encoding)) if encoding.is_ascii_compatible() => encoding.decode(bytes).0,
        _ => String::from_utf8_lossy(bytes),
    };
    let mut reader = Reader {
        visit,
        base: base.cloned(),
        root: None,
        is_closed: false,
        entry: None,
        extension: None,
        in_extension: Vec::new(),
        field: None,
        count: 0,
    };
    let mut text_start = 0;
    for token in tokens(&text) {
        if let Some((_, value)) = &mut reader.field {
            let kind = if token.kind == TokenKind::CdataEnd { TextKind::Cdata } else { TEXT };
            value.push_str(&decode(&text[text_start..token.start], kind));
        }
        text_start = token.end;
        if token.kind != TokenKind::Comment
            && ["<loc>", "<link>"]
                .iter()
                .any(|tag| text[token.start..token.end].rfind(tag).is_some_and(|at| at > 0))
        {
            let problem = "a tag with an unclosed quote hides entries".to_owned();
            (reader.visit)(Err(BadEntry { unit: "after entry", number: reader.count, problem }))?;
        }
        if matches!(token.kind, TokenKind::StartTag | TokenKind::EndTag) {
            reader.take(Tag::new(token, &text))?;
        }
    }
    match reader.root {
        None => Err(io::Error::other("it is markup, but not a <urlset>, a <sitemapindex> or a feed")),
        Some(_) if !reader.is_closed => Err(io::Error::other("the sitemap is cut short")),
        Some(_) => Ok(()),
    }
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let syntax = Syntax { xml: true, cdata: true, ..Syntax::default() };
    let mut tokenizer = Tokenizer::new(Instructions::best(), syntax);
    std::iter::from_fn(move || {
        Some(tokenizer.next(text.as_bytes())).filter(|token| token.kind != TokenKind::End)
    })
}

#[derive(Clone, Copy)]
struct Tag<'a> {
    token: Token,
    document: &'a str,
    prefix: &'a str,
    name: &'a str,
}

impl<'a> Tag<'a> {
    fn new(token: Token, document: &'a str) -> Self {
        let whole = &document[token.name_range(document.as_bytes())];
        let (prefix, name) = whole.split_once(':').unwrap_or(("", whole));
        Tag { token, document, prefix, name }
    }

    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn is_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.token.attributes(self.document.as_bytes());
        let found = attributes.find(|found| self.document[found.name.clone()].eq_ignore_ascii_case(name))?;
        Some(decode(&self.document[found.value], TEXT))
    }

    /// The base URL inside it.
    fn base(&self, outer: Option<&Url>) -> Option<Url> {
        match self.attribute("xml:base") {
            Some(base) => Url::parse(&resolve(&base, outer)).ok(),
            None => outer.cloned(),
        }
    }
}

/// An element whose text is a URL.
enum Field {
    Location,
    Link,
    Permalink,
}

struct Entry<'a> {
    tag: Tag<'a>,
    /// A feed's entry has one link to its page, or else perhaps a permalink.
    link: Option<String>,
    permalink: Option<String>,
}

struct Reader<'a, 'v> {
    visit: &'a mut Visitor<'v>,
    base: Option<Url>,
    /// The latest to open. Some sitemaps have one inside another, or one after another.
    root: Option<Tag<'a>>,
    /// Whether a root has ended, with no root or URL after it. Caches append all sorts of other things.
    is_closed: bool,
    entry: Option<Entry<'a>>,
    extension: Option<&'a str>,
    /// The URLs inside that extension. They are the entry's own if it is never closed.
    in_extension: Vec<(Field, String)>,
    field: Option<(Field, String)>,
    count: u64,
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, tag: Tag<'a>) -> io::Result<()> {
        self.end_field()?;
        let opens =
            tag.token.kind == TokenKind::StartTag && !tag.token.is_self_closing(tag.document.as_bytes());
        if tag.is_any(&ROOTS) {
            self.end_entry()?;
            self.is_closed = !opens;
            if tag.token.kind == TokenKind::StartTag {
                (self.root, self.base) = (Some(tag), tag.base(self.base.as_ref()));
            }
        }
        let Some(root) = self.root else { return Ok(()) };
        let is_feed = !root.is_any(&["urlset", "sitemapindex"]);
        let entries = if is_feed { ["item", "entry"] } else { ["url", "sitemap"] };
        let is_own = self.entry.as_ref().map_or(root.prefix, |entry| entry.tag.prefix) == tag.prefix;
        if tag.is_any(&entries) && (is_own || tag.prefix.is_empty() || tag.prefix == root.prefix) {
            self.end_entry()?;
            self.entry = opens.then_some(Entry { tag, link: None, permalink: None });
        } else if self.extension.take_if(|name| !opens && tag.is(name)).is_some() {
            self.in_extension.clear();
        } else if opens && self.extension.is_none() && tag.is_any(&EXTENSIONS) {
            self.extension = Some(tag.name);
        } else if tag.token.kind == TokenKind::StartTag && (is_own || tag.prefix.is_empty()) {
            let field =
                if is_feed { self.field_of_feed(tag) } else { tag.is("loc").then_some(Field::Location) };
            if let Some(field) = field.filter(|_| opens && (!self.is_closed || self.entry.is_some())) {
                self.field = Some((field, String::new()));
            }
            if self.field.as_ref().is_some_and(|(_, link)| !link.is_empty()) {
                self.end_field()?;
            }
        }
        Ok(())
    }

    /// An Atom link is noted at once, as it has no text.
    fn field_of_feed(&mut self, tag: Tag<'_>) -> Option<Field> {
        let entry = self.entry.as_mut()?;
        if tag.is("guid") {
            return tag.attribute("isPermaLink").is_none_or(|is| is != "false").then_some(Field::Permalink);
        }
        if !tag.is("link") || entry.link.is_some() {
            return None;
        }
        let Some(href) = tag.attribute("href") else { return Some(Field::Link) };
        if tag.attribute("rel").is_none_or(|relation| relation == "alternate") {
            let link = resolve(&href, tag.base(entry.tag.base(self.base.as_ref()).as_ref()).as_ref());
            self.field = Some((Field::Link, link));
        }
        None
    }

    fn end_field(&mut self) -> io::Result<()> {
        let Some((field, text)) = self.field.take().filter(|(_, text)| !text.trim().is_empty()) else {
            return Ok(());
        };
        // Other text with no scheme is more likely a host than a path.
        let url = if text.trim_start().starts_with('/') { resolve(&text, self.base.as_ref()) } else { text };
        if self.extension.is_some() {
            self.in_extension.push((field, url));
            return Ok(());
        }
        self.take_url(field, url)
    }

    fn take_url(&mut self, field: Field, url: String) -> io::Result<()> {
        match (field, &mut self.entry) {
            (Field::Link, Some(entry)) => _ = entry.link.get_or_insert(url),
            (Field::Permalink, Some(entry)) => {
                entry.permalink = Some(url).filter(|url| Listed::parse(url, false).is_ok())
            }
            (_, entry) => {
                let is_sitemap = entry.as_ref().is_some_and(|entry| entry.tag.is("sitemap"))
                    || self.root.is_some_and(|root| root.is("sitemapindex"));
                self.list("<loc>", &url, is_sitemap)?;
            }
        }
        Ok(())
    }

    fn end_entry(&mut self) -> io::Result<()> {
        self.extension = None;
        for (field, url) in std::mem::take(&mut self.in_extension) {
            self.take_url(field, url)?;
        }
        let link = self.entry.take().and_then(|entry| entry.link.or(entry.permalink));
        link.map_or(Ok(()), |link| self.list("<link>", &link, false))
    }

    fn list(&mut self, element: &'static str, url: &str, is_sitemap: bool) -> io::Result<()> {
        (self.count, self.is_closed) = (self.count + 1, false);
        let listed = match url.contains(char::REPLACEMENT_CHARACTER) {
            true => Err("not UTF-8".to_owned()),
            false => Listed::parse(url, is_sitemap),
        };
        (self.visit)(listed.map_err(BadEntry::at(element, self.count)))
    }
}

/// An absolute URL keeps its spelling.
pub(super) fn resolve(link: &str, base: Option<&Url>) -> String {
    match Url::parse(link) {
        Ok(_) => link.to_owned(),
        Err(_) => filter::resolve_link(link, base.map(Url::as_str), encoding_rs::UTF_8),
    }
}
