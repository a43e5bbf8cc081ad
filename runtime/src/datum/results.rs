//! Makes one value of all that a path finds.

use super::{Datum, text_of};

/// `default` if there are no results, the only one, or a list of them.
#[inline]
pub fn one_or_list<'a>(results: impl IntoIterator<Item = Datum<'a>>, default: &Datum<'a>) -> Datum<'a> {
    let mut results = results.into_iter();
    match (results.next(), results.next()) {
        (Some(first), Some(second)) => Datum::List([first, second].into_iter().chain(results).collect()),
        (only, _) => only.unwrap_or_else(|| default.clone()),
    }
}

/// Whether there is exactly one result.
#[inline]
pub fn is_one<'a>(results: impl IntoIterator<Item = Datum<'a>>) -> bool {
    results.into_iter().take(2).count() == 1
}

/// The one result `{name: [results]}`, or the results themselves if the name is null.
pub fn under_name<'a>(name: Datum<'a>, results: impl IntoIterator<Item = Datum<'a>>) -> Vec<Datum<'a>> {
    let results = results.into_iter().collect();
    if name.is_null() { results } else { vec![Datum::Object(vec![(text_of(name), Datum::List(results))])] }
}

/// An integer plus `amount`, or `otherwise` for any other value.
#[inline]
pub fn index_bound(index: &Datum<'_>, amount: i64, otherwise: i64) -> i64 {
    index.as_i64().map_or(otherwise, |index| index.saturating_add(amount))
}

/// Whether `index` is in `from..to`.
#[inline]
pub fn is_within(index: i64, from: i64, to: i64) -> bool {
    (from..to).contains(&index)
}

/// Text as a value.
#[inline]
pub fn of_text(text: crate::Text<'_>) -> Datum<'_> {
    Datum::Text(text)
}

/// A boolean as a value.
#[inline]
pub fn of_bool<'a>(value: bool) -> Datum<'a> {
    Datum::Bool(value)
}

/// An integer as a value.
#[inline]
pub fn of_int<'a>(value: i64) -> Datum<'a> {
    Datum::Int(value)
}
