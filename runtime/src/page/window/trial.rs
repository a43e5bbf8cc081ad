//! Keeps the result of a matcher, so that a stream can compare two runs.

use std::any::Any;
use std::sync::{Mutex, PoisonError};

use crate::page::Sharing;
use crate::{Document, Error, Input, Origin};

/// A run of a matcher whose result is kept for a comparison, in place of being handed over.
pub struct Trial {
    wanted: Wanted,
    /// `None` unless the pattern has matched.
    values: Option<Vec<Box<dyn Value>>>,
}

/// The parts of a result that a trial keeps.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// A bit for each list.
    pub lists: i64,
    pub fields: bool,
}

/// A part of a result, of whatever type the pattern gives it.
trait Value: Any + Send {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq + Send> Value for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Trial {
    pub(crate) fn new(wanted: Wanted) -> Trial {
        Trial { wanted, values: None }
    }

    /// Whether the pattern has matched in both, and given equal values.
    pub(crate) fn agrees_with(&self, other: &Trial) -> bool {
        let (Some(own), Some(other)) = (&self.values, &other.values) else { return false };
        own.len() == other.len() && own.iter().zip(other).all(|(own, other)| (**own).equals(&**other))
    }

    /// Takes the items of the list that is this part of the result.
    pub fn list(&mut self, part: usize, items: impl Any + PartialEq + Send) {
        self.keep(self.wanted.lists.checked_shr(part as u32).is_some_and(|lists| lists & 1 != 0), items);
    }

    /// Takes what is no list.
    pub fn fields(&mut self, fields: impl Any + PartialEq + Send) {
        self.keep(self.wanted.fields, fields);
    }

    /// Takes what stands for the whole result, if its parts cannot be compared.
    pub(crate) fn whole(&mut self, result: impl Any + PartialEq + Send) {
        self.keep(true, result);
    }

    fn keep(&mut self, is_wanted: bool, value: impl Value) {
        let values = self.values.get_or_insert_default();
        if is_wanted {
            values.push(Box::new(value));
        }
    }
}

#[inline]
fn trial_of(input: Input<'_>) -> Option<&Mutex<Trial>> {
    match input {
        Input::Document(Document { origin: Origin { sharing: Sharing::Trial(trial), .. }, .. }) => {
            Some(trial)
        }
        _ => None,
    }
}

#[inline]
pub(crate) fn is_trial(input: Input<'_>) -> bool {
    trial_of(input).is_some()
}

/// Gives back a matcher's outcome on `input`. In a trial it has `show` keep the result, and gives no match, so
/// that the caller of the matcher takes no records from it.
#[inline]
pub fn unless_tried<T>(
    outcome: Result<T, Error>,
    input: Input<'_>,
    show: impl FnOnce(T, &mut Trial),
) -> Result<T, Error> {
    let Some(trial) = trial_of(input) else { return outcome };
    show(outcome?, &mut trial.lock().unwrap_or_else(PoisonError::into_inner));
    Err(Error::NoMatch { line: None })
}
