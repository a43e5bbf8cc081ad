//! Hashes that agree wherever two keys or values may be equal.

use std::hash::{DefaultHasher, Hasher};

use crate::Datum;

/// No two numbers share one, and a run of them is spread evenly.
#[inline(always)]
fn hash(number: i64) -> u64 {
    (number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

pub(super) fn of_text(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// `None` for a value that may match values unlike it, such as a list.
#[inline(always)]
pub(super) fn of_value(value: &Datum<'_>, numbers_are_text: bool) -> Option<u64> {
    match value {
        Datum::Int(number) => Some(hash(*number)),
        Datum::Float(number) => of_float(*number),
        Datum::Text(text) if numbers_are_text => of_spelled_number(text).or_else(|| Some(of_text(text))),
        Datum::Text(text) => Some(of_text(text)),
        Datum::Bool(truth) if !numbers_are_text => Some(hash((*truth).into())),
        _ => None,
    }
}

fn of_float(number: f64) -> Option<u64> {
    let whole = number as i64;
    number
        .is_finite()
        .then(|| if whole as f64 == number { hash(whole) } else { hash(number.to_bits() as i64) })
}

/// Long runs of digits stay text, as many of them would round to one float.
fn of_spelled_number(text: &str) -> Option<u64> {
    match text.parse::<i64>() {
        Ok(whole) => Some(hash(whole)),
        Err(_) if text.contains(['.', 'e']) => of_float(text.parse().ok()?),
        Err(_) => None,
    }
}
