//! Translates Python 2.7's regular expressions and replacements to the runtime's.

mod atom;
mod translate;

use scrapec_runtime::Backtracking;

use self::atom::control_char;
use crate::mistake::Mistake;
use crate::regex::cursor::{Cursor, invalid, push_literal};

const SYNTAX: &str = "Python 2.7";

pub(crate) fn compile(source: &str, dot_matches_newline: bool) -> Result<Backtracking, Mistake> {
    let translated = translate::translate(source, dot_matches_newline)?;
    Backtracking::new(&translated, source).map_err(|reason| invalid(SYNTAX, 0..source.len(), &reason))
}

/// The regex that matches just `text`.
pub(crate) fn literal(text: &str) -> Backtracking {
    let mut escaped = String::new();
    text.chars().for_each(|c| push_literal(c, &mut escaped));
    Backtracking::new(&escaped, text).expect("escaped text is a regex")
}

/// One character stands for itself, and anything longer is a regex.
pub(crate) fn splitter(source: &str) -> Result<Backtracking, Mistake> {
    if source.chars().count() == 1 { Ok(literal(source)) } else { compile(source, false) }
}

/// Whether a split on `source` trims first, and joins its parts with a space.
pub(crate) fn is_space_separator(source: &str) -> bool {
    matches!(source.strip_suffix('*').unwrap_or(source), " " | r"\s" | r"\t" | r"\n" | r"\r" | r"\f" | r"\v")
}

/// `template` in the form that [`Backtracking::replace`] expands.
pub(crate) fn replacement(template: &str, regex: &Backtracking) -> Result<String, Mistake> {
    let (mut cursor, mut output) = (Cursor::new(SYNTAX, template), String::new());
    while let Some(mut c) = cursor.begin() {
        if c == '\\' {
            if let Some(octal) = cursor.octal(false) {
                c = octal;
            } else if let Some(group) = group_reference(&mut cursor, regex)? {
                output += &format!("${{{group}}}");
                continue;
            } else {
                let escaped = cursor.next().ok_or_else(|| cursor.mistake("the replacement ends in `\\`"))?;
                // An unknown escape keeps its backslash.
                c = control_char(escaped).unwrap_or_else(|| {
                    output.extend((escaped != '\\').then_some('\\'));
                    escaped
                });
            }
        }
        if c == '$' { output.push_str("${}") } else { output.push(c) }
    }
    Ok(output)
}

/// The group that `\1` or `\g<name>` refers to, if one follows the backslash.
fn group_reference(cursor: &mut Cursor<'_>, regex: &Backtracking) -> Result<Option<usize>, Mistake> {
    let name = if cursor.eat("g") {
        let name = if cursor.eat("<") { cursor.until('>') } else { None };
        name.ok_or_else(|| cursor.mistake("`\\g` needs a group between `<` and `>`"))?
    } else {
        match cursor.digits(2, 10) {
            "" => return Ok(None),
            digits => digits,
        }
    };
    let group =
        name.parse().ok().or_else(|| regex.group_named(name)).filter(|&group| group <= regex.groups());
    group.map(Some).ok_or_else(|| cursor.mistake(&format!("`{}` has no group `{name}`", regex.as_written())))
}

#[cfg(test)]
mod tests;
