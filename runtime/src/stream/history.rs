//! Finds out whether a late tag changes the records that a stream has handed over.
//!
//! A repeated `<body>` or a late `<base>` holds for all that came before it, and yet seldom changes a
//! record. So the matcher is tried on the document up to that tag, with and without it.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::window::{MOST_COPIED_BYTES, Runner};
use crate::page::Sharing;
use crate::page::window::{Trial, Wanted};

/// Each late tag costs two readings of the document so far, so only so many are tried.
const MOST_TRIED_TAGS: usize = 16;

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
    pub fn is_harmless(&mut self, tag: Range<u32>, window_end: usize, runner: &mut Runner<'_, '_>) -> bool {
        self.tried_tags += 1;
        let mut trial_up_to = |offset: u32| {
            let text = self.text.get(..(self.text.len() + offset as usize).checked_sub(window_end)?)?;
            let warnings = runner.context.warnings.len();
            let trial = Arc::new(Mutex::new(Trial::new(self.wanted)));
            // A trial has no outcome but the values that it has kept.
            let _ = runner.run(text, Sharing::Trial(trial.clone()), false);
            runner.context.warnings.truncate(warnings);
            Some(Arc::into_inner(trial)?.into_inner().unwrap_or_else(PoisonError::into_inner))
        };
        self.tried_tags <= MOST_TRIED_TAGS
            && trial_up_to(tag.start)
                .is_some_and(|before| trial_up_to(tag.end).is_some_and(|after| before.agrees_with(&after)))
    }
}
