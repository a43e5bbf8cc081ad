//! Lowers a chain of filters.

use super::ast::{Filter, Scalar};
use crate::ir::{Expr, Function, Part, TextStyle, Var};

/// The value of `area` after `filters`. Warnings about it name `field`.
pub(super) fn filtered(filters: &[Filter], field: &str, area: &Expr, page: Var) -> Expr {
    let part = match filters.iter().find(|filter| filter.converts_to().is_some()) {
        _ if filters.contains(&Filter::Html) => Part::Markup,
        _ if filters.contains(&Filter::Abs) => Part::Text(TextStyle::Plain),
        _ if filters == [Filter::Lines] => Part::Text(TextStyle::Lines),
        _ if filters == [Filter::Markdown] => Part::Markdown(Function::BaseAt.on(page, [area.clone()])),
        Some(Filter::Date | Filter::Datetime | Filter::Duration) => Part::Text(TextStyle::Visible),
        Some(Filter::Number { .. }) => Part::Text(TextStyle::Numeral),
        _ => Part::Text(TextStyle::Collapsed),
    };
    let (mut value, mut scalar) = (Expr::read(area.clone(), part, page), Scalar::Text);
    for &filter in filters {
        value = match (scalar, filter) {
            (Scalar::Text, Filter::Abs) => Function::Absolute.on(page, [value, area.clone()]),
            (Scalar::Text, Filter::Unescape) => Function::Unescape.of([value]),
            (Scalar::Text, Filter::Int) => Function::Int.of([value, field.into()]),
            (Scalar::Text, Filter::Float) => Function::Float.of([value, field.into()]),
            (Scalar::Text, Filter::Number { decimal_mark }) => {
                Function::Number.of([value, decimal_mark.into()])
            }
            (Scalar::Text, Filter::Date) => Function::TypedDate.of([value, "".into(), field.into()]),
            (Scalar::Text, Filter::Datetime) => Function::TypedDatetime.of([value, "".into(), field.into()]),
            (Scalar::Text, Filter::Duration) => Function::TypedDuration.of([value, field.into()]),
            (Scalar::Text, Filter::Bool) => Function::BoolOfText.of([value]),
            _ => convert(value, scalar, filter.converts_to().unwrap_or(scalar)),
        };
        scalar = filter.converts_to().unwrap_or(scalar);
    }
    value
}

/// Converts among numbers and booleans.
fn convert(value: Expr, from: Scalar, to: Scalar) -> Expr {
    match (from, to) {
        (Scalar::Int, Scalar::Float | Scalar::Bool) => {
            convert(Function::FloatOfInt.of([value]), Scalar::Float, to)
        }
        (Scalar::Bool, Scalar::Int | Scalar::Float) => {
            convert(Function::IntOfBool.of([value]), Scalar::Int, to)
        }
        (Scalar::Float, Scalar::Int) => Function::IntOfFloat.of([value]),
        (Scalar::Float, Scalar::Bool) => Function::BoolOfFloat.of([value]),
        _ => value,
    }
}
