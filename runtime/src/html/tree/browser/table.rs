//! Tags in tables and templates.

use super::Builder;
use super::context::*;
use super::traits::*;
use crate::Name as N;
use crate::html::tokenizer::Token;

impl Builder<'_> {
    pub(super) fn start_in_table(&mut self, tag: Token) {
        match tag.name {
            N::CAPTION | N::COLGROUP | N::TBODY | N::TFOOT | N::THEAD => self.insert_table_part(tag),
            N::COL => self.imply_table_part(N::COLGROUP, tag),
            N::TD | N::TH | N::TR => self.imply_table_part(N::TBODY, tag),
            N::TABLE => {
                if self.close_in_scope(tag, Scope::Table) {
                    self.start_tag(tag);
                }
            }
            N::STYLE | N::SCRIPT | N::TEMPLATE => self.insert_head_content(tag),
            N::INPUT if self.is_hidden_input(tag) => self.insert(tag),
            N::FORM => {
                if self.form.is_none() && !self.stack.current().has(IN_TEMPLATE) {
                    self.insert_form(tag);
                    self.pop();
                }
            }
            _ => self.fostering(|builder| builder.start_in_body(tag)),
        }
    }

    pub(super) fn start_in_table_body(&mut self, tag: Token) {
        match tag.name {
            N::TR => self.insert_table_part(tag),
            N::TD | N::TH => self.imply_table_part(N::TR, tag),
            name if Traits::of(name).is(TABLE_PART) => self.start_after_part(tag),
            _ => self.start_in_table(tag),
        }
    }

    pub(super) fn start_in_row(&mut self, tag: Token) {
        match tag.name {
            N::TD | N::TH => self.insert_table_part(tag),
            name if Traits::of(name).is(TABLE_PART) => self.start_after_part(tag),
            _ => self.start_in_table(tag),
        }
    }

    /// For captions too.
    pub(super) fn start_in_cell(&mut self, tag: Token) {
        if Traits::of(tag.name).is(TABLE_PART) { self.start_after_part(tag) } else { self.start_in_body(tag) }
    }

    pub(super) fn start_in_column_group(&mut self, tag: Token) {
        match tag.name {
            N::HTML => self.start_in_body(tag),
            N::COL => self.insert(tag),
            N::TEMPLATE => self.insert_head_content(tag),
            _ => self.start_after_part(tag),
        }
    }

    pub(super) fn start_in_template(&mut self, tag: Token) {
        self.stack.switch_to(match tag.name {
            name if Traits::of(name).is(HEAD_CONTENT) => return self.insert_head_content(tag),
            N::CAPTION | N::COLGROUP | N::TBODY | N::TFOOT | N::THEAD => Mode::Table,
            N::COL => Mode::ColumnGroup,
            N::TR => Mode::TableBody,
            N::TD | N::TH => Mode::Row,
            _ => Mode::Body,
        });
        self.start_tag(tag);
    }

    /// For every mode from the table's to the cell's. Their rules come to this: the end tag of a part
    /// that is in scope closes it, and the parts inside it one by one.
    pub(super) fn end_in_table(&mut self, tag: Token) {
        match tag.name {
            N::BODY | N::HTML | N::COL | N::COLGROUP => {}
            // In a template it closes the parts even if there is no table, though not from a cell.
            N::TABLE if self.mode() != Mode::Cell => {
                while self.mode() != Mode::Table && self.close_part() {}
                self.close_in_scope(tag, Scope::Table);
            }
            name if name == N::TABLE || Traits::of(name).is(TABLE_PART) => {
                if let Some(depth) = self.find(name, Scope::Table) {
                    while self.stack.depth >= depth && self.close_part() {}
                }
            }
            _ if self.stack.current().has(FLOW_MODES) => self.end_in_body(tag),
            _ => self.fostering(|builder| builder.end_in_body(tag)),
        }
    }

    pub(super) fn end_in_column_group(&mut self, tag: Token) {
        match tag.name {
            N::COLGROUP => _ = self.close_part(),
            N::COL => {}
            N::TEMPLATE => self.end_template(),
            _ => {
                if self.close_part() {
                    self.end_tag(tag);
                }
            }
        }
    }

    pub(super) fn end_template(&mut self) {
        if self.stack.current().has(IN_TEMPLATE)
            && let Some(depth) =
                (1..=self.stack.depth).rfind(|&depth| self.stack[depth].html_name() == N::TEMPLATE)
        {
            self.pop_through_marker(depth);
        }
    }

    /// Closes the table or part that the mode comes from. In a template there may be none.
    pub(super) fn close_part(&mut self) -> bool {
        let names: &[N] = match self.mode() {
            Mode::Cell => &[N::TD, N::TH],
            Mode::Caption => &[N::CAPTION],
            Mode::Row => &[N::TR],
            Mode::TableBody => SECTIONS,
            Mode::ColumnGroup => &[N::COLGROUP],
            _ => &[N::TABLE],
        };
        let Some(depth) = names.iter().find_map(|&name| self.find(name, Scope::Table)) else { return false };
        if self.stack[depth].traits().is(MARKER) {
            self.pop_through_marker(depth)
        } else {
            self.pop_through(depth)
        }
        true
    }

    fn start_after_part(&mut self, tag: Token) {
        if self.close_part() {
            self.start_tag(tag);
        }
    }

    fn insert_table_part(&mut self, tag: Token) {
        while !self.stack.current().traits().is(FOSTERS) && !self.stack.current().is_wall(Scope::Table) {
            self.pop();
        }
        self.insert(tag);
    }

    fn imply_table_part(&mut self, part: N, tag: Token) {
        self.insert_table_part(self.implied(part));
        self.start_tag(tag);
    }

    /// Follows the body's rules with foster parenting on.
    pub(super) fn fostering(&mut self, rules: impl FnOnce(&mut Self)) {
        self.is_fostering = true;
        rules(self);
        self.is_fostering = false;
    }
}
