//! Looks values up in lists and tables.

use super::{Datum, order, same};
use crate::case::same_ignoring_case;
use crate::{Context, Text};

/// Whether `value` is the [`same`] as an item of `list`.
#[inline]
pub fn is_among(value: &Datum<'_>, list: &Datum<'_>) -> bool {
    list.items().iter().any(|item| same(value, item))
}

/// Whether `value` is in the caller's filter `name`, or if there is none, in the [`value_set`](super::value_set) `own`.
pub fn passes_filter(value: &Datum<'_>, name: &str, own: &Datum<'_>, context: &Context) -> bool {
    let supplied = context.settings.as_ref().and_then(|settings| settings.filters.get(name));
    supplied.map_or(own, |set| set).items().binary_search_by(|item| order(item, value)).is_ok()
}

/// The member of the object `table` that the trimmed text names, ignoring case; or else null.
pub fn translate<'a>(value: &Datum<'_>, table: &Datum<'a>) -> Datum<'a> {
    value.as_str().and_then(|name| members_called(table, name.trim()).next()).cloned().unwrap_or_default()
}

/// The members of `object` that have this name, ignoring case.
pub(super) fn members_called<'o, 'a>(
    object: &'o Datum<'a>,
    name: &str,
) -> impl Iterator<Item = &'o Datum<'a>> {
    object.members().iter().filter(move |(known, _)| same_ignoring_case(known, name)).map(|(_, value)| value)
}

/// The place in `list` of the first item that is `name`, both trimmed and ignoring case.
pub(super) fn position_of_name(list: &Datum<'_>, name: &str) -> Option<usize> {
    let is_name = |item: Text<'_>| same_ignoring_case(item.trim(), name.trim());
    list.items().iter().position(|item| item.to_text().is_some_and(is_name))
}

/// `default` in place of null.
#[inline]
pub fn or_default<'a>(value: Datum<'a>, default: &Datum<'a>) -> Datum<'a> {
    if value.is_null() { default.clone() } else { value }
}
