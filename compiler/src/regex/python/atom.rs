//! Characters, escapes and classes.

use super::SYNTAX;
use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid, push_literal, push_range};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flags {
    pub ignores_case: bool,
    pub multiline: bool,
    pub dot_matches_newline: bool,
    pub verbose: bool,
    pub unicode: bool,
}

impl Flags {
    /// Without `(?u)` only ASCII letters have two cases, which the engine has no flag for.
    fn spells_out_cases(self) -> bool {
        self.ignores_case && !self.unicode
    }

    pub fn word_members(self) -> &'static str {
        if self.unicode { r"\p{L}\p{N}_" } else { "0-9A-Za-z_" }
    }
}

/// What an escape, or a character in a class, stands for.
pub(super) enum Atom {
    Char(char),
    /// Already translated.
    Class(String),
}

impl Atom {
    /// Appends its translation outside a class.
    pub fn push(self, flags: Flags, output: &mut String) {
        match self {
            Atom::Char(c) if flags.spells_out_cases() && c.is_ascii_alphabetic() => {
                output.extend(['[', c.to_ascii_lowercase(), c.to_ascii_uppercase(), ']']);
            }
            Atom::Char(c) => push_literal(c, output),
            Atom::Class(class) => output.push_str(&class),
        }
    }
}

pub(super) fn control_char(letter: char) -> Option<char> {
    "abfnrtv".find(letter).and_then(|index| "\x07\x08\x0C\n\r\t\x0B".chars().nth(index))
}

/// Reads what follows a backslash, which is neither an anchor nor a back-reference.
pub(super) fn escape(cursor: &mut Cursor<'_>, flags: Flags) -> Result<Atom, Mistake> {
    if let Some(c) = cursor.octal(true) {
        return Ok(Atom::Char(c));
    }
    let c = cursor.next().ok_or_else(|| cursor.mistake("it ends in `\\`"))?;
    let members = match c {
        'w' | 'W' => flags.word_members(),
        'd' | 'D' if flags.unicode => r"\p{Nd}",
        'd' | 'D' => "0-9",
        's' | 'S' if flags.unicode => r"\s\x1C-\x1F",
        's' | 'S' => r"\t-\r ",
        'x' => {
            let digits = Some(cursor.digits(2, 16)).filter(|digits| digits.len() == 2);
            let code = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
            return code
                .map(|code| Atom::Char(code.into()))
                .ok_or_else(|| cursor.mistake("bad character code"));
        }
        _ => return Ok(Atom::Char(control_char(c).unwrap_or(c))),
    };
    Ok(Atom::Class(format!("[{}{members}]", if c.is_uppercase() { "^" } else { "" })))
}

/// Reads what follows a `[`.
pub(super) fn class(cursor: &mut Cursor<'_>, flags: Flags) -> Result<Atom, Mistake> {
    let opening = cursor.start;
    let member = |c: Option<char>, cursor: &mut Cursor<'_>| match c {
        Some('\\') => escape(cursor, flags),
        Some(c) => Ok(Atom::Char(c)),
        None => Err(invalid(SYNTAX, opening..opening + 1, "unclosed `[`")),
    };
    let negation = if cursor.eat("^") { "^" } else { "" };
    let mut members = String::new();
    // A `]` that comes first is an ordinary character.
    while members.is_empty() || !cursor.eat("]") {
        let low = member(cursor.begin(), cursor)?;
        let is_range = !cursor.rest.starts_with("-]") && cursor.eat("-");
        let high = if is_range { Some(member(cursor.next(), cursor)?) } else { None };
        match (low, high) {
            (Atom::Class(class), None) => members.push_str(&class),
            (Atom::Char(c), None) => push_range(c, c, flags.spells_out_cases(), &mut members),
            (Atom::Char(low), Some(Atom::Char(high))) if low <= high => {
                push_range(low, high, flags.spells_out_cases(), &mut members)
            }
            _ => return Err(cursor.mistake("bad range in a class")),
        }
    }
    Ok(Atom::Class(format!("[{negation}{members}]")))
}
