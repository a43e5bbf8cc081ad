//! Translates Go's regular expressions to the runtime's.

use std::fmt::Write;

use scrapec_runtime::Regex;

use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid};

const SYNTAX: &str = "Go (RE2)";
const MOST_REPEATS: u32 = 1000;
/// The runtime compiles groups by recursion, perhaps deep inside a query that is running.
const MAX_GROUP_DEPTH: usize = 64;
const FLAGS: [char; 4] = ['i', 'm', 's', 'U'];
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

pub(crate) fn compile(source: &str) -> Result<Regex, Mistake> {
    let mut translator =
        Translator { source, cursor: Cursor::new(SYNTAX, source), output: String::new(), groups: Vec::new() };
    translator.translate()?;
    Regex::new(&translator.output).map_err(|reason| invalid(SYNTAX, 0..source.len(), &reason))
}

struct Translator<'t> {
    source: &'t str,
    cursor: Cursor<'t>,
    output: String,
    /// Where each open group starts.
    groups: Vec<usize>,
}

/// What an escape, or a character in a class, stands for.
enum Atom {
    Char(char),
    /// Already translated.
    Class(String),
}

/// What a repeat would apply to.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Something,
    Repeat,
}

impl Translator<'_> {
    fn push(&mut self, atom: Atom) {
        match atom {
            Atom::Class(class) => self.output.push_str(&class),
            Atom::Char(c) if "\\.+*?()|[]{}^$&-~:".contains(c) => self.output.extend(['\\', c]),
            Atom::Char(c) if c.is_control() => _ = write!(self.output, "\\x{{{:X}}}", u32::from(c)),
            Atom::Char(c) => self.output.push(c),
        }
    }

    fn translate(&mut self) -> Result<(), Mistake> {
        let mut last = Last::Nothing;
        while !self.cursor.rest.is_empty() {
            self.cursor.start = self.cursor.offset();
            last = match self.repeat()? {
                true if last == Last::Nothing => {
                    return Err(self.cursor.mistake("there is nothing to repeat"));
                }
                true if last == Last::Repeat => {
                    return Err(self.cursor.mistake("a repeat cannot be repeated"));
                }
                true => Last::Repeat,
                false => self.operand()?,
            };
        }
        self.groups.pop().map_or(Ok(()), |start| Err(invalid(SYNTAX, start..start + 1, "unclosed `(`")))
    }

    /// Copies a repeat, if one comes next. A `{` that opens none is an ordinary character.
    fn repeat(&mut self) -> Result<bool, Mistake> {
        if !["*", "+", "?"].iter().any(|mark| self.cursor.eat(mark)) {
            let Some(inside) = self.cursor.rest.strip_prefix('{') else { return Ok(false) };
            let (counts, after) =
                inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(0));
            let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
            let is_padded = [least, most].iter().any(|count| count.len() > 1 && count.starts_with('0'));
            let Some(after) =
                after.strip_prefix('}').filter(|_| !least.is_empty() && !most.contains(',') && !is_padded)
            else {
                return Ok(false);
            };
            self.cursor.rest = after;
            if [least, most].iter().any(|count| {
                !count.is_empty() && !count.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)
            }) {
                return Err(self.cursor.mistake("a repeat count is over 1000"));
            }
        }
        self.cursor.eat("?");
        self.output.push_str(&self.source[self.cursor.start..self.cursor.offset()]);
        Ok(true)
    }

    fn operand(&mut self) -> Result<Last, Mistake> {
        if self.cursor.eat("\\Q") {
            let (quoted, rest) = self.cursor.rest.split_once("\\E").unwrap_or((self.cursor.rest, ""));
            self.cursor.rest = rest;
            quoted.chars().for_each(|c| self.push(Atom::Char(c)));
            return Ok(Last::Something);
        }
        let anchors = [("\\b", "(?-u:\\b)"), ("\\B", "(?-u:\\B)"), ("\\A", "\\A"), ("\\z", "\\z")];
        if let Some((_, anchor)) = anchors.iter().find(|(escape, _)| self.cursor.eat(escape)) {
            self.output.push_str(anchor);
            return Ok(Last::Something);
        }
        match self.cursor.rest.chars().next() {
            Some('(') => return self.group().map(|()| Last::Nothing),
            Some('[') => self.class()?,
            Some(c @ (')' | '|' | '.' | '^' | '$')) => {
                self.output.extend(self.cursor.rest.chars().next());
                self.cursor.next();
                if c == ')' && self.groups.pop().is_none() {
                    return Err(self.cursor.mistake("`)` has nothing to close"));
                }
                return Ok(if c == '|' { Last::Nothing } else { Last::Something });
            }
            _ => self.atom().map(|atom| self.push(atom))?,
        }
        Ok(Last::Something)
    }

    fn group(&mut self) -> Result<(), Mistake> {
        if ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| self.cursor.eat(opening)) {
            return Err(self.cursor.mistake("look-around is not supported"));
        }
        if self.cursor.eat("(?P<") || self.cursor.eat("(?<") {
            // Groups are only ever used by number, and Go allows names that the runtime does not.
            let after = self.cursor.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let is_named = after.len() < self.cursor.rest.len();
            self.cursor.rest = after
                .strip_prefix('>')
                .filter(|_| is_named)
                .ok_or_else(|| self.cursor.mistake("bad group name"))?;
            self.output.push('(');
        } else if self.cursor.eat("(?") {
            let end = self.flags()?;
            if end == ')' {
                return Ok(());
            }
        } else {
            self.cursor.next();
            self.output.push('(');
        }
        if self.groups.len() == MAX_GROUP_DEPTH {
            return Err(Mistake::too_deep(self.cursor.start..self.cursor.offset(), MAX_GROUP_DEPTH));
        }
        self.groups.push(self.cursor.start);
        Ok(())
    }

    /// Copies the flags after `(?`, each once as the runtime wants them, and gives the mark that ends them.
    fn flags(&mut self) -> Result<char, Mistake> {
        let mut letters = || {
            let written = self.cursor.rest;
            self.cursor.rest = written.trim_start_matches(FLAGS);
            (&written[..written.len() - self.cursor.rest.len()], self.cursor.eat("-"))
        };
        let (set, has_minus) = letters();
        let (cleared, has_second_minus) = if has_minus { letters() } else { ("", false) };
        let is_valid = !has_second_minus && has_minus != cleared.is_empty();
        let end = self.cursor.next().filter(|end| is_valid && matches!(end, ':' | ')'));
        let end = end.ok_or_else(|| self.cursor.mistake("the flags are `i`, `m`, `s` and `U`"))?;
        let on: String =
            FLAGS.iter().filter(|&&flag| set.contains(flag) && !cleared.contains(flag)).collect();
        let off: String = FLAGS.iter().filter(|&&flag| cleared.contains(flag)).collect();
        if end == ':' || has_minus || !on.is_empty() {
            _ = write!(self.output, "(?{on}{}{off}{end}", if has_minus { "-" } else { "" });
        }
        Ok(end)
    }

    fn class(&mut self) -> Result<(), Mistake> {
        let opening = self.cursor.start;
        self.cursor.next();
        let negation = if self.cursor.eat("^") { "[^" } else { "[" };
        self.output.push_str(negation);
        // A `]` that comes first is an ordinary character.
        let first = self.cursor.offset();
        while self.cursor.offset() == first || !self.cursor.eat("]") {
            if self.cursor.rest.is_empty() {
                return Err(invalid(SYNTAX, opening..opening + 1, "unclosed `[`"));
            }
            self.cursor.start = self.cursor.offset();
            let low = self.posix_class().unwrap_or_else(|| self.atom())?;
            let is_range = matches!(self.cursor.rest.as_bytes(), [b'-', next, ..] if *next != b']');
            if let (&Atom::Char(low), true) = (&low, is_range) {
                self.cursor.next();
                let high = self.atom()?;
                if !matches!(high, Atom::Char(high) if low <= high) {
                    return Err(self.cursor.mistake("bad range in a class"));
                }
                [Atom::Char(low), Atom::Class("-".into()), high].into_iter().for_each(|atom| self.push(atom));
            } else {
                self.push(low);
            }
        }
        self.output.push(']');
        Ok(())
    }

    fn posix_class(&mut self) -> Option<Result<Atom, Mistake>> {
        let inside = self.cursor.rest.strip_prefix("[:")?;
        let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphabetic() && c != '^')?);
        self.cursor.rest = rest.strip_prefix(":]")?;
        let is_known = POSIX_CLASSES.split(' ').any(|known| known == name.strip_prefix('^').unwrap_or(name));
        Some(if is_known {
            Ok(Atom::Class(format!("[:{name}:]")))
        } else {
            Err(self.cursor.mistake("unknown class"))
        })
    }

    fn atom(&mut self) -> Result<Atom, Mistake> {
        match self.cursor.next() {
            Some('\\') => self.escape(),
            other => other.map(Atom::Char).ok_or_else(|| self.cursor.mistake("it ends too soon")),
        }
    }

    fn escape(&mut self) -> Result<Atom, Mistake> {
        let octal = self.cursor.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        if octal > 1 || self.cursor.rest.starts_with('0') {
            return self.code(octal, 8);
        }
        let c = self.cursor.next().ok_or_else(|| self.cursor.mistake("it ends in `\\`"))?;
        let shorthand =
            |members: &str| Atom::Class(format!("[{}{members}]", if c.is_uppercase() { "^" } else { "" }));
        Ok(match c {
            'd' | 'D' => shorthand("0-9"),
            'w' | 'W' => shorthand("0-9A-Za-z_"),
            's' | 'S' => shorthand("\\t\\n\\f\\r "),
            'p' | 'P' => self.unicode_class(c == 'P')?,
            'x' if self.cursor.eat("{") => {
                let code = self.code(self.cursor.rest.find('}').unwrap_or(0), 16)?;
                self.cursor.next();
                code
            }
            'x' => self.code(2, 16)?,
            'a' => Atom::Char('\x07'),
            'f' => Atom::Char('\x0C'),
            't' => Atom::Char('\t'),
            'n' => Atom::Char('\n'),
            'r' => Atom::Char('\r'),
            'v' => Atom::Char('\x0B'),
            '1'..='9' => return Err(self.cursor.mistake("back-references are not supported")),
            _ if c.is_ascii() && !c.is_ascii_alphanumeric() => Atom::Char(c),
            _ => return Err(self.cursor.mistake(&format!("unknown escape `\\{c}`"))),
        })
    }

    /// The character whose code is the next `length` digits.
    fn code(&mut self, length: usize, radix: u32) -> Result<Atom, Mistake> {
        let digits =
            self.cursor.rest.get(..length).filter(|digits| digits.chars().all(|c| c.is_digit(radix)));
        let c = digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?));
        let c = c.ok_or_else(|| self.cursor.mistake("bad character code"))?;
        self.cursor.rest = &self.cursor.rest[length..];
        Ok(Atom::Char(c))
    }

    fn unicode_class(&mut self, is_negated: bool) -> Result<Atom, Mistake> {
        let name: String = match self.cursor.next() {
            Some('{') => self.cursor.until('}').unwrap_or_default().into(),
            letter => letter.into_iter().collect(),
        };
        let (name, is_negated) =
            name.strip_prefix('^').map_or((&*name, is_negated), |name| (name, !is_negated));
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.cursor.mistake("bad Unicode class"));
        }
        Ok(Atom::Class(format!("\\{}{{{name}}}", if is_negated { 'P' } else { 'p' })))
    }
}
