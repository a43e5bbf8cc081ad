//! The URL that a page's links are resolved against.

use super::{Area, Node, Page};
use crate::filter::url::{has_scheme, resolve};
use crate::tape::EntryKind;
use crate::{Name, TextKind, decode, search};

pub(super) struct Base {
    page_url: Option<String>,
    /// The first `<base href>`: where the tag ends, and its URL, resolved.
    tag: Option<(u32, String)>,
    /// No entry before this one is that tag.
    searched: u32,
}

impl Base {
    pub fn new(page_url: Option<String>) -> Base {
        Base { page_url, tag: None, searched: 0 }
    }
}

impl Page<'_> {
    /// The base URL at the start of `area`.
    pub(crate) fn base_url(&mut self, area: Area) -> Option<&str> {
        while self.base.tag.is_none() && self.base.searched < self.tape.len() {
            let (node, entry) = (Node(self.base.searched), self.tape[self.base.searched]);
            if entry.start >= area.start.offset {
                break;
            }
            self.base.searched += 1;
            if entry.name == Name::BASE
                && entry.kind == EntryKind::Open
                && let Some(href) = search::attribute(node, "href", self)
            {
                let href = decode(&self.source[self.piece(href, 0).range], TextKind::Attribute);
                let url = resolve(href.trim_ascii().into(), self.base.page_url.as_deref());
                self.base.tag = Some((entry.end, url.into_owned()));
            }
        }
        match &self.base.tag {
            Some((from, url)) if *from <= area.start.offset && has_scheme(url) => Some(url),
            _ => self.base.page_url.as_deref(),
        }
    }
}
