//! Writes blocks inside the quotes and list items that are open.

use std::fmt::Write;

use super::escape;
use crate::budget;

/// Deeper quotes and lists are not indented further, which keeps the output linear in the page.
const MOST_DEPTH: usize = 16;
/// A longer number does not start an item.
const LAST_NUMBER: u32 = 999_999_999;

#[derive(Default)]
pub(super) struct Containers {
    text: String,
    open: Vec<Container>,
}

struct Container {
    kind: Kind,
    /// The entry at which it ends.
    end: u32,
    /// The quote or the list's current item has no line yet.
    is_pending: bool,
}

enum Kind {
    Quote,
    /// An item lasts until the next, so that what pages put between two items belongs to the first.
    List {
        /// That of the next item that is written, if the list is ordered.
        number: Option<u32>,
        /// The width of the last marker, and 0 before the first.
        indent: usize,
    },
}

impl Containers {
    pub fn open_quote(&mut self, end: u32) {
        self.open(Container { kind: Kind::Quote, end, is_pending: true });
    }

    pub fn open_list(&mut self, number: Option<u32>, end: u32) {
        self.open(Container { kind: Kind::List { number, indent: 0 }, end, is_pending: false });
    }

    /// An item outside a list gets one, which ends at `list_end`.
    pub fn open_item(&mut self, list_end: impl FnOnce() -> u32) {
        let is_in_list = matches!(self.open.last(), Some(Container { kind: Kind::List { .. }, .. }));
        if !is_in_list && self.open.len() < MOST_DEPTH {
            self.open_list(None, list_end());
        }
        if let Some(Container { kind: Kind::List { .. }, is_pending, .. }) = self.open.last_mut() {
            *is_pending = true;
        }
    }

    fn open(&mut self, container: Container) {
        if self.open.len() < MOST_DEPTH {
            self.open.push(container);
        }
    }

    #[inline]
    pub fn ends_at(&self, index: u32) -> bool {
        self.open.last().is_some_and(|container| container.end <= index)
    }

    /// Closes those that end at the entry at `index`.
    pub fn close(&mut self, index: u32) {
        while self.ends_at(index) {
            self.open.pop();
        }
    }

    /// `text` is inline Markdown, with a line break for each hard one.
    pub fn push_paragraph(&mut self, text: &str) {
        self.start_block();
        for (number, line) in text.split('\n').enumerate() {
            if number > 0 {
                self.text.push_str("  ");
                self.start_line();
            }
            push_with_backslash(line, escape::block_marker(line), &mut self.text);
        }
    }

    pub fn push_heading(&mut self, level: usize, text: &str) {
        self.start_block();
        self.text.extend([&"######"[..level], " "]);
        push_with_backslash(text, escape::closing_hashes(text), &mut self.text);
    }

    pub fn push_code(&mut self, code: &str, language: &str) {
        let fence = escape::fence(code, 3);
        self.start_block();
        self.text.extend([&fence, language]);
        for line in code.split(['\n', '\r']) {
            self.start_line();
            if line.is_empty() {
                self.trim_line();
            }
            self.text.push_str(line);
        }
        self.start_line().push_str(&fence);
    }

    pub fn push_rule(&mut self) {
        // After a bullet, the dashes would swallow it.
        if !self.open.iter().any(|container| container.is_pending) {
            self.start_block().push_str("---");
        }
    }

    /// Parts a new block from the last, and gives the text to append its first line to.
    pub fn start_block(&mut self) -> &mut String {
        let started = self.open.iter().take_while(|container| !container.is_pending).count();
        if !self.text.is_empty() {
            if !self.is_tight(started) {
                self.push_prefix(started);
                self.trim_line();
            }
            self.text.push('\n');
        }
        for container in &mut self.open {
            container.push_marker(&mut self.text);
        }
        &mut self.text
    }

    /// Starts a later line of a block, and gives the text to append it to.
    pub fn start_line(&mut self) -> &mut String {
        self.push_prefix(self.open.len());
        &mut self.text
    }

    /// Whether the container at `depth` starts an item that needs no blank line before it.
    fn is_tight(&self, depth: usize) -> bool {
        let Some(Container { kind: Kind::List { number, indent }, .. }) = self.open.get(depth) else {
            return false;
        };
        let is_in_item =
            matches!(self.open[..depth].last(), Some(Container { kind: Kind::List { indent: 1.., .. }, .. }));
        // A list that starts with another number cannot interrupt a paragraph.
        *indent > 0 || is_in_item && matches!(number, None | Some(1))
    }

    fn push_prefix(&mut self, depth: usize) {
        self.text.push('\n');
        for container in &mut self.open[..depth] {
            container.push_marker(&mut self.text);
        }
    }

    fn trim_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
    }

    pub fn into_text(self) -> String {
        budget::take_text(self.text.len());
        self.text
    }
}

impl Container {
    /// Appends what it puts at the start of a line.
    fn push_marker(&mut self, text: &mut String) {
        let (is_first_line, start) = (std::mem::take(&mut self.is_pending), text.len());
        match &mut self.kind {
            Kind::Quote => text.push_str("> "),
            Kind::List { indent, .. } if !is_first_line => text.extend(std::iter::repeat_n(' ', *indent)),
            Kind::List { number, indent } => {
                match number {
                    Some(number) => _ = write!(text, "{}. ", (*number).min(LAST_NUMBER)),
                    None => text.push_str("- "),
                }
                (*number, *indent) = (number.map(|number| number.saturating_add(1)), text.len() - start);
            }
        }
    }
}

fn push_with_backslash(line: &str, before: Option<usize>, text: &mut String) {
    match before {
        Some(at) => text.extend([&line[..at], "\\", &line[at..]]),
        None => text.push_str(line),
    }
}
