//! Finds an object by its `@type` in a JSON-LD script.

use super::children::{elements, next_element, next_member};
use super::value::{Json, Kind, is_string};
use super::walk::Walk;
use crate::{Context, Text};

/// The long ways to write a schema.org type.
const VOCABULARY_PREFIXES: [&str; 3] = ["https://schema.org/", "http://schema.org/", "schema:"];

/// The first object in the text of a JSON-LD script whose `@type`, a string or a list, is one of
/// `types`. It looks into arrays and `@graph`, and an object comes before those that it holds.
///
/// The script is read as the inside of an array. That passes over the comment and CDATA marks that
/// pages wrap it in, and finds objects written one after another.
pub fn typed_object<'a>(script: Text<'a>, types: &str, context: &Context) -> Json<'a> {
    let types: &[&str] = &types.split(',').map(str::trim).collect::<Vec<_>>();
    let script = Json::new(script, context.instructions);
    let mut open = vec![Container::Array(Walk::from(0))];
    let mut found = None;
    // After a find, the objects around it are still read: their `@type` may follow their `@graph`.
    while let Some(container) = open.last_mut() {
        match container.step(&script, types) {
            Step::Candidate(start) if found.is_none() => open.extend(Container::of(&script.at(start))),
            Step::Candidate(_) | Step::Other => {}
            Step::Wanted(start) => found = Some(start),
            Step::End => {
                let finished = *container.walk();
                open.pop();
                if let Some(outer) = open.last_mut() {
                    outer.walk().resume_after(finished);
                }
            }
        }
    }
    found.map_or(Json::MISSING, |start| script.at(start))
}

enum Container {
    Array(Walk),
    Object { walk: Walk, start: usize, seen_type: bool, seen_graph: bool },
}

enum Step {
    /// A value to look into starts here.
    Candidate(usize),
    /// The object being walked, which starts here, has a wanted type.
    Wanted(usize),
    Other,
    End,
}

impl Container {
    fn of(json: &Json<'_>) -> Option<Self> {
        let (walk, start) = (Walk::inside(json.start), json.start);
        match json.kind() {
            Kind::Array => Some(Container::Array(walk)),
            Kind::Object => Some(Container::Object { walk, start, seen_type: false, seen_graph: false }),
            _ => None,
        }
    }

    fn walk(&mut self) -> &mut Walk {
        let (Container::Array(walk) | Container::Object { walk, .. }) = self;
        walk
    }

    fn step(&mut self, script: &Json<'_>, types: &[&str]) -> Step {
        match self {
            Container::Array(walk) => next_element(script, walk).map_or(Step::End, Step::Candidate),
            Container::Object { walk, start, seen_type, seen_graph } => {
                let Some((key, value)) = next_member(script, walk) else { return Step::End };
                let is_first =
                    |name, seen: &mut bool| key.is(script.text(), name) && !std::mem::replace(seen, true);
                if is_first("@graph", seen_graph) {
                    Step::Candidate(value)
                } else if is_first("@type", seen_type) && names_any(&script.at(value), types) {
                    Step::Wanted(*start)
                } else {
                    Step::Other
                }
            }
        }
    }
}

fn names_any(declared: &Json<'_>, types: &[&str]) -> bool {
    elements(declared).chain([declared.clone()]).filter(is_string).any(|name| {
        let name = name.decoded();
        let short = VOCABULARY_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
        types.iter().any(|&wanted| wanted == name || Some(wanted) == short)
    })
}
