//! Quotes pages and values in messages.

use scrapec::Datum;
use scrapec::interpreter::inspect::PlanValue;
use scrapec::runtime::json;

/// How many characters of a page's text a message quotes.
const QUOTED_CHARS: usize = 60;

/// The start of a text, on one line and without control characters.
pub fn shortened(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut chars = words.map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
    let start: String = chars.by_ref().take(QUOTED_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

pub(super) fn text_of(datum: &Datum<'_>) -> String {
    match datum {
        Datum::Null => String::new(),
        Datum::Text(text) => text.to_string(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}

pub(super) fn text_in(value: &PlanValue<'_>) -> String {
    let plain = || value.datum().map(|datum| text_of(&datum)).unwrap_or_default();
    value.json().map_or_else(plain, |value| json::string(value).into_owned())
}
