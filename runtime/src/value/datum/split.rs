//! Splitting text. Any other value passes through as it is.

use std::borrow::Cow;
use std::ops::Range;

use super::Datum;
use crate::value::backtracking::Spans;
use crate::value::filter::part_of;
use crate::{Backtracking, Error, Text};

/// The parts at the list of `indexes`, joined by a space if `joins_with_space` and else by the first
/// separator found. Negative indexes count from the end. If the first part is missing the text stays;
/// other missing parts are left out.
pub fn split<'a>(
    value: Datum<'a>,
    separator: &Backtracking,
    indexes: &Datum<'_>,
    joins_with_space: bool,
) -> Result<Datum<'a>, Error> {
    let Datum::Text(text) = value else { return Ok(value) };
    let (parts, first_separator) = separator.split(&text)?;
    if indexes.items().first().and_then(|index| part_at(&parts, index)).is_none() {
        return Ok(Datum::Text(text));
    }
    Ok(join_parts(text, &parts, indexes, |text| if joins_with_space { " " } else { &text[first_separator] }))
}

/// The list of all parts, or if `omits_empty` of those that are not empty.
pub fn split_all<'a>(
    value: Datum<'a>,
    separator: &Backtracking,
    omits_empty: bool,
) -> Result<Datum<'a>, Error> {
    let Datum::Text(text) = value else { return Ok(value) };
    let parts = separator.split(&text)?.0.into_iter().filter(|part| !(omits_empty && part.is_empty()));
    Ok(super::list(parts.map(|part| match &text {
        Cow::Borrowed(text) => text[part].into(),
        Cow::Owned(text) => text[part].to_owned().into(),
    })))
}

fn part_at(parts: &[Range<usize>], index: &Datum<'_>) -> Option<Range<usize>> {
    let index = index.as_i64()?;
    let index = if index < 0 { index + parts.len() as i64 } else { index };
    parts.get(usize::try_from(index).ok()?).cloned()
}

/// Those of `parts` that are at `indexes`, with `joint` between them; or null if there are none.
pub(super) fn join_parts<'a>(
    text: Text<'a>,
    parts: &[Range<usize>],
    indexes: &Datum<'_>,
    joint: impl FnOnce(&str) -> &str,
) -> Datum<'a> {
    let picked: Spans = indexes.items().iter().filter_map(|index| part_at(parts, index)).collect();
    match &*picked {
        [] => Datum::Null,
        [only] => part_of(text, |text| &text[only.clone()]).into(),
        _ => picked.into_iter().map(|part| &text[part]).collect::<Vec<_>>().join(joint(&text)).into(),
    }
}
