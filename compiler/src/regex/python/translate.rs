//! Groups, repeats, anchors and flags.

use super::SYNTAX;
use super::atom::{self, Atom, Flags};
use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid};

pub(super) fn translate(source: &str, dot_matches_newline: bool) -> Result<String, Mistake> {
    let mut flags = Flags { dot_matches_newline, ..Flags::default() };
    // A flag holds for what precedes it too, so each new one starts the translation again.
    loop {
        let output = String::from(if flags.ignores_case && flags.unicode { "(?i)" } else { "" });
        let cursor = Cursor::new(SYNTAX, source);
        let mut translator =
            Translator { cursor, flags, output, names: Vec::new(), open: Vec::new(), last: Last::Nothing };
        let outcome = translator.translate();
        if translator.flags == flags {
            return outcome.map(|()| translator.output);
        }
        flags = translator.flags;
    }
}

struct Translator<'t> {
    cursor: Cursor<'t>,
    flags: Flags,
    output: String,
    /// The name of each capture group so far, or nothing.
    names: Vec<&'t str>,
    open: Vec<OpenGroup>,
    last: Last,
}

struct OpenGroup {
    start: usize,
    number: Option<usize>,
}

/// What a repeat would apply to.
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    Something,
    Repeat,
}

impl<'t> Translator<'t> {
    fn translate(&mut self) -> Result<(), Mistake> {
        while let Some(c) = self.cursor.begin() {
            match c {
                ' ' | '\t'..='\r' if self.flags.verbose => {}
                '#' if self.flags.verbose => {
                    self.cursor.rest = self.cursor.rest.split_once('\n').unwrap_or_default().1
                }
                '*' | '+' | '?' => self.repeat(&c.to_string())?,
                '{' => match self.counts()? {
                    Some(counts) => self.repeat(&counts)?,
                    None => self.push_atom(Atom::Char(c)),
                },
                '(' => self.group()?,
                ')' => {
                    self.open.pop().ok_or_else(|| self.cursor.mistake("`)` has nothing to close"))?;
                    self.push(")", Last::Something);
                }
                '|' => self.push("|", Last::Nothing),
                '.' => {
                    self.push(if self.flags.dot_matches_newline { "(?s:.)" } else { "." }, Last::Something)
                }
                '^' => self.push(if self.flags.multiline { "(?m:^)" } else { r"\A" }, Last::Nothing),
                '$' => self.push(if self.flags.multiline { "(?m:$)" } else { r"(?=\n?\z)" }, Last::Nothing),
                '[' => atom::class(&mut self.cursor, self.flags).map(|class| self.push_atom(class))?,
                '\\' => self.escape()?,
                _ => self.push_atom(Atom::Char(c)),
            }
        }
        self.open
            .pop()
            .map_or(Ok(()), |OpenGroup { start, .. }| Err(invalid(SYNTAX, start..start + 1, "unclosed `(`")))
    }

    fn push(&mut self, translated: &str, last: Last) {
        self.output.push_str(translated);
        self.last = last;
    }

    fn push_atom(&mut self, atom: Atom) {
        atom.push(self.flags, &mut self.output);
        self.last = Last::Something;
    }

    fn repeat(&mut self, repeat: &str) -> Result<(), Mistake> {
        match self.last {
            Last::Nothing => return Err(self.cursor.mistake("there is nothing to repeat")),
            Last::Repeat => return Err(self.cursor.mistake("a repeat cannot be repeated")),
            Last::Something => self.push(repeat, Last::Repeat),
        }
        self.output.extend(self.cursor.eat("?").then_some('?'));
        Ok(())
    }

    /// Reads what follows a `{`, if that opens a repeat.
    fn counts(&mut self) -> Result<Option<String>, Mistake> {
        let before = self.cursor.rest;
        let least = self.cursor.digits(usize::MAX, 10);
        let most = if self.cursor.eat(",") { self.cursor.digits(usize::MAX, 10) } else { least };
        if before.starts_with('}') || !self.cursor.eat("}") {
            self.cursor.rest = before;
            return Ok(None);
        }
        let count = |digits: &str| (!digits.is_empty()).then(|| digits.parse::<u32>()).transpose();
        match (count(least).map(Option::unwrap_or_default), count(most)) {
            (Ok(least), Ok(None)) => Ok(Some(format!("{{{least},}}"))),
            (Ok(least), Ok(Some(most))) if least <= most => Ok(Some(format!("{{{least},{most}}}"))),
            _ => Err(self.cursor.mistake("bad repeat counts")),
        }
    }

