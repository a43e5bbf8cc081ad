//! Finds out whether a late tag changes the records that a stream has handed over.
//!
//! A repeated `<body>` or a late `<base>` holds for all that came before it, and yet seldom changes a
//! record. So the matcher is tried on the document up to that tag, with and without it.

use std::fmt::{Debug, Write};
use std::ops::Range;

use super::window::{MOST_COPIED_BYTES, Matcher};
use crate::{Context, Error};

/// Each late tag costs two readings of the document so far, so only so many are tried.
const MOST_TRIED_TAGS: usize = 16;

/// A run of a matcher whose result is written down in place of being handed over.
#[derive(Clone)]
pub struct Trial {
    /// A bit for each list that is wanted.
    lists: i64,
    wants_fields: bool,
    written: Option<String>,
}

impl Trial {
    /// Takes the items of the list that is this part of the result.
    pub fn list(&mut self, part: usize, items: &dyn Debug) {
        self.write(self.lists.checked_shr(part as u32).is_some_and(|lists| lists & 1 != 0), items);
    }

    /// Takes what is no list.
    pub fn fields(&mut self, fields: &dyn Debug) {
        self.write(self.wants_fields, fields);
    }

    fn write(&mut self, is_wanted: bool, value: &dyn Debug) {
        let written = self.written.get_or_insert_default();
        if is_wanted {
            // Writing to a string cannot fail.
            let _ = write!(written, "{value:?}");
        }
    }
}

/// Gives back a matcher's outcome. In a trial it has `show` write the result down, and gives no match.
#[inline]
pub fn unless_tried<T>(
    outcome: Result<T, Error>,
    context: &mut Context,
    show: impl FnOnce(T, &mut Trial),
) -> Result<T, Error> {
    let Some(trial) = &mut context.trial else { return outcome };
    show(outcome?, trial);
    Err(Error::NoMatch { line: None })
}

/// The text of a document so far, for as long as it is short.
pub(super) struct History {
    text: String,
    trial: Trial,
    tried_tags: usize,
}

impl History {
    pub fn new(lists: i64, wants_fields: bool) -> History {
        History { text: String::new(), trial: Trial { lists, wants_fields, written: None }, tried_tags: 0 }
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
            matcher.context.trial = Some(Box::new(self.trial.clone()));
            // A trial has no outcome but what it has written.
            let _ = matcher.run(text, false);
            matcher.context.warnings.truncate(warnings);
            matcher.context.trial.take()?.written
        };
        self.tried_tags <= MOST_TRIED_TAGS
            && result_up_to(tag.start).is_some_and(|before| result_up_to(tag.end) == Some(before))
    }
}
