//! Opens and closes elements, on the stack and the tape together.

use super::Builder;
use super::context::*;
use super::repair::Place;
use super::stack::OpenElement;
use super::traits::{FORMATTING, FOSTERS, IMPLIED_END, MARKER, Scope, Traits, state_inside};
use crate::html::tape::{EntryKind, Namespace};
use crate::html::tokenizer::{State, Token, TokenKind};
use crate::{Name, Text, TextKind, decode};

impl<'s> Builder<'s> {
    /// A start tag that is not written.
    pub(super) fn implied(&self, name: Name) -> Token {
        let at = self.writer.at as usize;
        Token { kind: TokenKind::StartTag, name, start: at, end: at }
    }

    pub(super) fn insert_implied(&mut self, name: Name) {
        self.insert(self.implied(name));
    }

    /// Inserts an HTML element. One that is void or holds only text is ended too.
    pub(super) fn insert(&mut self, tag: Token) {
        let traits = Traits::of(tag.name);
        self.foster_if_misplaced();
        let entry = self.writer.push_token(EntryKind::Open, tag);
        if traits.is_void {
            self.writer.tape.entries[entry as usize].close = entry;
            return self.end_fostering();
        }
        match state_inside(tag.name) {
            State::Data => {}
            State::Plaintext => (self.tokenizer.state, self.is_plaintext) = (State::Plaintext, true),
            state => return self.finish_text_element(entry, tag.name, state),
        }
        self.stack.push(OpenElement::html(entry, tag.name, 0));
        if traits.is(MARKER) && self.has_formatting_to_reopen() {
            self.track();
        }
    }

    fn finish_text_element(&mut self, entry: u32, name: Name, state: State) {
        self.tokenizer.state = state;
        let end_tag = self.tokenizer.next(self.source.as_bytes());
        if name == Name::TEXTAREA {
            self.drop_newline(end_tag.start as u32);
        }
        self.writer.keep_text(end_tag.start as u32, state.text_kind());
        self.writer.close(entry, name, Namespace::Html, end_tag.end as u32);
        self.end_fostering();
    }

    /// If what comes next is misplaced in a table, begins a detour to where it belongs.
    #[inline]
    pub(super) fn foster_if_misplaced(&mut self) {
        if !self.is_fostering || !self.stack.current().traits().is(FOSTERS) {
            return;
        }
        let depth = self.stack.depth;
        let holder = (1..=depth).rfind(|&depth| self.stack[depth].is_wall(Scope::Table)).unwrap_or(0);
        let place = match self.stack[holder].name {
            Name::TABLE => Place::Before(self.stack[holder].entry),
            _ => Place::After(self.stack[holder + 1].entry),
        };
        if let Some(hazards) = &mut self.hazards {
            hazards.begin_fostering(self.writer.at, self.writer.tape[self.stack[holder].entry].start);
        }
        self.fostered.push((depth, self.writer.begin_detour(place)));
    }

    /// Ends the detour if the misplaced content is complete.
    #[inline]
    pub(super) fn end_fostering(&mut self) {
        if let Some((_, detour)) = self.fostered.pop_if(|(depth, _)| *depth == self.stack.depth) {
            self.writer.end_detour(detour);
            if let Some(hazards) = &mut self.hazards {
                hazards.end_fostering(self.writer.at);
            }
        }
    }

    /// Pops the current element, which stays in the list if it is a formatting element or a marker.
    #[inline]
    pub(super) fn pop(&mut self) {
        let current = self.stack.current();
        if !current.has(TRACKED) && current.traits().is(FORMATTING | MARKER) {
            self.track();
        }
        self.pop_unlisted();
    }

    /// Pops the current element, without first letting the list take it in.
    pub(super) fn pop_unlisted(&mut self) {
        loop {
            let open = self.stack.current();
            if !open.has(GAP) {
                self.writer.close(open.entry, open.name, open.namespace, self.writer.at);
            }
            self.stack.depth -= 1;
            if !self.stack.current().has(REMOVED) {
                return self.end_fostering();
            }
        }
    }

    /// Pops the element at `depth` and all inside it.
    pub(super) fn pop_through(&mut self, depth: usize) {
        while self.stack.depth >= depth {
            self.pop();
        }
    }

    /// Pops through an element that has a marker, and clears the list up to the last marker.
    pub(super) fn pop_through_marker(&mut self, depth: usize) {
        self.pop_through(depth + 1);
        if self.stack.current().has(TRACKED) {
            self.formatting.clear_to_marker();
        }
        self.pop_unlisted();
    }

    /// Pops through the innermost element with one of `names`, which the context says is open.
    pub(super) fn pop_through_any(&mut self, names: &[Name]) {
        if let Some(depth) =
            (1..=self.stack.depth).rfind(|&depth| names.contains(&self.stack[depth].html_name()))
        {
            self.pop_through(depth);
        }
    }

    pub(super) fn remove_from_stack(&mut self, depth: usize) {
        if depth == self.stack.depth { self.pop_unlisted() } else { self.stack.remove(depth) }
    }

    /// The standard's "generate implied end tags".
    pub(super) fn imply_end_tags(&mut self, except: Name) {
        while self.stack.current().traits().is(IMPLIED_END) && self.stack.current().name != except {
            self.pop();
        }
    }

    #[inline]
    pub(super) fn close_paragraph(&mut self) {
        if self.stack.current().has(P_IN_SCOPE) {
            self.pop_through_any(&[Name::P]);
        }
    }

    /// The depth of the innermost element with a known name, if it is in `scope`.
    pub(super) fn find(&mut self, name: Name, scope: Scope) -> Option<usize> {
        self.find_start_of(self.implied(name), scope)
    }

    pub(super) fn find_any(&mut self, names: &[Name], scope: Scope) -> Option<usize> {
        names.iter().filter_map(|&name| self.find(name, scope)).max()
    }

    /// The depth of the innermost element with the name of `tag`, if it is in `scope`.
    pub(super) fn find_start_of(&mut self, tag: Token, scope: Scope) -> Option<usize> {
        self.stack.find(tag.name, tag.start, scope, self.source, &self.writer.tape)
    }

    /// Pops through the element that an end tag names, if it is in `scope`, and says whether it was.
    pub(super) fn close_in_scope(&mut self, tag: Token, scope: Scope) -> bool {
        self.find_start_of(tag, scope).map(|depth| self.pop_through(depth)).is_some()
    }

    pub(super) fn attribute(&self, tag: Token, name: &str) -> Option<Text<'s>> {
        attribute(self.source, tag.start, name)
    }
}

/// An attribute of the tag that is written at `tag`.
pub(super) fn attribute<'s>(source: &'s str, tag: usize, name: &str) -> Option<Text<'s>> {
    let mut attributes = crate::html::tokenizer::Attributes::of_tag(source.as_bytes(), tag);
    let found = attributes.find(|attribute| source[attribute.name.clone()].eq_ignore_ascii_case(name))?;
    Some(decode(&source[found.value], TextKind::Attribute))
}
