//! When two values are the same, and which comes first.

use std::cmp::Ordering;

use super::Datum;
use crate::Text;

/// Whether the two are equal and of one type. Integers and floats count as one, and the order of an
/// object's members does not count.
#[inline(always)]
pub fn same(a: &Datum<'_>, b: &Datum<'_>) -> bool {
    match (a, b) {
        (Datum::Text(a), Datum::Text(b)) => a == b,
        (Datum::Int(a), Datum::Int(b)) => a == b,
        (Datum::Null, Datum::Null) => true,
        (Datum::Null | Datum::Text(_), _) | (_, Datum::Null | Datum::Text(_)) => false,
        _ => order(a, b).is_eq(),
    }
}

/// Whether both are numbers, and `a` is the smaller.
#[inline]
pub fn less(a: &Datum<'_>, b: &Datum<'_>) -> bool {
    a.as_f64().is_some() && b.as_f64().is_some() && order(a, b).is_lt()
}

/// A total order that agrees with [`same`]: null, numbers, text by code point, then the other types.
pub fn order(a: &Datum<'_>, b: &Datum<'_>) -> Ordering {
    match (a, b) {
        (Datum::Int(a), Datum::Int(b)) => a.cmp(b),
        // Adding zero drops the sign of a negative one.
        (Datum::Float(a), Datum::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
        (&Datum::Int(a), &Datum::Float(b)) => {
            (a as f64).total_cmp(&(b + 0.0)).then(i128::from(a).cmp(&(b as i128)))
        }
        (Datum::Float(_), Datum::Int(_)) => order(b, a).reverse(),
        (Datum::Text(a), Datum::Text(b)) => a.cmp(b),
        (Datum::Bool(a), Datum::Bool(b)) => a.cmp(b),
        (Datum::Timestamp(a), Datum::Timestamp(b)) => a.cmp(b),
        (Datum::Date(a), Datum::Date(b)) => a.cmp(b),
        (Datum::Time(a), Datum::Time(b)) => a.cmp(b),
        (Datum::Duration(a), Datum::Duration(b)) => a.cmp(b),
        (Datum::List(a), Datum::List(b)) => order_of_slices(a, b, order),
        (Datum::Object(a), Datum::Object(b)) => {
            order_of_slices(&by_name(a), &by_name(b), |a, b| a.0.cmp(&b.0).then_with(|| order(&a.1, &b.1)))
        }
        _ => rank(a).cmp(&rank(b)),
    }
}

fn order_of_slices<T>(a: &[T], b: &[T], order: impl Fn(&T, &T) -> Ordering) -> Ordering {
    a.iter().zip(b).map(|(a, b)| order(a, b)).find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}

fn by_name<'m, 'a>(members: &'m [(Text<'a>, Datum<'a>)]) -> Vec<&'m (Text<'a>, Datum<'a>)> {
    let mut members: Vec<_> = members.iter().collect();
    members.sort_by_key(|&(name, _)| name);
    members
}

fn rank(value: &Datum<'_>) -> u8 {
    match value {
        Datum::Null => 0,
        Datum::Int(_) | Datum::Float(_) => 1,
        Datum::Text(_) => 2,
        Datum::Bool(_) => 3,
        Datum::Timestamp(_) => 4,
        Datum::Date(_) => 5,
        Datum::Time(_) => 6,
        Datum::Duration(_) => 7,
        Datum::List(_) => 8,
        Datum::Object(_) => 9,
    }
}

/// The list of `values` in [`order`], for a binary search.
pub fn value_set<'a>(values: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(order);
    Datum::List(values)
}
