//! Tags in the body.

use super::context::*;
use super::traits::*;
use super::{Builder, Stop};
use crate::Name as N;
use crate::html::tape::Namespace;
use crate::html::tokenizer::Token;

impl Builder<'_> {
    pub(super) fn start_in_body(&mut self, tag: Token) {
        let (traits, current) = (Traits::of(tag.name), *self.stack.current());
        self.allows_frameset &= !traits.is(RULES_OUT_FRAMESET);
        match tag.name {
            _ if traits.is(HEAD_CONTENT) => self.insert_head_content(tag),
            _ if traits.is(FORMATTING) => self.start_formatting(tag),
            _ if traits.is(CLOSES_P) => self.start_block(tag),
            _ if traits.is(TABLE_PART) => {}
            N::FRAME | N::HEAD => {}
            N::HTML => self.amend(1, tag),
            N::BODY if self.is_in_body() && !current.has(IN_TEMPLATE) => {
                self.allows_frameset = false;
                self.amend(2, tag);
            }
            N::FRAMESET if self.is_in_body() && self.allows_frameset => self.replace_body(tag),
            N::BODY | N::FRAMESET => {}
            N::FORM if self.form.is_some() && !current.has(IN_TEMPLATE) => {}
            N::FORM => {
                self.close_paragraph();
                self.insert_form(tag);
            }
            N::TABLE => {
                if !self.is_quirky {
                    self.close_paragraph();
                }
                self.insert(tag);
            }
            N::IMAGE => self.start_in_body(Token { name: N::IMG, ..tag }),
            N::PARAM | N::SOURCE | N::TRACK | N::TEXTAREA | N::IFRAME | N::NOEMBED | N::NOSCRIPT => {
                self.insert(tag)
            }
            N::SELECT if current.has(SELECT_IN_SCOPE) => self.pop_through_any(&[N::SELECT]),
            N::RB | N::RTC | N::RP | N::RT => {
                if self.find(N::RUBY, Scope::Default).is_some() {
                    self.imply_end_tags(if matches!(tag.name, N::RP | N::RT) { N::RTC } else { N::NONE });
                }
                self.insert(tag);
            }
            N::MATH | N::SVG => {
                self.reopen_formatting();
                self.insert_foreign(tag, if tag.name == N::SVG { Namespace::Svg } else { Namespace::MathMl });
            }
            _ => self.start_inline(tag),
        }
    }

    fn start_block(&mut self, tag: Token) {
        match tag.name {
            N::LI if self.stack.current().has(IN_LIST_ITEM) => self.pop_through_any(&[N::LI]),
            N::DD | N::DT if self.stack.current().has(IN_DEFINITION) => self.pop_through_any(&[N::DD, N::DT]),
            _ => {}
        }
        self.close_paragraph();
        match tag.name {
            N::PRE | N::LISTING => self.drops_newline = true,
            N::XMP => self.reopen_formatting(),
            N::HR if self.stack.current().has(SELECT_IN_SCOPE) => self.imply_end_tags(N::NONE),
            name if self.stack.current().has(IS_HEADING) && HEADINGS.contains(&name) => self.pop(),
            _ => {}
        }
        self.insert(tag);
    }

    fn start_inline(&mut self, tag: Token) {
        let current = *self.stack.current();
        match tag.name {
            N::BUTTON if current.has(BUTTON_IN_SCOPE) => self.pop_through_any(&[N::BUTTON]),
            N::INPUT => {
                self.allows_frameset = self.allows_frameset && self.is_hidden_input(tag);
                if current.has(SELECT_IN_SCOPE) {
                    self.pop_through_any(&[N::SELECT]);
                }
            }
            N::OPTION if current.has(SELECT_IN_SCOPE) => self.imply_end_tags(N::OPTGROUP),
            N::OPTGROUP if current.has(SELECT_IN_SCOPE) => self.imply_end_tags(N::NONE),
            N::OPTION | N::OPTGROUP if current.html_name() == N::OPTION => self.pop(),
            N::SELECTEDCONTENT => self.has_selected_content = true,
            _ => {}
        }
        self.reopen_formatting();
        self.insert(tag);
    }

    pub(super) fn end_in_body(&mut self, tag: Token) {
        let traits = Traits::of(tag.name);
        match tag.name {
            _ if traits.is(FORMATTING) => self.adopt(tag),
            N::TEMPLATE => self.end_template(),
            N::BODY | N::HTML => {
                if self.find(N::BODY, Scope::Default).is_some() {
                    self.outer_mode =
                        Some(if tag.name == N::BODY { Mode::AfterBody } else { Mode::AfterAfterBody });
                }
            }
            N::FORM => self.end_form(tag),
            N::P => {
                if !self.stack.current().has(P_IN_SCOPE) {
                    self.insert_implied(N::P);
                }
                self.close_paragraph();
            }
            N::LI => _ = self.close_in_scope(tag, Scope::ListItem),
            N::DD | N::DT | N::BUTTON | N::SELECT => _ = self.close_in_scope(tag, Scope::Default),
            _ if traits.is(BLOCK) => _ = self.close_in_scope(tag, Scope::Default),
            N::H1 | N::H2 | N::H3 | N::H4 | N::H5 | N::H6 => {
                if let Some(depth) = self.find_any(HEADINGS, Scope::Default) {
                    self.pop_through(depth);
                }
            }
            N::APPLET | N::MARQUEE | N::OBJECT => {
                if let Some(depth) = self.find(tag.name, Scope::Default) {
                    self.pop_through_marker(depth);
                }
            }
            N::BR => self.start_in_body(self.implied(N::BR)),
            _ => self.end_inline(tag),
        }
    }

    /// The standard's "any other end tag".
    pub(super) fn end_inline(&mut self, tag: Token) {
        self.close_in_scope(tag, Scope::Inline);
    }

    pub(super) fn insert_form(&mut self, tag: Token) {
        self.insert(tag);
        if !self.stack.current().has(IN_TEMPLATE) {
            self.form = Some(self.stack.current().entry);
        }
    }

    fn end_form(&mut self, tag: Token) {
        if self.stack.current().has(IN_TEMPLATE) {
            self.close_in_scope(tag, Scope::Default);
        } else if let Some(form) = self.form.take()
            && let Some(depth) = self.find(N::FORM, Scope::Default)
            && self.stack[depth].entry == form
        {
            self.imply_end_tags(N::NONE);
            self.remove_from_stack(depth);
        }
    }

    pub(super) fn is_hidden_input(&self, tag: Token) -> bool {
        self.attribute(tag, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("hidden"))
    }

    pub(super) fn is_in_body(&self) -> bool {
        self.stack.depth >= 2 && self.stack[2].html_name() == N::BODY
    }

    fn amend(&mut self, depth: usize, tag: Token) {
        if !self.stack.current().has(IN_TEMPLATE) && tag.attributes(self.source.as_bytes()).next().is_some() {
            self.writer.amend(self.stack[depth].entry, tag);
            // It makes an element wanted that ends only with the page.
            if self.may_be_wanted(tag.start..tag.end) {
                self.stop = Stop::NEVER;
            }
            self.watch_amendment(depth, tag);
        }
    }
}
