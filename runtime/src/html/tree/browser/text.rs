//! Text, in every mode. Most is left where it is, unread.

use std::ops::Range;

use super::context::Mode;
use super::traits::FOSTERS;
use super::{Builder, Postponed};
use crate::html::decode::decode_first;
use crate::html::tokenizer::{Token, TokenKind};
use crate::simd::near::{self, Bytes};
use crate::{Name, TextKind};

/// Where the spaces, tabs and line ends at the start of `range` end.
#[inline(always)]
pub(super) fn literal_spaces_end(input: &[u8], range: Range<u32>) -> u32 {
    let others =
        |bytes: Bytes| !(bytes.equal(b' ') | bytes.equal(b'\n') | bytes.equal(b'\t') | bytes.equal(b'\r'));
    let first = near::places::<16>(input, range.start as usize..range.end as usize, others).next();
    first.map_or(range.end, |first| first as u32)
}

impl Builder<'_> {
    /// Places the text before the next token, and gives that token.
    #[inline]
    pub(super) fn read_past_text(&mut self) -> Token {
        self.tokenizer.syntax.cdata = self.stack.current().is_foreign() && !self.text_reopens_html();
        let token = self.tokenizer.next(self.source.as_bytes());
        if token.kind == TokenKind::Ignored {
            return self.read_past_broken_text(token);
        }
        self.text(token.start as u32, false);
        self.drops_newline = false;
        token
    }

    /// Whether the text that comes next will make an HTML element the current one.
    fn text_reopens_html(&self) -> bool {
        let rest = &self.source.as_bytes()[self.writer.at as usize..];
        !self.is_in_foreign()
            && self.has_formatting_to_reopen()
            && !rest.iter().skip_while(|&&byte| byte == 0).take(2).eq(b"<!")
    }

    /// Text on both sides of `</>` is one run, which stays in a table or leaves it as a whole.
    #[cold]
    fn read_past_broken_text(&mut self, first_break: Token) -> Token {
        let mut tokens = vec![first_break];
        let mut last = first_break;
        while last.kind == TokenKind::Ignored {
            last = self.tokenizer.next(self.source.as_bytes());
            tokens.push(last);
        }
        let starts = std::iter::once(self.writer.at).chain(tokens.iter().map(|token| token.end as u32));
        let is_visible = starts.zip(&tokens).any(|(start, token)| self.is_visible(start..token.start as u32));
        for token in tokens {
            self.text(token.start as u32, is_visible);
            if token.kind == TokenKind::Ignored {
                self.pass(token);
            }
        }
        self.drops_newline = false;
        last
    }

    /// Places the text up to `end`.
    #[inline]
    fn text(&mut self, end: u32, is_in_visible_run: bool) {
        if self.drops_newline && self.writer.at < end {
            self.drops_newline = false;
            self.drop_newline(end);
        }
        while self.writer.at < end {
            match self.mode() {
                _ if self.is_in_foreign() => self.keep_visible_text(end, TextKind::Rcdata),
                Mode::Body | Mode::Cell | Mode::Caption | Mode::Template => self.text_in_body(end),
                Mode::Table | Mode::TableBody | Mode::Row => self.text_in_table(end, is_in_visible_run),
                mode => self.text_outside_body(mode, end),
            }
        }
    }

    #[inline]
    fn text_in_body(&mut self, end: u32) {
        let kind = if self.is_plaintext { TextKind::Raw } else { TextKind::DataWithoutNuls };
        self.insert_text(end, kind);
    }

    #[inline]
    fn insert_text(&mut self, end: u32, kind: TextKind) {
        let text = &self.source.as_bytes()[self.writer.at as usize..end as usize];
        if self.has_formatting_to_reopen() && !(kind.drops_nuls() && text.iter().all(|&byte| byte == 0)) {
            self.reopen_formatting();
        }
        self.foster_if_misplaced();
        self.keep_visible_text(end, kind);
        self.end_fostering();
    }

    #[inline]
    fn keep_visible_text(&mut self, end: u32, kind: TextKind) {
        self.allows_frameset = self.allows_frameset && !self.is_visible(self.writer.at..end);
        self.writer.keep_text(end, kind);
    }

    fn text_in_table(&mut self, end: u32, is_in_visible_run: bool) {
        let current = self.stack.current();
        let takes_spaces = current.traits().is(FOSTERS) || current.html_name() == Name::TEMPLATE;
        if takes_spaces && !is_in_visible_run && !self.is_visible(self.writer.at..end) {
            self.writer.keep_text(end, TextKind::DataWithoutNuls);
        } else {
            self.fostering(|builder| builder.text_in_body(end));
        }
    }

    /// Places the leading white space, or else deals with the first other character.
    fn text_outside_body(&mut self, mode: Mode, end: u32) {
        use Mode::*;
        let start = self.writer.at;
        let spaces_end = self.spaces_end(start..end);
        match mode {
            Initial | BeforeHtml | BeforeHead if spaces_end > start => self.writer.skip_to(spaces_end),
            AfterHead if spaces_end > start => {
                self.later_in_html.push(Postponed::Text(start..spaces_end));
                self.writer.skip_to(spaces_end);
            }
            AfterBody | AfterAfterBody | AfterAfterFrameset if spaces_end > start => {
                self.text_in_body(spaces_end)
            }
            _ if spaces_end > start => self.writer.keep_text(spaces_end, TextKind::DataWithoutNuls),
            ColumnGroup if self.close_part() => {}
            ColumnGroup | Frameset | AfterFrameset | AfterAfterFrameset => {
                let mut at = start;
                while let Some((c, next)) = self.char_at(at..end)
                    && !c.is_ascii_whitespace()
                {
                    at = next;
                }
                self.writer.skip_to(at);
            }
            _ => self.move_towards_body(mode),
        }
    }

    pub(super) fn cdata(&mut self, opening: Token) {
        let closing = self.tokenizer.next(self.source.as_bytes());
        self.writer.skip_to(opening.end as u32);
        let end = closing.start as u32;
        if self.is_in_foreign() {
            self.keep_visible_text(end, TextKind::Raw);
        } else {
            self.insert_text(end, TextKind::CdataWithoutNuls);
        }
        // There are no references here, so even one for a space is visible.
        self.allows_frameset = self.allows_frameset && !self.source[opening.end..closing.start].contains('&');
        self.writer.skip_to(closing.end as u32);
    }

    /// Drops a line end that comes next, before `end`.
    pub(super) fn drop_newline(&mut self, end: u32) {
        if let Some(('\n', next)) = self.char_at(self.writer.at..end) {
            self.writer.skip_to(next);
        }
    }

    /// Whether text has anything but white space and NULs.
    fn is_visible(&self, mut text: Range<u32>) -> bool {
        loop {
            text.start = self.spaces_end(text.clone());
            if text.is_empty() || self.source.as_bytes()[text.start as usize] != 0 {
                return !text.is_empty();
            }
            text.start += 1;
        }
    }

    /// Where the white space at the start of `text` ends, references to it included.
    fn spaces_end(&self, mut text: Range<u32>) -> u32 {
        loop {
            text.start = literal_spaces_end(self.source.as_bytes(), text.clone());
            match self.char_at(text.clone()) {
                Some((c, next)) if c.is_ascii_whitespace() => text.start = next,
                _ => return text.start,
            }
        }
    }

    /// The first character of `text`, and where the next one starts.
    fn char_at(&self, text: Range<u32>) -> Option<(char, u32)> {
        let source =
            Some(&self.source[text.start as usize..text.end as usize]).filter(|text| !text.is_empty())?;
        let decoded = decode_first(source, TextKind::Data);
        Some((decoded.first, text.start + decoded.length as u32))
    }
}