    fn escape(&mut self) -> Result<(), Mistake> {
        let word = format!("[{}]", self.flags.word_members());
        if self.cursor.eat("A") {
            self.push(r"\A", Last::Nothing);
        } else if self.cursor.eat("Z") {
            self.push(r"\z", Last::Nothing);
        } else if self.cursor.eat("b") {
            self.push(&format!("(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"), Last::Nothing);
        } else if self.cursor.eat("B") {
            self.push(&format!("(?:(?<={word})(?={word})|(?<!{word})(?!{word}))"), Last::Nothing);
        } else if let Some(c) = self.cursor.octal(false) {
            self.push_atom(Atom::Char(c));
        } else {
            match self.cursor.digits(2, 10) {
                "" => atom::escape(&mut self.cursor, self.flags).map(|atom| self.push_atom(atom))?,
                number => self.back_reference(number)?,
            }
        }
        Ok(())
    }

    fn back_reference(&mut self, name: &str) -> Result<(), Mistake> {
        let number = self.group_number(name)?;
        if self.open.iter().any(|group| group.number == Some(number)) {
            return Err(self.cursor.mistake("a group cannot refer to itself"));
        }
        let flag = if self.flags.ignores_case { "i" } else { "" };
        self.push(&format!(r"(?{flag}:\k<{number}>)"), Last::Something);
        Ok(())
    }

    fn group_number(&self, name: &str) -> Result<usize, Mistake> {
        let named =
            || self.names.iter().position(|&known| known == name && !name.is_empty()).map(|index| index + 1);
        let number =
            name.parse().ok().or_else(named).filter(|number| (1..=self.names.len()).contains(number));
        number.ok_or_else(|| self.cursor.mistake(&format!("there is no group `{name}` before this")))
    }

    fn until(&mut self, end: char) -> Result<&'t str, Mistake> {
        self.cursor.until(end).ok_or_else(|| self.cursor.mistake(&format!("`{end}` is missing")))
    }

    /// Reads what follows a `(`.
    fn group(&mut self) -> Result<(), Mistake> {
        if !self.cursor.eat("?") {
            self.names.push("");
            self.open_group("(", Some(self.names.len()));
        } else if let Some(kind) = [":", "=", "!", "<=", "<!"].into_iter().find(|kind| self.cursor.eat(kind))
        {
            self.open_group(&format!("(?{kind}"), None);
        } else if self.cursor.eat("P<") {
            self.named_group()?;
        } else if self.cursor.eat("P=") {
            self.until(')').and_then(|name| self.back_reference(name))?;
        } else if self.cursor.eat("(") {
            let number = self.until(')').and_then(|name| self.group_number(name))?;
            self.open_group(&format!("(?({number})"), None);
        } else if self.cursor.eat("#") {
            self.until(')')?;
        } else {
            self.set_flags()?;
        }
        Ok(())
    }

    fn named_group(&mut self) -> Result<(), Mistake> {
        let name = self.until('>')?;
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name || self.names.contains(&name) {
            return Err(self.cursor.mistake("a group's name must be an identifier that no other has"));
        }
        self.names.push(name);
        self.open_group(&format!("(?P<{name}>"), Some(self.names.len()));
        Ok(())
    }

    fn open_group(&mut self, opening: &str, number: Option<usize>) {
        self.open.push(OpenGroup { start: self.cursor.start, number });
        self.push(opening, Last::Nothing);
    }

    fn set_flags(&mut self) -> Result<(), Mistake> {
        let letters = self.until(')')?;
        if letters.is_empty() || !letters.chars().all(|letter| "imsxuL".contains(letter)) {
            return Err(self
                .cursor
                .mistake("unknown kind of group; the flags are `i`, `m`, `s`, `x` and `u`"));
        }
        self.flags.ignores_case |= letters.contains('i');
        self.flags.multiline |= letters.contains('m');
        self.flags.dot_matches_newline |= letters.contains('s');
        self.flags.verbose |= letters.contains('x');
        self.flags.unicode |= letters.contains('u');
        Ok(())
    }
}
