//! Tags in SVG and MathML.

use super::Builder;
use super::context::{HOLDS_HTML, HOLDS_TEXT};
use super::stack::OpenElement;
use super::traits::{LEAVES_FOREIGN, Scope, Traits};
use crate::Name as N;
use crate::html::tape::{EntryKind, Namespace};
use crate::html::tokenizer::Token;

impl Builder<'_> {
    /// Whether the current element is SVG or MathML that takes no HTML.
    #[inline]
    pub(super) fn is_in_foreign(&self) -> bool {
        self.stack.current().is_foreign() && !self.stack.current().has(HOLDS_HTML | HOLDS_TEXT)
    }

    #[inline]
    pub(super) fn is_foreign_start(&self, tag: Token) -> bool {
        let current = self.stack.current();
        match (current.namespace, current.name, tag.name) {
            (Namespace::Html, ..) | (Namespace::MathMl, N::ANNOTATION_XML, N::SVG) => false,
            (_, _, N::MGLYPH | N::MALIGNMARK) => !current.has(HOLDS_HTML),
            _ => self.is_in_foreign(),
        }
    }

    pub(super) fn start_in_foreign(&mut self, tag: Token) {
        let is_html_font = tag.name == N::FONT
            && ["color", "face", "size"].iter().any(|name| self.attribute(tag, name).is_some());
        if is_html_font || Traits::of(tag.name).is(LEAVES_FOREIGN) {
            self.leave_foreign();
            self.start_tag(tag);
        } else {
            self.insert_foreign(tag, self.stack.current().namespace);
        }
    }

    pub(super) fn end_in_foreign(&mut self, tag: Token) {
        if matches!(tag.name, N::BR | N::P) {
            self.leave_foreign();
        } else if self.close_in_scope(tag, Scope::Foreign) {
            return;
        }
        self.end_tag(tag);
    }

    fn leave_foreign(&mut self) {
        while self.is_in_foreign() {
            self.pop();
        }
    }

    pub(super) fn insert_foreign(&mut self, tag: Token, namespace: Namespace) {
        let is_html = |encoding: crate::Text<'_>| {
            ["text/html", "application/xhtml+xml"].iter().any(|html| encoding.eq_ignore_ascii_case(html))
        };
        let context = match (namespace, tag.name) {
            (Namespace::Svg, N::FOREIGNOBJECT | N::DESC | N::TITLE) => HOLDS_HTML,
            (Namespace::MathMl, N::MI | N::MO | N::MN | N::MS | N::MTEXT) => HOLDS_TEXT,
            (Namespace::MathMl, N::ANNOTATION_XML)
                if self.attribute(tag, "encoding").is_some_and(is_html) =>
            {
                HOLDS_HTML
            }
            _ => 0,
        };
        self.foster_if_misplaced();
        let entry = self.writer.push_token(EntryKind::Open, tag);
        self.stack.push(OpenElement { namespace, ..OpenElement::html(entry, tag.name, context) });
        if tag.is_self_closing(self.source.as_bytes()) {
            self.pop_unlisted();
        }
    }
}
