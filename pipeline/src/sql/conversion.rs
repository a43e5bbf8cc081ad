//! The few cases where a column's type decides what is sent.

use std::borrow::Cow;

use scrapec_runtime::jiff::Timestamp;

use super::error::{Cause, Error};

/// What a column needs done to a value before the database converts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    /// Text goes as it is, and an absent value is empty.
    Text,
    /// A number, boolean, date or time that the database reads well. An empty value is NULL, as in all below.
    Scalar,
    /// A boolean that is kept as 1 or 0, by a database that knows no words for them.
    Boolean,
    /// An integer, in a database that would round a fraction without a word.
    Integer,
    /// A date and time, in a database that reads no offset from UTC.
    Timestamp,
}

impl Conversion {
    /// The text to bind for a value.
    #[inline]
    pub(super) fn apply(self, value: Option<&str>) -> Result<Option<Cow<'_, str>>, Error> {
        let value = value.unwrap_or_default();
        Ok(Some(match self {
            Conversion::Text => value.into(),
            _ if value.is_empty() => return Ok(None),
            Conversion::Scalar => value.into(),
            Conversion::Boolean => as_digit(value).unwrap_or(value).into(),
            Conversion::Integer if has_fraction(value) => {
                return Err(Cause::Fraction(value.to_owned()).into());
            }
            Conversion::Integer => value.into(),
            Conversion::Timestamp => value.parse().map_or(value.into(), |instant: Timestamp| {
                instant.strftime("%Y-%m-%d %H:%M:%S%.f").to_string().into()
            }),
        }))
    }
}

/// The words are PostgreSQL's, so that a job means the same in every database.
fn as_digit(word: &str) -> Option<&'static str> {
    let is_among = |words: [&str; 5]| words.iter().any(|known| known.eq_ignore_ascii_case(word.trim()));
    if is_among(["true", "t", "yes", "y", "on"]) {
        Some("1")
    } else {
        is_among(["false", "f", "no", "n", "off"]).then_some("0")
    }
}

fn has_fraction(number: &str) -> bool {
    number.contains(['.', 'e', 'E']) && number.trim().parse().is_ok_and(|number: f64| number.fract() != 0.0)
}
