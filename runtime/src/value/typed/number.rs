//! Numbers as people write them.

use crate::json::whole_decimal;
use crate::value::filter;

/// The first [number](filter::number) in `text`. The decimal `mark` is `.` if it is empty.
pub fn number(text: &str, mark: &str) -> Result<f64, &'static str> {
    filter::number(text, if mark.is_empty() { "." } else { mark }).ok_or("a number")
}

/// That number exactly, if it is whole and fits. With an empty `mark`, `1.204` is 1204 as `1,204` is.
pub fn int(text: &str, mark: &str) -> Result<i64, &'static str> {
    let (is_negative, literal) = filter::first_literal(text, mark).ok_or("an integer")?;
    whole_decimal(is_negative, &literal).ok_or_else(|| match literal.parse::<f64>() {
        Ok(size) if size >= i64::MAX as f64 => "an integer, since it does not fit in 64 bits",
        _ => "an integer, since it is not whole",
    })
}
