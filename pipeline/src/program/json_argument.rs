//! Reads JSON from the command line.

use scrapec_runtime::Datum;

pub(super) fn parse(text: &str) -> Option<Datum<'static>> {
    serde_json::from_str(text).ok()
}

/// What is not JSON is text. So is an integer too long for 64 bits, which a float would round.
pub(super) fn parse_or_text(text: &str) -> Datum<'_> {
    let is_rounded = |value: &Datum<'_>| matches!(value, Datum::Float(_)) && !text.contains(['.', 'e', 'E']);
    parse(text).filter(|value| !is_rounded(value)).unwrap_or_else(|| text.into())
}
