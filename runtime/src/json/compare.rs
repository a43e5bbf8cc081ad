//! Tests a value against a literal.

use std::cmp::Ordering;

use super::number::float;
use super::token::Kind;
use super::value::Json;
use super::{graph, wildcard};

/// How a value, on the left, is compared with a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// A string that fits the literal, in which `*` and `?` are wildcards and `\` escapes.
    Like,
    /// A string that does not fit it.
    NotLike,
}

/// Whether `json operator literal` holds. The value's type decides how: strings compare by bytes,
/// numbers by value, and `false` is less than `true`. A literal that is not of that type is only
/// unequal. Null, missing, arrays and objects fail every test.
pub fn compare(json: &Json<'_>, operator: Operator, literal: &str) -> bool {
    if json.is_linked_list() {
        let single = graph::single(json);
        return single.kind() != Kind::Array && compare(&single, operator, literal);
    }
    let (kind, is_string) = (json.kind(), matches!(json.kind(), Kind::String | Kind::Escaped));
    if kind == Kind::String && operator == Operator::Equal {
        return json.decoded() == literal;
    }
    let order = || match kind {
        _ if is_string => Some(json.decoded().as_ref().cmp(literal)),
        Kind::True | Kind::False => literal.parse().ok().map(|literal| (kind == Kind::True).cmp(&literal)),
        _ => number_order(json.word(), literal),
    };
    let fits = || is_string.then(|| wildcard::matches(literal, &json.decoded()));
    (is_string || matches!(kind, Kind::Number | Kind::True | Kind::False))
        && match operator {
            Operator::Equal => order().is_some_and(Ordering::is_eq),
            Operator::NotEqual => order().is_none_or(Ordering::is_ne),
            Operator::Less => order().is_some_and(Ordering::is_lt),
            Operator::LessOrEqual => order().is_some_and(Ordering::is_le),
            Operator::Greater => order().is_some_and(Ordering::is_gt),
            Operator::GreaterOrEqual => order().is_some_and(Ordering::is_ge),
            Operator::Like => fits() == Some(true),
            Operator::NotLike => fits() == Some(false),
        }
}

/// Integers are compared as such, because an `f64` cannot tell neighbouring 64-bit ids apart.
fn number_order(left: &str, right: &str) -> Option<Ordering> {
    let (left_float, right_float) = (float(left, 0..left.len())?, float(right, 0..right.len())?);
    let as_integers = || Some(left.parse::<i128>().ok()?.cmp(&right.parse().ok()?));
    left_float.partial_cmp(&right_float).map(|order| order.then_with(|| as_integers().unwrap_or(order)))
}
