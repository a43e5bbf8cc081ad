//! Groups, repeats, anchors and flags.

use super::class::{self, Atom, VERTICAL_SPACES};
use super::{Flags, SYNTAX};
use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid, push_literal};

const LINE_ENDS: &str = r"\n\r\x{85}\x{2028}\x{2029}";

pub(super) struct Translated {
    pub regex: String,
    /// Whether it uses what a linear-time engine lacks.
    pub backtracks: bool,
}

/// With `is_whole`, the caller anchors the result at both ends.
pub(super) fn translate(source: &str, is_whole: bool) -> Result<Translated, Mistake> {
    let mut translator = Translator {
        cursor: Cursor::new(SYNTAX, source),
        is_whole,
        flags: Flags::default(),
        output: String::new(),
        backtracks: false,
        names: Vec::new(),
        open: Vec::new(),
        last: None,
    };
    translator.translate()?;
    Ok(Translated { regex: translator.output, backtracks: translator.backtracks })
}

struct Translator<'t> {
    cursor: Cursor<'t>,
    is_whole: bool,
    flags: Flags,
    output: String,
    backtracks: bool,
    /// The name of each capture group so far, or nothing.
    names: Vec<&'t str>,
    open: Vec<OpenGroup>,
    /// Where in the output what a repeat would apply to starts.
    last: Option<usize>,
}

struct OpenGroup {
    in_source: usize,
    in_output: usize,
    /// The flags that hold again after it.
    outer: Flags,
}

impl<'t> Translator<'t> {
    fn translate(&mut self) -> Result<(), Mistake> {
        loop {
            class::skip_comments(&mut self.cursor, self.flags);
            let Some(c) = self.cursor.begin() else { break };
            match c {
                '*' | '+' | '?' => self.repeat(&c.to_string())?,
                '{' => self.counts().and_then(|counts| self.repeat(&counts))?,
                '(' => self.group()?,
                ')' => {
                    let group =
                        self.open.pop().ok_or_else(|| self.cursor.mistake("`)` has nothing to close"))?;
                    self.output.push(')');
                    (self.flags, self.last) = (group.outer, Some(group.in_output));
                }
                '|' => {
                    self.output.push('|');
                    self.last = None;
                }
                '.' if self.flags.dot_matches_all => self.push("(?s:.)"),
                '.' => self.push(&format!("[^{}]", self.line_ends())),
                '^' if self.flags.multiline => self.push_fancy(&format!(
                    r"(?:(?:\A|(?<=[{}])){}(?!\z))",
                    self.line_ends(),
                    self.not_in_crlf()
                )),
                '^' => self.push(r"\A"),
                '$' => self.end_of_line(self.flags.multiline),
                '[' => class::class(&mut self.cursor, self.flags, 0)
                    .map(|class| self.push_atom(Atom::Class(class)))?,
                '\\' => self.escape()?,
                _ => self.push_atom(Atom::Char(c)),
            }
        }
        self.open.pop().map_or(Ok(()), |group| {
            Err(invalid(SYNTAX, group.in_source..group.in_source + 1, "unclosed `(`"))
        })
    }

    fn push(&mut self, translated: &str) {
        self.last = Some(self.output.len());
        self.output.push_str(translated);
    }

    fn push_fancy(&mut self, translated: &str) {
        self.backtracks = true;
        self.push(translated);
    }

    fn push_atom(&mut self, atom: Atom) {
        let mut text = String::new();
        match atom {
            Atom::Char(c) if self.flags.spells_out_cases() && c.is_ascii_alphabetic() => {
                text.extend(['[', c.to_ascii_lowercase(), c.to_ascii_uppercase(), ']']);
            }
            Atom::Char(c) => push_literal(c, &mut text),
            Atom::Surrogate => text.push_str(class::NOTHING),
            Atom::Class(class) => text = class,
        }
        self.push(&if self.flags.ignores_case && self.flags.unicode_case {
            format!("(?i:{text})")
        } else {
            text
        });
    }

