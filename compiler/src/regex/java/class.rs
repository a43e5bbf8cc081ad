//! Escapes, properties and classes.

use super::{Flags, SYNTAX};
use crate::limits;
use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid, push_range};

pub(super) const VERTICAL_SPACES: &str = r"\n-\r\x{85}\x{2028}\x{2029}";

/// Each name, with its members, and those under `(?U)`.
const POSIX: [(&str, &str, &str); 13] = [
    ("Lower", "a-z", r"\p{Lowercase}"),
    ("Upper", "A-Z", r"\p{Uppercase}"),
    ("ASCII", r"\x00-\x7F", r"\x00-\x7F"),
    ("Alpha", "A-Za-z", r"\p{Alphabetic}"),
    ("Digit", "0-9", r"\p{Nd}"),
    ("Alnum", "0-9A-Za-z", r"\p{Alphabetic}\p{Nd}"),
    ("Punct", "[:punct:]", r"\p{P}"),
    ("Graph", "[:graph:]", r"[^\s\p{Cc}\p{Cn}]"),
    ("Print", "[:print:]", r"[^\s\p{Cc}\p{Cn}]\p{Zs}"),
    ("Blank", r" \t", r"\p{Zs}\t"),
    ("Cntrl", "[:cntrl:]", r"\p{Cc}"),
    ("XDigit", "[:xdigit:]", r"\p{Nd}\p{Hex_Digit}"),
    ("Space", r"\t-\r ", r"\s"),
];

/// What follows `java` in the names of `Character`'s tests.
const CHARACTER_TESTS: [(&str, &str); 9] = [
    ("LowerCase", r"\p{Lowercase}"),
    ("UpperCase", r"\p{Uppercase}"),
    ("Alphabetic", r"\p{Alphabetic}"),
    ("Letter", r"\p{L}"),
    ("Digit", r"\p{Nd}"),
    ("LetterOrDigit", r"\p{L}\p{Nd}"),
    ("SpaceChar", r"\p{Z}"),
    ("Whitespace", r"\t-\r\x1C-\x1F[\p{Z}--[\x{A0}\x{2007}\x{202F}]]"),
    ("ISOControl", r"\p{Cc}"),
];

/// Java's own names for unions of categories.
const UNIONS: [(&str, &str); 5] =
    [("Word", r"\w"), ("L1", r"\x00-\xFF"), ("LD", r"\p{L}\p{Nd}"), ("all", r"\s\S"), ("Cs", NOTHING)];

pub(super) const NOTHING: &str = r"[^\s\S]";

/// What an escape, or a member of a class, stands for.
pub(super) enum Atom {
    Char(char),
    /// Half of a UTF-16 pair, which no text holds, though it may end a range.
    Surrogate,
    /// Already translated, with its brackets.
    Class(String),
}

/// Reads what follows a backslash, which is neither an anchor nor a back-reference.
pub(super) fn escape(cursor: &mut Cursor<'_>, flags: Flags) -> Result<Atom, Mistake> {
    let c = cursor.next().ok_or_else(|| cursor.mistake("it ends in `\\`"))?;
    let members = match c {
        'd' | 'D' => if flags.unicode_classes { r"\d" } else { "0-9" }.to_owned(),
        's' | 'S' => if flags.unicode_classes { r"\s" } else { r"\t-\r " }.to_owned(),
        'w' | 'W' => if flags.unicode_classes { r"\w" } else { "0-9A-Za-z_" }.to_owned(),
        'h' | 'H' => r"\t\p{Zs}\x{180E}".to_owned(),
        'v' | 'V' => VERTICAL_SPACES.to_owned(),
        'p' | 'P' => property(cursor, flags)?,
        _ => {
            let code = code_point(c, cursor).filter(|&code| code <= char::MAX.into());
            let code = code.ok_or_else(|| cursor.mistake("unknown or malformed escape"))?;
            return Ok(char::from_u32(code).map_or(Atom::Surrogate, Atom::Char));
        }
    };
    Ok(Atom::Class(format!("[{}{members}]", if c.is_uppercase() { "^" } else { "" })))
}

fn code_point(letter: char, cursor: &mut Cursor<'_>) -> Option<u32> {
    let hex = |cursor: &mut Cursor<'_>, count| {
        u32::from_str_radix(Some(cursor.digits(count, 16)).filter(|digits| digits.len() == count)?, 16).ok()
    };
    Some(match letter {
        '0' => {
            let most = if cursor.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
            u32::from_str_radix(cursor.digits(most, 8), 8).ok()?
        }
        'x' if cursor.eat("{") => u32::from_str_radix(cursor.until('}')?, 16).ok()?,
        'x' => hex(cursor, 2)?,
        'u' => match hex(cursor, 4)? {
            high @ 0xD800..0xDC00 if cursor.eat(r"\u") => {
                char::decode_utf16([high as u16, hex(cursor, 4)? as u16]).next()?.ok()?.into()
            }
            code => code,
        },
        'c' => u32::from(cursor.next()?) ^ 64,
        _ if letter.is_ascii_alphanumeric() => b"\t\n\r\x0C\x07\x1B"["tnrfae".find(letter)?].into(),
        _ => letter.into(),
    })
}

