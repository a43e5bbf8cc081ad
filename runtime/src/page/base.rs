//! The URL that a page's links are resolved against.

use std::cell::OnceCell;

use super::{Area, Node, Page};
use crate::dom::{self, Namespace};
use crate::filter::url::{has_scheme, resolve};
use crate::tape::EntryKind;
use crate::{Name, TextKind, decode, search};

pub(super) struct Base {
    page_url: Option<String>,
    /// The first `<base href>`: where the tag ends, and its URL, resolved.
    tag: Option<(u32, String)>,
    /// No entry before this one is that tag.
    searched: u32,
    /// The resolved `<base href>` of a complete tape, which holds wherever the tag stands.
    of_document: OnceCell<Option<String>>,
}

impl Base {
    pub fn new(page_url: Option<String>) -> Base {
        Base { page_url, tag: None, searched: 0, of_document: OnceCell::new() }
    }

    /// The base of a document made from parts of `page`.
    pub fn inherited_from(page: &Page<'_>) -> Base {
        Base { of_document: page.declared_base().cloned().into(), ..Base::new(page.base.page_url.clone()) }
    }

    fn resolve(&self, href: &str) -> String {
        resolve(href.trim_ascii().into(), self.page_url.as_deref()).into_owned()
    }
}

impl Page<'_> {
    /// The base URL of a page read by the browser rule: its first `<base href>`, else its own URL.
    pub fn document_base_url(&self) -> Option<&str> {
        self.declared_base()
            .map(String::as_str)
            .filter(|url| has_scheme(url))
            .or(self.base.page_url.as_deref())
    }

    fn declared_base(&self) -> Option<&String> {
        let find = || {
            dom::named_descendants(dom::document(self), self)
                .filter(|&(node, name)| name == Name::BASE && dom::namespace(node, self) == Namespace::Html)
                .find_map(|(node, _)| dom::attribute_value(node, "href", self))
                .map(|href| self.base.resolve(&href))
        };
        self.base.of_document.get_or_init(find).as_ref()
    }

    /// The base URL at the start of `area`.
    pub(crate) fn base_url(&mut self, area: Area) -> Option<&str> {
        while self.base.tag.is_none() && self.base.searched < self.tape.len() {
            let (node, entry) = (Node::at(self.base.searched), self.tape[self.base.searched]);
            if entry.start >= area.start.offset {
                break;
            }
            self.base.searched += 1;
            if entry.name == Name::BASE
                && entry.kind == EntryKind::Open
                && let Some(href) = search::attribute(node, "href", self)
            {
                let href = decode(&self.source[self.piece(href, 0).range], TextKind::Attribute);
                self.base.tag = Some((entry.end, self.base.resolve(&href)));
            }
        }
        match &self.base.tag {
            Some((from, url)) if *from <= area.start.offset && has_scheme(url) => Some(url),
            _ => self.base.page_url.as_deref(),
        }
    }
}
