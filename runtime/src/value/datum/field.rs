//! The steps that make a row's value a named field. Here a conversion that fails gives null.

use super::convert::{or_warn, warn};
use super::number::floor_divide;
use super::{Datum, is_among};
use crate::value::filter::part_of;
use crate::{Backtracking, Context, Error};

/// Null if the number of characters, items or members, or the number itself, is out of these bounds.
pub fn within(value: Datum<'_>, least: f64, most: f64) -> Datum<'_> {
    let size = match &value {
        Datum::Text(text) => Some(text.chars().count() as f64),
        Datum::List(items) => Some(items.len() as f64),
        Datum::Object(members) => Some(members.len() as f64),
        _ => value.as_f64(),
    };
    if size.is_none_or(|size| (least..=most).contains(&size)) { value } else { Datum::Null }
}

/// The first group of the first match, or null if that is empty or there is none. Only text changes.
pub fn first_group<'a>(value: Datum<'a>, regex: &Backtracking) -> Result<Datum<'a>, Error> {
    let Datum::Text(text) = value else { return Ok(value) };
    let group = regex.search(&text, 0)?.and_then(|groups| groups.get(1).cloned());
    Ok(group.filter(|group| !group.is_empty()).map(|group| part_of(text, |text| &text[group])).into())
}

/// The value as text.
#[inline]
pub fn to_string<'a>(value: Datum<'a>, place: &str, context: &mut Context) -> Datum<'a> {
    match super::to_string(value) {
        text @ Datum::Text(_) => text,
        other => warn(&other, "text", place, context),
    }
}

/// The value as an integer.
#[inline]
pub fn to_int<'a>(value: &Datum<'_>, place: &str, context: &mut Context) -> Datum<'a> {
    or_warn(value.to_integer(), value, "an integer", place, context).into()
}

/// The value as a float.
#[inline]
pub fn to_float<'a>(value: &Datum<'_>, place: &str, context: &mut Context) -> Datum<'a> {
    or_warn(value.to_float(), value, "a number", place, context).into()
}

/// False for null, false, zero, and text, lists and objects that are empty.
#[inline]
pub fn to_bool(value: &Datum<'_>) -> bool {
    !has_no_content(value) && value.as_bool() != Some(false) && value.as_f64() != Some(0.0)
}

#[inline]
pub(super) fn has_no_content(value: &Datum<'_>) -> bool {
    match value {
        Datum::Text(text) => text.is_empty(),
        Datum::List(items) => items.is_empty(),
        Datum::Object(members) => members.is_empty(),
        _ => value.is_null(),
    }
}

/// The value times the number `factor`. Text is read as a float; what is no number stays.
pub fn multiply<'a>(value: Datum<'a>, factor: &Datum<'_>) -> Datum<'a> {
    calculate(value, factor, i64::checked_mul, |a, b| a * b)
}

/// The value over the number `divisor`, rounded down if both are integers. Text is read as a float;
/// what is no number stays.
pub fn divide<'a>(value: Datum<'a>, divisor: &Datum<'_>) -> Datum<'a> {
    calculate(value, divisor, floor_divide, |a, b| a / b)
}

/// Integers that overflow go on as floats. If there is no finite result the value stays.
fn calculate<'a>(
    value: Datum<'a>,
    operand: &Datum<'_>,
    on_integers: impl Fn(i64, i64) -> Option<i64>,
    on_floats: impl Fn(f64, f64) -> f64,
) -> Datum<'a> {
    if let Some(int) = value.as_i64().zip(operand.as_i64()).and_then(|(a, b)| on_integers(a, b)) {
        return Datum::Int(int);
    }
    let number = value.to_float().filter(|_| value.as_bool().is_none());
    let float = number.zip(operand.as_f64()).map(|(a, b)| on_floats(a, b));
    float.filter(|float| float.is_finite()).map_or(value, Datum::Float)
}

/// `default` in place of a value that is in the list `empty_values`.
#[inline]
pub fn or_default<'a>(value: Datum<'a>, empty_values: &Datum<'_>, default: &Datum<'a>) -> Datum<'a> {
    if is_among(&value, empty_values) { default.clone() } else { value }
}