/// The members of the property that follows `\p`.
fn property(cursor: &mut Cursor<'_>, flags: Flags) -> Result<String, Mistake> {
    let name =
        if cursor.eat("{") { cursor.until('}').map(str::to_owned) } else { cursor.next().map(String::from) };
    let name = name.ok_or_else(|| cursor.mistake("`\\p` needs a name between `{` and `}`"))?;
    let (name, is_unicode) =
        name.strip_prefix("Is").map_or((&*name, flags.unicode_classes), |name| (name, true));
    let name = match name {
        "Lower" | "Upper" if flags.ignores_case => "Alpha",
        "Ll" | "Lu" | "Lt" if flags.ignores_case => "LC",
        other => other,
    };
    let posix = POSIX.iter().find(|(known, ..)| *known == name);
    let test = CHARACTER_TESTS.iter().find(|(known, _)| Some(*known) == name.strip_prefix("java"));
    if let Some(members) =
        posix.map(|&(_, ascii, all)| if is_unicode { all } else { ascii }).or(test.map(|test| test.1))
    {
        return Ok(members.to_owned());
    }
    if let Some((_, members)) = UNIONS.iter().find(|(known, _)| *known == name) {
        return Ok((*members).to_owned());
    }
    if let Some(members) =
        ["In", "blk=", "block="].iter().find_map(|prefix| block(name.strip_prefix(prefix)?))
    {
        return Ok(members);
    }
    let members = format!(r"\p{{{name}}}");
    scrapec_runtime::Regex::new(&members).map(|_| members).map_err(|_| cursor.mistake("unknown property"))
}

/// The range of a Unicode block. Each starts at a multiple of 16.
fn block(name: &str) -> Option<String> {
    let folded = |name: &str| name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let wanted = Some(folded(name)).filter(|name| name != "greek").unwrap_or(folded("Greek and Coptic"));
    let mut blocks = ('\0'..=char::MAX).step_by(16).filter_map(unicode_blocks::find_unicode_block);
    let found = blocks.find(|block| folded(block.name()) == wanted)?;
    Some(format!(r"\x{{{:X}}}-\x{{{:X}}}", found.start(), found.end()))
}

/// Reads what follows a `[`, and gives the class with its brackets.
pub(super) fn class(cursor: &mut Cursor<'_>, flags: Flags, depth: usize) -> Result<String, Mistake> {
    let opening = cursor.start..cursor.start + 1;
    if depth > limits::depth() {
        return Err(limits::too_deep(opening));
    }
    let member = |c: Option<char>, cursor: &mut Cursor<'_>| match c {
        Some('\\') => escape(cursor, flags),
        Some('[') => class(cursor, flags, depth + 1).map(Atom::Class),
        Some(c) => Ok(Atom::Char(c)),
        None => Err(invalid(SYNTAX, opening.clone(), "unclosed `[`")),
    };
    let (negation, both_cases) = (if cursor.eat("^") { "^" } else { "" }, flags.spells_out_cases());
    let mut members = String::new();
    loop {
        skip_comments(cursor, flags);
        // A `]` that comes first is an ordinary character.
        if !members.is_empty() && cursor.eat("]") {
            return Ok(format!("[{negation}{}]", members.trim_matches('&')));
        } else if cursor.eat("&&") {
            members.push_str("&&");
        } else if cursor.eat(r"\Q") {
            quoted(cursor).chars().for_each(|c| push_range(c, c, both_cases, &mut members));
        } else {
            let low = member(cursor.begin(), cursor)?;
            let may_start_range = !matches!(low, Atom::Class(_))
                && !["-]", "-["].iter().any(|end| cursor.rest.starts_with(end));
            let high =
                (may_start_range && cursor.eat("-")).then(|| member(cursor.next(), cursor)).transpose()?;
            let (low, high) = match (low, high) {
                (Atom::Char(c), None) => (c, c),
                (Atom::Char(low), Some(Atom::Char(high))) if low <= high => (low, high),
                (Atom::Char(low @ ..='\u{D7FF}'), Some(Atom::Surrogate)) => (low, '\u{D7FF}'),
                (Atom::Surrogate, Some(Atom::Char(high @ '\u{E000}'..))) => ('\u{E000}', high),
                (Atom::Surrogate, None | Some(Atom::Surrogate)) => {
                    members.push_str(NOTHING);
                    continue;
                }
                (Atom::Class(class), _) => {
                    members.push_str(&class);
                    continue;
                }
                _ => return Err(cursor.mistake("bad range in a class")),
            };
            push_range(low, high, both_cases, &mut members);
        }
    }
}

/// Reads what follows `\Q`, up to `\E` or the end.
pub(super) fn quoted<'t>(cursor: &mut Cursor<'t>) -> &'t str {
    let text;
    (text, cursor.rest) = cursor.rest.split_once(r"\E").unwrap_or((cursor.rest, ""));
    text
}

/// A regex is on one line, so a comment runs to its end.
pub(super) fn skip_comments(cursor: &mut Cursor<'_>, flags: Flags) {
    if flags.verbose {
        cursor.rest =
            Some(cursor.rest.trim_ascii_start()).filter(|rest| !rest.starts_with('#')).unwrap_or("");
    }
}
