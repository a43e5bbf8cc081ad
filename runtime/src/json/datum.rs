//! Builds the tree of a value.

use std::collections::HashSet;

use super::descent::{Descent, Event};
use super::token::Kind;
use super::value::{Json, as_number, exact_int, string};
use crate::{Datum, Error, Limit, Text, budget, fault};

/// The value as valid JSON has it. Code is null, or is left out if it is a member, and the first of two
/// equal keys counts. A number that neither an `i64` nor an `f64` holds is the text of its spelling.
///
/// Dropping and printing a [`Datum`] recurse, so nesting past [`Limit::PatternDepth`] ends the extraction.
pub fn to_datum<'a>(json: &Json<'a>) -> Datum<'a> {
    // The children of the innermost open container, and of each one around it.
    let (mut children, mut outer) = (Children::default(), Vec::new());
    let close =
        |children: &mut _, outer: &mut Vec<_>| std::mem::replace(children, outer.pop().unwrap_or_default());
    for event in Descent::new(json) {
        let (key, value) = match event {
            Event::Open if outer.len() + 1 >= Limit::PatternDepth.current() => {
                fault::fail(Error::TooDeep);
                return Datum::Null;
            }
            Event::Open => {
                outer.push(std::mem::take(&mut children));
                continue;
            }
            Event::Value(key, value) if value.is_container() => {
                (key, close(&mut children, &mut outer).into_datum(value.kind))
            }
            Event::Value(key, value) => (key, scalar(&json.at(value))),
            Event::Code(key, _) => {
                close(&mut children, &mut outer);
                if key.is_some() {
                    continue;
                }
                (None, Datum::Null)
            }
        };
        match key {
            Some(key) => children.members.push((json.lend(|text| key.decode(text)), value)),
            None => children.elements.push(value),
        }
    }
    match json.kind() {
        kind @ (Kind::Array | Kind::Object) => children.into_datum(kind),
        _ => scalar(json),
    }
}

#[derive(Default)]
struct Children<'a> {
    elements: Vec<Datum<'a>>,
    members: Vec<(Text<'a>, Datum<'a>)>,
}

impl<'a> Children<'a> {
    fn into_datum(mut self, kind: Kind) -> Datum<'a> {
        if kind == Kind::Array {
            return Datum::List(self.elements);
        }
        let mut keys = HashSet::with_capacity(self.members.len());
        let mut is_first = Vec::from_iter(self.members.iter().map(|(key, _)| keys.insert(key))).into_iter();
        self.members.retain(|_| is_first.next() == Some(true));
        Datum::Object(self.members)
    }
}

fn scalar<'a>(json: &Json<'a>) -> Datum<'a> {
    budget::take_text(size_of::<Datum>() + json.word().len());
    match json.kind() {
        Kind::True => Datum::Bool(true),
        Kind::False => Datum::Bool(false),
        Kind::String | Kind::Escaped => Datum::Text(string(json)),
        Kind::Number => {
            number(json).unwrap_or_else(|| Datum::Text(json.lend(|text| text[json.written().1].into())))
        }
        _ => Datum::Null,
    }
}

fn number<'a>(json: &Json<'_>) -> Option<Datum<'a>> {
    let is_float = json.word().contains(['.', 'e', 'E']) && !json.word().contains(['x', 'X']);
    if is_float { as_number(json).map(Datum::Float) } else { exact_int(json).map(Datum::Int) }
}
