//! The URL that a page's links are resolved against.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use memchr::memmem;

use super::{Node, Page};
use crate::Name;
use crate::budget;
use crate::dom::{self, Namespace};
use crate::html::tape::EntryKind;
use crate::value::filter::url::{can_be_base, resolve};

#[derive(Clone)]
pub(super) struct Base {
    page_url: Option<String>,
    /// The first `<base href>`: where the tag ends, and its URL if that is of use.
    tag: Option<(u32, Option<String>)>,
    /// No entry before this one is that tag.
    searched: u32,
    /// The URL of the first `<base href>` of a complete tape, which holds wherever the tag stands.
    of_document: OnceCell<Option<String>>,
    /// `None` if the text has no `xml:base`.
    xml: OnceCell<Option<Box<RefCell<XmlBases>>>>,
}

/// The `xml:base` attributes of the entries that have been read so far.
#[derive(Clone, Default)]
struct XmlBases {
    read: u32,
    urls: Vec<String>,
    /// The entries of the open elements that have one, with the index of each one's URL.
    open: Vec<(u32, usize)>,
    /// From each of these offsets on, the index of the URL that holds, if one does.
    changes: Vec<(u32, Option<usize>)>,
}

impl Base {
    pub fn new(page_url: Option<String>) -> Base {
        Base { page_url, tag: None, searched: 0, of_document: OnceCell::new(), xml: OnceCell::new() }
    }
}

impl Page<'_> {
    /// The page's own URL, if it is known.
    pub(crate) fn url(&self) -> Option<&str> {
        self.base.page_url.as_deref()
    }

    /// The base URL of a page whose tape is complete: its first `<base href>`, else its own URL.
    pub fn document_base_url(&self) -> Option<&str> {
        let find = || {
            if self.tape.tables.lacks_base {
                return None;
            }
            let mut elements = dom::named_descendants(dom::document(self), self);
            let tag = elements.find(|&(node, name)| {
                name == Name::BASE
                    && dom::namespace(node, self) == Namespace::Html
                    && dom::has_attribute(node, "href", self)
            });
            self.declared(tag?.0, "href", self.url())
        };
        self.base.of_document.get_or_init(find).as_deref().or(self.url())
    }

    /// The base URL of a link in `node`: in XML what `xml:base` makes it, else [`Page::document_base_url`].
    pub fn base_url_at(&self, node: Node) -> Option<Cow<'_, str>> {
        self.xml_base_of(node).map(Cow::Owned).or_else(|| self.document_base_url().map(Cow::Borrowed))
    }

    /// The base URL that an `xml:base` on or around `node` sets. The document has that of its root element.
    #[inline]
    pub(crate) fn xml_base_of(&self, mut node: Node) -> Option<String> {
        if self.is_xml && node == dom::document(self) {
            node = dom::child_elements(node, self).next()?;
        }
        let entry = &self.tape[node.entry];
        let offset = if node.part == Node::TEXT { entry.end } else { entry.start + 1 };
        self.is_xml.then(|| self.xml_base_at(offset, self.document_base_url())).flatten()
    }

    /// The bases of a complete tape, all worked out, so that no later edit of the tape changes them.
    pub(super) fn settled_base(&self) -> Base {
        let outer = self.document_base_url();
        if self.is_xml {
            self.xml_base_at(u32::MAX, outer);
        }
        self.base.clone()
    }

    /// Looks for the first `<base href>` among the tags that start before `offset`.
    pub(crate) fn find_base_tag(&mut self, offset: u32) {
        while self.base.tag.is_none() && self.base.searched < self.tape.len() {
            let (node, entry) = (Node::at(self.base.searched), self.tape[self.base.searched]);
            if entry.start >= offset {
                break;
            }
            self.base.searched += 1;
            if entry.name == Name::BASE && dom::has_attribute(node, "href", self) {
                self.base.tag = Some((entry.end, self.declared(node, "href", self.url())));
            }
        }
    }

    /// The base URL at `offset` for a reader in source order, once [`Page::find_base_tag`] has got there.
    #[inline]
    pub(crate) fn base_url_from(&self, offset: u32) -> Option<Cow<'_, str>> {
        let outer = match &self.base.tag {
            Some((from, Some(url))) if *from <= offset => Some(url.as_str()),
            _ => self.url(),
        };
        let xml_base = self.is_xml.then(|| self.xml_base_at(offset, outer)).flatten();
        xml_base.map(Cow::Owned).or(outer.map(Cow::Borrowed))
    }

    /// The base that an attribute of `element` declares, resolved against the `outer` one.
    fn declared(&self, element: Node, attribute: &str, outer: Option<&str>) -> Option<String> {
        let url = resolve(dom::attribute_value(element, attribute, self)?, outer, self.charset());
        can_be_base(&url).then(|| url.into_owned())
    }

    /// Reads each entry once, however many links there are and in whatever order they come.
    fn xml_base_at(&self, offset: u32, outer: Option<&str>) -> Option<String> {
        let is_declared = || memmem::find(self.source.as_bytes(), b"xml:base").map(|_| Box::default());
        let bases = &mut *self.base.xml.get_or_init(is_declared).as_ref()?.borrow_mut();
        while let Some(entry) =
            self.tape.entries.get(bases.read as usize).filter(|entry| entry.start <= offset)
        {
            if entry.kind == EntryKind::Open {
                let around = bases.open.last().map(|&(_, url)| bases.urls[url].as_str());
                let url = self.declared(Node::at(bases.read), "xml:base", around.or(outer));
                // The table outlives a matcher that runs out of steps.
                if budget::have_run_out() {
                    return None;
                }
                if let Some(url) = url {
                    bases.open.push((bases.read, bases.urls.len()));
                    bases.changes.push((entry.start + 1, Some(bases.urls.len())));
                    bases.urls.push(url);
                }
            }
            if bases.open.pop_if(|(element, _)| self.tape[*element].close == bases.read).is_some() {
                bases.changes.push((entry.end, bases.open.last().map(|&(_, url)| url)));
            }
            bases.read += 1;
        }
        let earlier = &bases.changes[..bases.changes.partition_point(|&(from, _)| from <= offset)];
        let url = &bases.urls[earlier.last()?.1?];
        budget::take_text(url.len()).then(|| url.clone())
    }
}
