//! The document's outline: the doctype, `html`, `head`, `body` and framesets, and what lies between them.

use super::context::{IN_TEMPLATE, Mode};
use super::traits::{HEAD_CONTENT, TABLE_PART, Traits};
use super::{Builder, Postponed, Stop, quirks};
use crate::html::tape::EntryKind;
use crate::html::tokenizer::{Doctype, Token};
use crate::{Name as N, TextKind};

impl Builder<'_> {
    pub(super) fn doctype(&mut self, token: Token) {
        if self.mode() == Mode::Initial {
            self.is_quirky = quirks::is_quirky(&Doctype::parse(&self.source[token.start..token.end]));
            self.writer.push_token(EntryKind::Doctype, token);
            self.outer_mode = Some(Mode::BeforeHtml);
        }
    }

    pub(super) fn comment(&mut self, token: Token) {
        match self.mode() {
            _ if self.stack.current().is_foreign() => {}
            Mode::AfterHead | Mode::AfterBody => return self.later_in_html.push(Postponed::Comment(token)),
            Mode::AfterAfterBody | Mode::AfterAfterFrameset => {
                return self.later_in_document.push(Postponed::Comment(token));
            }
            _ => {}
        }
        self.writer.push_token(EntryKind::Comment, token);
    }

    pub(super) fn start_outside_body(&mut self, mode: Mode, tag: Token) {
        use Mode::*;
        let traits = Traits::of(tag.name);
        match (mode, tag.name) {
            (Initial, _) if self.reading.table_parts_imply_table && traits.is(TABLE_PART) => {
                // This table is implied, so no prefilter finds it.
                self.stop = Stop::NEVER;
                self.start_tag(self.implied(N::TABLE));
                self.start_tag(tag);
            }
            (Initial | BeforeHtml, N::HTML) => self.insert_outline(tag, Some(BeforeHead)),
            (_, N::HTML) => self.start_in_body(tag),
            (BeforeHead, N::HEAD) => self.insert_outline(tag, None),
            (Head | AfterHead, N::HEAD) => {}
            (Head | AfterHead, _) if traits.is(HEAD_CONTENT) => self.insert_head_content(tag),
            (Head, N::NOSCRIPT) => self.insert(tag),
            (AfterHead, N::BODY | N::FRAMESET) => {
                self.allows_frameset = false;
                self.close_head();
                self.insert(tag);
            }
            (Frameset, N::FRAMESET | N::FRAME)
            | (Frameset | AfterFrameset | AfterAfterFrameset, N::NOFRAMES) => {
                self.insert(tag);
            }
            (Frameset | AfterFrameset | AfterAfterFrameset, _) => {}
            _ => {
                self.move_towards_body(mode);
                self.start_tag(tag);
            }
        }
    }

    pub(super) fn end_outside_body(&mut self, mode: Mode, tag: Token) {
        use Mode::*;
        match (mode, tag.name) {
            (Template, N::TEMPLATE) => self.end_template(),
            (Head, N::HEAD) => self.stack.switch_to(AfterHead),
            (Frameset, N::FRAMESET) => {
                self.pop();
                self.outer_mode = (self.stack.depth == 1).then_some(AfterFrameset);
            }
            (AfterFrameset, N::HTML) => self.outer_mode = Some(AfterAfterFrameset),
            (AfterBody, N::HTML) => self.outer_mode = Some(AfterAfterBody),
            (Initial | AfterBody | AfterAfterBody, _)
            | (BeforeHtml | BeforeHead, N::HEAD)
            | (BeforeHtml | BeforeHead | Head | AfterHead, N::BODY | N::HTML | N::BR) => {
                self.move_towards_body(mode);
                self.end_tag(tag);
            }
            _ => {}
        }
    }

    /// The standard's "anything else" for the modes before and after the body.
    pub(super) fn move_towards_body(&mut self, mode: Mode) {
        match mode {
            Mode::Initial => self.outer_mode = Some(Mode::BeforeHtml),
            Mode::BeforeHtml => self.insert_outline(self.implied(N::HTML), Some(Mode::BeforeHead)),
            Mode::BeforeHead => self.insert_outline(self.implied(N::HEAD), None),
            Mode::Head => self.stack.switch_to(Mode::AfterHead),
            Mode::AfterHead => {
                self.close_head();
                self.insert_implied(N::BODY);
            }
            _ => self.outer_mode = None,
        }
    }

    fn insert_outline(&mut self, tag: Token, outer_mode: Option<Mode>) {
        self.insert(tag);
        self.outer_mode = outer_mode;
    }

    pub(super) fn insert_head_content(&mut self, tag: Token) {
        self.allows_frameset &= tag.name != N::TEMPLATE;
        self.has_base |= tag.name == N::BASE;
        self.insert(tag);
    }

    fn close_head(&mut self) {
        self.pop();
        self.write_later_in_html();
    }

    /// Puts a frameset in the place of a body that has shown nothing.
    pub(super) fn replace_body(&mut self, frameset: Token) {
        self.track();
        self.writer.discard_from(self.stack[2].entry);
        self.stack.depth = 1;
        self.stack.forget_from(2);
        self.write_later_in_html();
        self.insert(frameset);
    }

    pub(super) fn end_document(&mut self) {
        while self.stack.current().has(IN_TEMPLATE) {
            self.pop_unlisted();
        }
        while let mode
        @ (Mode::Initial | Mode::BeforeHtml | Mode::BeforeHead | Mode::Head | Mode::AfterHead) =
            self.mode()
        {
            self.move_towards_body(mode);
        }
        while self.stack.depth > 1 {
            self.pop_unlisted();
        }
        self.write_later_in_html();
        self.pop_unlisted();
        let later = std::mem::take(&mut self.later_in_document);
        self.write(later);
    }

    fn write_later_in_html(&mut self) {
        let later = std::mem::take(&mut self.later_in_html);
        self.write(later);
    }

    fn write(&mut self, postponed: Vec<Postponed>) {
        let resume_at = self.writer.at;
        for node in postponed {
            match node {
                Postponed::Comment(token) => _ = self.writer.push_token(EntryKind::Comment, token),
                Postponed::Text(range) => {
                    self.writer.skip_to(range.start);
                    self.writer.keep_text(range.end, TextKind::DataWithoutNuls);
                }
            }
        }
        self.writer.skip_to(resume_at);
    }
}
