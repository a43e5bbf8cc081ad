//! Goes through all that a value holds in one pass, with its stack on the heap.

use super::children::{may_start_code, next_element, next_member};
use super::skip::Quoted;
use super::token::{Kind, Token};
use super::value::Json;
use super::walk::Walk;
use crate::budget;
use crate::simd::with_lanes;

pub(super) enum Event {
    /// An array or object starts.
    Open,
    /// A value ends, with its key if it is a member. A container comes after all that it holds.
    Value(Option<Quoted>, Token),
    /// What was opened last turns out to start some code, such as `[1, 2].join()`.
    Code(Option<Quoted>, Token),
}

/// The events inside a value, which has none of its own. JSON-LD references are not followed.
pub(super) struct Descent<'j, 'a> {
    root: &'j Json<'a>,
    open: Vec<Level>,
}

struct Level {
    key: Option<Quoted>,
    container: Token,
    walk: Walk,
}

impl<'j, 'a> Descent<'j, 'a> {
    pub fn new(root: &'j Json<'a>) -> Self {
        let container = Token { kind: root.kind(), start: root.start(), end: 0 };
        let level = container.is_container().then(|| Level { key: None, container, walk: root.walk() });
        Descent { root, open: level.into_iter().collect() }
    }

    fn close(&mut self) -> Option<Event> {
        let Level { key, container, walk } = self.open.pop()?;
        let outer = &mut self.open.last_mut()?.walk;
        outer.resume_at(walk.offset());
        let value = match walk.end() {
            Some(end) if may_start_code(self.root, key, container) => {
                outer.pass(self.root.text().as_bytes(), container, end, key.is_some())
            }
            end => Token { end: end.unwrap_or(0), ..container },
        };
        budget::take_search(outer.offset() - walk.offset());
        Some(if value.kind == Kind::Code { Event::Code(key, value) } else { Event::Value(key, value) })
    }
}

impl Iterator for Descent<'_, '_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        let root = self.root;
        let Level { container, walk, .. } = self.open.last_mut().filter(|_| !budget::have_run_out())?;
        let child = with_lanes!(root.instructions, lanes => match container.kind {
            Kind::Array => next_element(lanes, root, walk).map(|element| (None, element)),
            _ => next_member(lanes, root, walk, None).map(|(key, value)| (Some(key), value)),
        });
        match child {
            Some((key, container)) if container.is_container() => {
                self.open.push(Level { key, container, walk: Walk::inside(container.start) });
                Some(Event::Open)
            }
            Some((key, value)) => Some(Event::Value(key, value)),
            None => self.close(),
        }
    }
}
