//! Finds out whether a late tag changes the records that a stream has handed over.
//!
//! A repeated `<body>` or a late `<base>` holds for all that came before it, and yet seldom changes a
//! record. So the matcher is tried on the document up to that tag, with and without it.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::window::{MOST_COPIED_BYTES, Matcher};
use crate::document::Sharing;
use crate::{Document, Error, Input, Origin};

/// Each late tag costs two readings of the document so far, so only so many are tried.
const MOST_TRIED_TAGS: usize = 16;

/// A run of a matcher whose result is kept for a comparison, in place of being handed over.
pub struct Trial {
    wanted: Wanted,
    /// `None` unless the pattern has matched.
    values: Option<Vec<Box<dyn Value>>>,
}

#[derive(Clone, Copy)]
struct Wanted {
    /// A bit for each list.
    lists: i64,
    fields: bool,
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
    /// Takes the items of the list that is this part of the result.
    pub fn list(&mut self, part: usize, items: impl Any + PartialEq + Send) {
        self.keep(self.wanted.lists.checked_shr(part as u32).is_some_and(|lists| lists & 1 != 0), items);
    }

    /// Takes what is no list.
    pub fn fields(&mut self, fields: impl Any + PartialEq + Send) {
        self.keep(self.wanted.fields, fields);
    }

    fn keep(&mut self, is_wanted: bool, value: impl Value) {
        let values = self.values.get_or_insert_default();
        if is_wanted {
            values.push(Box::new(value));
        }
    }
}

/// Gives back a matcher's outcome on `input`. In a trial it has `show` keep the result, and gives no match, so
/// that the caller of the matcher takes no records from it.
#[inline]
pub fn unless_tried<T>(
    outcome: Result<T, Error>,
    input: Input<'_>,
    show: impl FnOnce(T, &mut Trial),
) -> Result<T, Error> {
    let Input::Document(Document { origin: Origin { sharing: Sharing::Trial(trial), .. }, .. }) = input
    else {
        return outcome;
    };
    show(outcome?, &mut trial.lock().unwrap_or_else(PoisonError::into_inner));
    Err(Error::NoMatch { line: None })
}

/// The text of a document so far, for as long as it is short.
pub(super) struct History {
    text: String,
    wanted: Wanted,
    tried_tags: usize,
}

impl History {
    pub fn new(lists: i64, fields: bool) -> History {
        History { text: String::new(), wanted: Wanted { lists, fields }, tried_tags: 0 }
    }

    /// `None` once it is too long to keep.
    pub fn extended(mut self, fresh: &str) -> Option<History> {
        (self.text.len() + fresh.len() <= MOST_COPIED_BYTES).then(|| {
            self.text.push_str(fresh);
            self
        })
    }

    /// Whether a `tag` is known to change nothing before it. Its offsets are in a window that ends at
    /// `window_end`, where this text does.
    pub fn is_harmless(&mut self, tag: Range<u32>, window_end: usize, matcher: &mut Matcher<'_, '_>) -> bool {
        self.tried_tags += 1;
        let mut result_up_to = |offset: u32| {
            let text = self.text.get(..(self.text.len() + offset as usize).checked_sub(window_end)?)?;
            let warnings = matcher.context.warnings.len();
            let trial = Arc::new(Mutex::new(Trial { wanted: self.wanted, values: None }));
            // A trial has no outcome but the values that it has kept.
            let _ = matcher.run(text, Sharing::Trial(trial.clone()), false);
            matcher.context.warnings.truncate(warnings);
            trial.lock().unwrap_or_else(PoisonError::into_inner).values.take()
        };
        self.tried_tags <= MOST_TRIED_TAGS
            && result_up_to(tag.start).is_some_and(|before| {
                result_up_to(tag.end).is_some_and(|after| {
                    before.len() == after.len()
                        && before.iter().zip(&after).all(|(before, after)| (**before).equals(&**after))
                })
            })
    }
}
