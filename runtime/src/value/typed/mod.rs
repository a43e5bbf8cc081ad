//! Converts text to the types that a field can declare.
//!
//! A text that does not convert gives an error, never a guess. The error completes the sentence
//! `cannot convert "TEXT" to …`. Each conversion takes linear time.

mod calendar;
mod clock;
mod dates;
mod duration;
mod month;
mod number;
mod scan;
mod zone;

pub use calendar::{check_format, date, datetime, formatted_date, formatted_datetime};
pub use duration::duration;
pub use number::{int, number};

use crate::json::strict::Tokens;
use crate::{Context, Datum, Text, json};

/// The whole text `true`, `false`, `yes`, `no`, `1` or `0`, in any case.
pub fn bool(text: &str) -> Result<bool, &'static str> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    let is_true = is_among(["true", "yes", "1"]);
    if is_true || is_among(["false", "no", "0"]) { Ok(is_true) } else { Err("true or false") }
}

/// The value of a text that is valid JSON, as [`json::to_datum`] gives it.
pub fn json(text: Text<'_>) -> Result<Datum<'_>, &'static str> {
    let context = Context::new();
    Tokens::read(text.as_bytes(), 0, context.instructions).map_err(|_| "JSON")?;
    Ok(json::to_datum(&json::read(text, &context)))
}