    fn line_ends(&self) -> &'static str {
        if self.flags.unix_lines { r"\n" } else { LINE_ENDS }
    }

    fn not_in_crlf(&self) -> &'static str {
        if self.flags.unix_lines { "" } else { r"(?!(?<=\r)\n)" }
    }

    /// Before a line break or the end. Unless `of_any_line`, only the break that ends the text counts.
    fn end_of_line(&mut self, of_any_line: bool) {
        // The common `^…$` stays linear: at the end of a whole match there is nothing to test.
        if self.is_whole
            && self.open.is_empty()
            && self.cursor.rest.chars().next().is_none_or(|next| next == '|')
        {
            return self.push(r"\z");
        }
        let crlf = if self.flags.unix_lines { "" } else { r"\r\n|" };
        let after = if of_any_line { "" } else { r"\z" };
        self.push_fancy(&format!(
            r"(?:{}(?=\z|(?:{crlf}[{}]){after}))",
            self.not_in_crlf(),
            self.line_ends()
        ));
    }

    fn repeat(&mut self, repeat: &str) -> Result<(), Mistake> {
        let start = self.last.take().ok_or_else(|| self.cursor.mistake("there is nothing to repeat"))?;
        self.output.push_str(repeat);
        class::skip_comments(&mut self.cursor, self.flags);
        if self.cursor.eat("+") {
            self.backtracks = true;
            self.output.insert_str(start, "(?>");
            self.output.push(')');
        } else if self.cursor.eat("?") {
            self.output.push('?');
        }
        Ok(())
    }

    /// Reads what follows a `{`.
    fn counts(&mut self) -> Result<String, Mistake> {
        let counts = self.cursor.until('}').unwrap_or_default();
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let fits = |least: u32| most.is_empty() || most.parse().is_ok_and(|most: u32| least <= most);
        match least.parse().is_ok_and(fits) {
            true => Ok(format!("{{{counts}}}")),
            false => Err(self.cursor.mistake("bad repeat counts")),
        }
    }

    fn escape(&mut self) -> Result<(), Mistake> {
        let before = self.cursor.rest;
        match self.cursor.next() {
            Some('A' | 'G') => self.push(r"\A"),
            Some('z') => self.push(r"\z"),
            Some('Z') => self.end_of_line(false),
            Some(c @ ('b' | 'B')) => self.push(&format!(r"\{c}")),
            Some('R') => self.push(&format!(r"(?:\r\n|[{VERTICAL_SPACES}])")),
            Some('Q') => class::quoted(&mut self.cursor).chars().for_each(|c| self.push_atom(Atom::Char(c))),
            Some('k') if self.cursor.eat("<") => {
                let name = self.cursor.until('>').filter(|name| !name.is_empty());
                let index = self.names.iter().position(|&known| Some(known) == name);
                self.back_reference(
                    1 + index.ok_or_else(|| self.cursor.mistake("there is no such group before this"))?,
                );
            }
            Some(first @ '1'..='9') => {
                // A further digit belongs to the number only if there is such a group.
                let mut number = first as usize - '0' as usize;
                while let Some(digit) = self.cursor.rest.chars().next().and_then(|c| c.to_digit(10))
                    && number * 10 + digit as usize <= self.names.len()
                {
                    number = number * 10 + digit as usize;
                    self.cursor.next();
                }
                self.back_reference(number);
            }
            _ => {
                self.cursor.rest = before;
                class::escape(&mut self.cursor, self.flags).map(|atom| self.push_atom(atom))?;
            }
        }
        Ok(())
    }

    fn back_reference(&mut self, number: usize) {
        self.push_fancy(&format!(r"(?{}:\k<{number}>)", if self.flags.ignores_case { "i" } else { "" }));
    }

    /// Reads what follows a `(`.
    fn group(&mut self) -> Result<(), Mistake> {
        let group =
            OpenGroup { in_source: self.cursor.start, in_output: self.output.len(), outer: self.flags };
        self.last = None;
        if let Some(kind) = ["?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.cursor.eat(kind)) {
            self.backtracks = true;
            self.output.extend(["(", kind]);
        } else if self.cursor.eat("?<") {
            let is_name = |name: &&str| {
                name.starts_with(|c: char| c.is_ascii_alphabetic())
                    && name.chars().all(|c| c.is_ascii_alphanumeric())
                    && !self.names.contains(name)
            };
            let name = self.cursor.until('>').filter(is_name);
            self.names.push(name.ok_or_else(|| {
                self.cursor.mistake("a group's name must be letters and digits that no other has")
            })?);
            self.output.push('(');
        } else if !self.cursor.eat("?") {
            self.names.push("");
            self.output.push('(');
        } else if self.set_flags()? == ':' {
            self.output.push_str("(?:");
        } else {
            return Ok(());
        }
        self.open.push(group);
        Ok(())
    }

    /// Reads flags, and gives the `:` or `)` that ends them.
    fn set_flags(&mut self) -> Result<char, Mistake> {
        let mut value = true;
        loop {
            match self.cursor.next() {
                Some(end @ (':' | ')')) => return Ok(end),
                Some('-') if value => value = false,
                Some('i') => self.flags.ignores_case = value,
                Some('u') => self.flags.unicode_case = value,
                Some('U') => (self.flags.unicode_classes, self.flags.unicode_case) = (value, value),
                Some('m') => self.flags.multiline = value,
                Some('s') => self.flags.dot_matches_all = value,
                Some('d') => self.flags.unix_lines = value,
                Some('x') => self.flags.verbose = value,
                _ => return Err(self.cursor.mistake("unknown kind of group; the flags are `idmsuxU`")),
            }
        }
    }
}
