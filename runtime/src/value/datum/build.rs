//! Makes a datum from others.

use crate::value::filter::Textual;
use crate::{Datum, Text, budget};

impl<'a> Textual<'a> for Datum<'a> {
    #[inline(always)]
    fn try_map_text<E>(self, change: impl FnOnce(Text<'a>) -> Result<Text<'a>, E>) -> Result<Self, E> {
        if let Datum::Text(text) = self { change(text).map(Datum::Text) } else { Ok(self) }
    }
}

/// A list of `items`.
#[inline]
pub fn list<'a>(items: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
    Datum::List(items.into_iter().collect())
}

/// An object that pairs the list `names` with `values`.
pub fn object<'a>(names: &Datum<'a>, values: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
    Datum::Object(names.items().iter().cloned().map(super::text_of).zip(values).collect())
}

/// Takes the steps for one more copy of `value`.
#[inline(always)]
pub fn copied(value: Datum<'_>) -> Datum<'_> {
    budget::take_text(match &value {
        Datum::Text(text) => text.len(),
        Datum::List(_) | Datum::Object(_) => size_of_datum(&value),
        _ => 0,
    });
    value
}

fn size_of_datum(value: &Datum<'_>) -> usize {
    let item = |item: &Datum<'_>| size_of::<Datum<'_>>() + size_of_datum(item);
    match value {
        Datum::Text(text) => text.len(),
        Datum::List(items) => items.iter().map(item).sum(),
        Datum::Object(members) => members.iter().map(|(name, value)| name.len() + item(value)).sum(),
        _ => 0,
    }
}
