//! What the code of `#[derive(Scrape)]` calls.
//!
//! A derive sees only its own struct. A field whose type it knows by name is a typed field of the plan, and a
//! [`Reader`] turns that [value](values) into the Rust type. For any other field the plan only selects the items,
//! and the type [reads them](FromItems) itself.

mod description;
mod items;
mod values;

pub use description::Description;
pub use items::{FromItems, Given, Scrape, or_else};
pub use values::{FromValue, call, parsed};

use crate::page::window::{is_trial, unless_tried};
use crate::{Context, Datum, Error, Input, Warning, convert, extraction};

/// A field of a derived struct.
#[derive(Clone, Copy)]
pub struct Field {
    /// What warnings call it.
    pub name: &'static str,
    /// The type of its values, as a warning names it.
    pub wanted: &'static str,
    /// Whether it takes every item, and not only the first.
    pub is_list: bool,
}

impl Field {
    /// Warns that it is required and has no value.
    #[cold]
    pub fn miss(self, context: &mut Context) {
        context.warn(Warning::Missing { field: self.name.to_owned() });
    }
}

/// What one extraction keeps while it fills structs.
#[derive(Default)]
pub struct Reader {
    /// How many structs are around the one that is being filled.
    depth: usize,
    /// In a stream's trial, every value so far. The user's types may have no equality, so these stand for them.
    seen: Option<Vec<Datum<'static>>>,
}

impl Reader {
    /// What `convert` makes of a value. It hands back one that it cannot convert, for the warning.
    #[inline]
    pub fn one<'a, V: Clone + Into<Datum<'a>>, T>(
        &mut self,
        value: Option<V>,
        field: Field,
        context: &mut Context,
        convert: impl FnOnce(V, &mut Context) -> Result<T, V>,
    ) -> Option<T> {
        if let Some(seen) = &mut self.seen {
            seen.push(Datum::from(value.clone()).into_owned());
        }
        let refused = match convert(value?, context) {
            Ok(converted) => return Some(converted),
            Err(refused) => refused,
        };
        convert::warn(&convert::printed(refused).unwrap_or_default(), field.wanted, field.name, context);
        None
    }

    /// As [`Reader::one`], for each value of a list.
    #[inline]
    pub fn all<'a, V: Clone + Into<Datum<'a>>, T>(
        &mut self,
        values: Vec<V>,
        field: Field,
        context: &mut Context,
        convert: impl Fn(V, &mut Context) -> Result<T, V>,
    ) -> Vec<T> {
        self.see_count(values.len());
        values.into_iter().filter_map(|value| self.one(Some(value), field, context, &convert)).collect()
    }

    #[inline]
    fn see_count(&mut self, count: usize) {
        self.seen.iter_mut().for_each(|seen| seen.push(Datum::Int(count as i64)));
    }
}

/// Fills a struct from a document.
#[inline]
pub fn extract<'a, T: Scrape<'a>>(input: Input<'a>, context: &mut Context) -> Result<T, Error> {
    let mut reader = Reader { depth: 0, seen: is_trial(input).then(Vec::new) };
    let outcome = extraction::run(input, None, T::WEIGHT, context, |document, context| {
        T::of_document(document, &mut reader, context)
    });
    unless_tried(outcome, input, |_, trial| trial.whole(reader.seen))
}
