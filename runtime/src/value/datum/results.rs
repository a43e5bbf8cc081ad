//! Makes one value of all that a path finds.

use super::{Datum, text_of};

/// A list that holds its first item in place, since most paths find only one.
#[derive(Clone, Default)]
pub struct Results<'a> {
    first: Option<Datum<'a>>,
    others: Vec<Datum<'a>>,
}

impl<'a> Results<'a> {
    /// Appends one.
    #[inline(always)]
    pub fn push(&mut self, result: Datum<'a>) {
        match &mut self.first {
            first @ None => *first = Some(result),
            Some(_) => self.others.push(result),
        }
    }
}

impl<'a> Extend<Datum<'a>> for Results<'a> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = Datum<'a>>>(&mut self, results: I) {
        results.into_iter().for_each(|result| self.push(result));
    }
}

impl<'a> IntoIterator for Results<'a> {
    type Item = Datum<'a>;
    type IntoIter = ResultsIter<'a>;

    #[inline(always)]
    fn into_iter(self) -> ResultsIter<'a> {
        ResultsIter { first: self.first, others: (!self.others.is_empty()).then(|| self.others.into_iter()) }
    }
}

/// The items of [`Results`].
pub struct ResultsIter<'a> {
    first: Option<Datum<'a>>,
    others: Option<std::vec::IntoIter<Datum<'a>>>,
}

impl<'a> Iterator for ResultsIter<'a> {
    type Item = Datum<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Datum<'a>> {
        if self.first.is_some() { self.first.take() } else { self.others.as_mut()?.next() }
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count =
            usize::from(self.first.is_some()) + self.others.as_ref().map_or(0, ExactSizeIterator::len);
        (count, Some(count))
    }
}

/// `default` if there are no results, the only one, or a list of them.
#[inline(always)]
pub fn one_or_list<'a>(results: impl IntoIterator<Item = Datum<'a>>, default: &Datum<'a>) -> Datum<'a> {
    let mut results = results.into_iter();
    let Some(first) = results.next() else { return default.clone() };
    let Some(second) = results.next() else { return first };
    Datum::List([first, second].into_iter().chain(results).collect())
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

/// The [index](super::to_index) that a value is plus `amount`, or `otherwise` if it is none.
#[inline]
pub fn index_bound(index: &Datum<'_>, amount: i64, otherwise: i64) -> i64 {
    index
        .as_i64()
        .or_else(|| super::to_index(index).as_i64())
        .map_or(otherwise, |index| index.saturating_add(amount))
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

/// An attribute's value, trimmed, or null if it is not there.
#[inline]
pub fn of_attribute(value: Option<crate::Text<'_>>) -> Datum<'_> {
    value.map_or(Datum::Null, |value| Datum::Text(crate::value::filter::trim(value)))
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
