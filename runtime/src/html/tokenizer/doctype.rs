//! The standard's DOCTYPE states.

use crate::html::decode::{TextKind, decode};

/// What a doctype token says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Doctype {
    /// The name, in lower case.
    pub name: Option<String>,
    /// The public identifier.
    pub public_id: Option<String>,
    /// The system identifier.
    pub system_id: Option<String>,
    /// It is so malformed that the page is in quirks mode.
    pub force_quirks: bool,
}

impl Doctype {
    /// Reads a doctype token's source.
    pub fn parse(source: &str) -> Doctype {
        let source = decode(source.get("<!DOCTYPE".len()..).unwrap_or_default(), TextKind::Raw);
        let closed = source.strip_suffix('>');
        let mut doctype = Doctype::default();
        let well_formed = doctype.read(closed.unwrap_or(&source), closed.is_some());
        doctype.force_quirks = well_formed != Some(true);
        doctype
    }

    /// Fills in the parts up to the first fault, and says whether the doctype may be trusted.
    fn read(&mut self, text: &str, closed: bool) -> Option<bool> {
        let text = text.trim_ascii_start();
        let (name, rest) = text.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((text, ""));
        self.name = Some(Some(name).filter(|name| !name.is_empty())?.to_ascii_lowercase());
        let rest = rest.trim_ascii_start();
        if rest.is_empty() {
            return Some(closed);
        }
        let (keyword, mut rest) = rest.split_at_checked(6)?;
        if keyword.eq_ignore_ascii_case("public") {
            rest = identifier(rest, &mut self.public_id)?;
            if rest.is_empty() {
                return Some(closed);
            }
        } else if !keyword.eq_ignore_ascii_case("system") {
            return None;
        }
        // Text after the system identifier is forgiven, even if the input ends in it.
        Some(!identifier(rest, &mut self.system_id)?.is_empty() || closed)
    }
}

/// Stores a quoted identifier, and gives what follows if its quote is closed.
fn identifier<'a>(text: &'a str, slot: &mut Option<String>) -> Option<&'a str> {
    let mut chars = text.trim_ascii_start().chars();
    let quote = chars.next().filter(|c| matches!(c, '"' | '\''))?;
    let mut parts = chars.as_str().splitn(2, quote);
    *slot = parts.next().map(str::to_owned);
    parts.next().map(str::trim_ascii_start)
}
