//! Spells JSON from left to right, so that a deep value is not copied at each level.

use crate::json::{Json, push_quoted};
use crate::{Page, budget};

/// It pays for what it writes, and stops growing once the steps have run out.
#[derive(Default)]
pub(super) struct Writer(String);

impl Writer {
    pub fn open(&mut self, bracket: char) {
        self.value(|spelling| spelling.push(bracket));
    }

    pub fn close(&mut self, bracket: char) {
        self.0.push(bracket);
    }

    pub fn key(&mut self, key: &str) {
        self.value(|spelling| {
            push_quoted(spelling, key);
            spelling.push(':');
        });
    }

    pub fn string(&mut self, text: &str) {
        self.value(|spelling| push_quoted(spelling, text));
    }

    fn value(&mut self, push: impl FnOnce(&mut String)) {
        if budget::have_run_out() {
            return;
        }
        let known = self.0.len();
        if !matches!(self.0.as_bytes().last(), None | Some(b'[' | b'{' | b':')) {
            self.0.push(',');
        }
        push(&mut self.0);
        budget::take_text(self.0.len() - known);
    }

    /// `None` if the steps did not last for all of it.
    pub fn into_spelling(self) -> Option<String> {
        (!budget::have_run_out()).then_some(self.0)
    }

    pub fn into_json<'a>(self, page: &Page<'_>) -> Json<'a> {
        self.into_spelling().map_or(Json::MISSING, |spelling| Json::new(spelling.into(), page.instructions))
    }
}
