//! Translates Go's regular expressions to the runtime's.

use std::fmt::Write;

use scrapec_runtime::Regex;

use crate::Mistake;

const MOST_REPEATS: u32 = 1000;
/// The runtime compiles groups by recursion, perhaps deep inside a query that is running.
const MAX_GROUP_DEPTH: usize = 64;
const FLAGS: [char; 4] = ['i', 'm', 's', 'U'];
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

pub(crate) fn compile(source: &str) -> Result<Regex, Mistake> {
    let mut translator =
        Translator { source, rest: source, start: 0, output: String::new(), groups: Vec::new() };
    translator.translate()?;
    Regex::new(&translator.output).map_err(|reason| invalid(0..source.len(), &reason))
}

fn invalid(span: std::ops::Range<usize>, reason: &str) -> Mistake {
    Mistake::new(span, format!("invalid regex: {reason}"))
        .help("regexes have Go's syntax (RE2); `\\` makes punctuation literal")
}

struct Translator<'t> {
    source: &'t str,
    rest: &'t str,
    /// Where the construct being read starts.
    start: usize,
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
    fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    fn mistake(&self, reason: &str) -> Mistake {
        invalid(self.start..self.offset(), reason)
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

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
        while !self.rest.is_empty() {
            self.start = self.offset();
            last = match self.repeat()? {
                true if last == Last::Nothing => return Err(self.mistake("there is nothing to repeat")),
                true if last == Last::Repeat => return Err(self.mistake("a repeat cannot be repeated")),
                true => Last::Repeat,
                false => self.operand()?,
            };
        }
        self.groups.pop().map_or(Ok(()), |start| Err(invalid(start..start + 1, "unclosed `(`")))
    }

    /// Copies a repeat, if one comes next. A `{` that opens none is an ordinary character.
    fn repeat(&mut self) -> Result<bool, Mistake> {
        if !["*", "+", "?"].iter().any(|mark| self.eat(mark)) {
            let Some(inside) = self.rest.strip_prefix('{') else { return Ok(false) };
            let (counts, after) =
                inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(0));
            let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
            let is_padded = [least, most].iter().any(|count| count.len() > 1 && count.starts_with('0'));
            let Some(after) =
                after.strip_prefix('}').filter(|_| !least.is_empty() && !most.contains(',') && !is_padded)
            else {
                return Ok(false);
            };
            self.rest = after;
            if [least, most].iter().any(|count| {
                !count.is_empty() && !count.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)
            }) {
                return Err(self.mistake("a repeat count is over 1000"));
            }
        }
        self.eat("?");
        self.output.push_str(&self.source[self.start..self.offset()]);
        Ok(true)
    }

    fn operand(&mut self) -> Result<Last, Mistake> {
        if self.eat("\\Q") {
            let (quoted, rest) = self.rest.split_once("\\E").unwrap_or((self.rest, ""));
            self.rest = rest;
            quoted.chars().for_each(|c| self.push(Atom::Char(c)));
            return Ok(Last::Something);
        }
        let anchors = [("\\b", "(?-u:\\b)"), ("\\B", "(?-u:\\B)"), ("\\A", "\\A"), ("\\z", "\\z")];
        if let Some((_, anchor)) = anchors.iter().find(|(escape, _)| self.eat(escape)) {
            self.output.push_str(anchor);
            return Ok(Last::Something);
        }
        match self.rest.chars().next() {
            Some('(') => return self.group().map(|()| Last::Nothing),
            Some('[') => self.class()?,
            Some(c @ (')' | '|' | '.' | '^' | '$')) => {
                self.output.extend(self.rest.chars().next());
                self.next();
                if c == ')' && self.groups.pop().is_none() {
                    return Err(self.mistake("`)` has nothing to close"));
                }
                return Ok(if c == '|' { Last::Nothing } else { Last::Something });
            }
            _ => self.atom().map(|atom| self.push(atom))?,
        }
        Ok(Last::Something)
    }

    fn group(&mut self) -> Result<(), Mistake> {
        if ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| self.eat(opening)) {
            return Err(self.mistake("look-around is not supported"));
        }
        if self.eat("(?P<") || self.eat("(?<") {
            // Groups are only ever used by number, and Go allows names that the runtime does not.
            let after = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let is_named = after.len() < self.rest.len();
            self.rest =
                after.strip_prefix('>').filter(|_| is_named).ok_or_else(|| self.mistake("bad group name"))?;
            self.output.push('(');
        } else if self.eat("(?") {
            let end = self.flags()?;
            if end == ')' {
                return Ok(());
            }
        } else {
            self.next();
            self.output.push('(');
        }
        if self.groups.len() == MAX_GROUP_DEPTH {
            return Err(Mistake::too_deep(self.start..self.offset(), MAX_GROUP_DEPTH));
        }
        self.groups.push(self.start);
        Ok(())
    }

    /// Copies the flags after `(?`, each once as the runtime wants them, and gives the mark that ends them.
    fn flags(&mut self) -> Result<char, Mistake> {
        let mut letters = || {
            let written = self.rest;
            self.rest = written.trim_start_matches(FLAGS);
            (&written[..written.len() - self.rest.len()], self.eat("-"))
        };
        let (set, has_minus) = letters();
        let (cleared, has_second_minus) = if has_minus { letters() } else { ("", false) };
        let is_valid = !has_second_minus && has_minus != cleared.is_empty();
        let end = self.next().filter(|end| is_valid && matches!(end, ':' | ')'));
        let end = end.ok_or_else(|| self.mistake("the flags are `i`, `m`, `s` and `U`"))?;
        let on: String =
            FLAGS.iter().filter(|&&flag| set.contains(flag) && !cleared.contains(flag)).collect();
        let off: String = FLAGS.iter().filter(|&&flag| cleared.contains(flag)).collect();
        if end == ':' || has_minus || !on.is_empty() {
            _ = write!(self.output, "(?{on}{}{off}{end}", if has_minus { "-" } else { "" });
        }
        Ok(end)
    }

    fn class(&mut self) -> Result<(), Mistake> {
        let opening = self.start;
        self.next();
        let negation = if self.eat("^") { "[^" } else { "[" };
        self.output.push_str(negation);
        // A `]` that comes first is an ordinary character.
        let first = self.offset();
        while self.offset() == first || !self.eat("]") {
            if self.rest.is_empty() {
                return Err(invalid(opening..opening + 1, "unclosed `[`"));
            }
            self.start = self.offset();
            let low = self.posix_class().unwrap_or_else(|| self.atom())?;
            let is_range = matches!(self.rest.as_bytes(), [b'-', next, ..] if *next != b']');
            if let (&Atom::Char(low), true) = (&low, is_range) {
                self.next();
                let high = self.atom()?;
                if !matches!(high, Atom::Char(high) if low <= high) {
                    return Err(self.mistake("bad range in a class"));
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
        let inside = self.rest.strip_prefix("[:")?;
        let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphabetic() && c != '^')?);
        self.rest = rest.strip_prefix(":]")?;
        let is_known = POSIX_CLASSES.split(' ').any(|known| known == name.strip_prefix('^').unwrap_or(name));
        Some(if is_known {
            Ok(Atom::Class(format!("[:{name}:]")))
        } else {
            Err(self.mistake("unknown class"))
        })
    }

    fn atom(&mut self) -> Result<Atom, Mistake> {
        match self.next() {
            Some('\\') => self.escape(),
            other => other.map(Atom::Char).ok_or_else(|| self.mistake("it ends too soon")),
        }
    }

    fn escape(&mut self) -> Result<Atom, Mistake> {
        let octal = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        if octal > 1 || self.rest.starts_with('0') {
            return self.code(octal, 8);
        }
        let c = self.next().ok_or_else(|| self.mistake("it ends in `\\`"))?;
        let shorthand =
            |members: &str| Atom::Class(format!("[{}{members}]", if c.is_uppercase() { "^" } else { "" }));
        Ok(match c {
            'd' | 'D' => shorthand("0-9"),
            'w' | 'W' => shorthand("0-9A-Za-z_"),
            's' | 'S' => shorthand("\\t\\n\\f\\r "),
            'p' | 'P' => self.unicode_class(c == 'P')?,
            'x' if self.eat("{") => {
                let code = self.code(self.rest.find('}').unwrap_or(0), 16)?;
                self.next();
                code
            }
            'x' => self.code(2, 16)?,
            'a' => Atom::Char('\x07'),
            'f' => Atom::Char('\x0C'),
            't' => Atom::Char('\t'),
            'n' => Atom::Char('\n'),
            'r' => Atom::Char('\r'),
            'v' => Atom::Char('\x0B'),
            '1'..='9' => return Err(self.mistake("back-references are not supported")),
            _ if c.is_ascii() && !c.is_ascii_alphanumeric() => Atom::Char(c),
            _ => return Err(self.mistake(&format!("unknown escape `\\{c}`"))),
        })
    }

    /// The character whose code is the next `length` digits.
    fn code(&mut self, length: usize, radix: u32) -> Result<Atom, Mistake> {
        let digits = self.rest.get(..length).filter(|digits| digits.chars().all(|c| c.is_digit(radix)));
        let c = digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?));
        let c = c.ok_or_else(|| self.mistake("bad character code"))?;
        self.rest = &self.rest[length..];
        Ok(Atom::Char(c))
    }

    fn unicode_class(&mut self, is_negated: bool) -> Result<Atom, Mistake> {
        let name = match self.rest.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
            Some((name, rest)) => {
                self.rest = rest;
                name.to_owned()
            }
            None => self.next().into_iter().collect(),
        };
        let (name, is_negated) =
            name.strip_prefix('^').map_or((&*name, is_negated), |name| (name, !is_negated));
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.mistake("bad Unicode class"));
        }
        Ok(Atom::Class(format!("\\{}{{{name}}}", if is_negated { 'P' } else { 'p' })))
    }
}
