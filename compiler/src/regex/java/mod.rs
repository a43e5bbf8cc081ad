//! Translates Java's regular expressions to the runtime's.

mod class;
mod translate;

use scrapec_runtime::{Backtracking, Regex};

use crate::ir::Literal;
use crate::mistake::Mistake;
use crate::regex::cursor::invalid;

const SYNTAX: &str = "Java";

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    /// Not only ASCII letters have two cases.
    unicode_case: bool,
    unicode_classes: bool,
    multiline: bool,
    dot_matches_all: bool,
    /// Only LF ends a line.
    unix_lines: bool,
    verbose: bool,
}

impl Flags {
    /// The engine has no flag for ignoring the case of ASCII letters alone.
    fn spells_out_cases(self) -> bool {
        self.ignores_case && !self.unicode_case
    }
}

/// A regex that searches, as a separator does.
pub(crate) fn compile(source: &str) -> Result<Backtracking, Mistake> {
    backtracking(&translate::translate(source, false)?.regex, source)
}

/// A regex that matches only a whole text. It runs in linear time unless it needs backtracking.
pub(crate) fn compile_whole(source: &str) -> Result<Literal, Mistake> {
    let translated = translate::translate(source, true)?;
    let whole = format!(r"\A(?:{})\z", translated.regex);
    if translated.backtracks {
        return backtracking(&whole, source).map(Literal::Backtracking);
    }
    Regex::new(&whole).map(Literal::Regex).map_err(|reason| invalid(SYNTAX, 0..source.len(), &reason))
}

fn backtracking(translated: &str, source: &str) -> Result<Backtracking, Mistake> {
    Backtracking::new(translated, source).map_err(|reason| invalid(SYNTAX, 0..source.len(), &reason))
}

#[cfg(test)]
mod tests;
