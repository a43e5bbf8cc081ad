//! What makes a JSON-LD value differ from plain JSON: references by `@id`, and lists of one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::children::{elements, next_member};
use super::linked_data::visit;
use super::token::{Kind, Token};
use super::value::{Json, is_string};
use crate::Instructions;
use crate::budget;
use crate::simd::with_lanes;

/// Each level takes a pass over the list, so lists of one are opened only this deep.
const DEEPEST_LIST: usize = 16;

/// A page's JSON-LD.
pub(super) struct Graph {
    scripts: Vec<String>,
    pub may_hold_html: bool,
    /// For each `@id`, the script and the bytes of the first object that has it and more.
    objects: OnceLock<HashMap<String, (usize, Range<usize>)>>,
}

impl Graph {
    pub fn new(scripts: Vec<String>) -> Self {
        Graph { scripts, may_hold_html: true, objects: OnceLock::new() }
    }

    /// For values that are plain text, and refer to nothing.
    pub fn of_text() -> Self {
        Graph { may_hold_html: false, ..Graph::new(Vec::new()) }
    }

    /// The spelling of the object that `id` names.
    fn object(&self, id: &str, instructions: Instructions) -> Option<&str> {
        let (script, bytes) = self.objects.get_or_init(|| self.index(instructions)).get(id)?;
        Some(&self.scripts[*script][bytes.clone()])
    }

    fn index(&self, instructions: Instructions) -> HashMap<String, (usize, Range<usize>)> {
        let mut objects = HashMap::new();
        for (index, script) in self.scripts.iter().enumerate() {
            let cursor = Json::of(script.into(), Token::MISSING, None, instructions);
            visit(&cursor, "@id", usize::MAX, |object| {
                let (id, Token { start, end, .. }) = (cursor.at(object.label), object.token);
                if object.has_other_members && is_string(&id) {
                    let place = (index, start..if end == 0 { script.len() } else { end });
                    let first = objects.entry(id.decoded().into_owned()).or_insert_with(|| place.clone());
                    // An object is visited after those inside it.
                    if (index, start) < (first.0, first.1.start) {
                        *first = place;
                    }
                }
                usize::MAX
            });
        }
        objects
    }
}

/// The page's fuller object if `json` has only an `@id`, and else `json`.
#[inline(never)]
pub(super) fn resolved(json: Json<'_>) -> Json<'_> {
    let fuller = || {
        let (graph, mut walk) = (json.graph().filter(|_| json.kind() == Kind::Object)?, json.walk());
        let mut next = || with_lanes!(json.instructions, lanes => next_member(lanes, &json, &mut walk, None));
        let (key, id) = next()?;
        let is_id = key.is(json.text(), "@id") && matches!(id.kind, Kind::String | Kind::Escaped);
        if !is_id || next().is_some() {
            return None;
        }
        let spelling = graph.object(&json.at(id).decoded(), json.instructions)?;
        let copy = budget::take_text(spelling.len()).then(|| spelling.to_owned())?;
        Some(Json::of(copy.into(), Token::container(b'{', 0), Some(graph.clone()), json.instructions))
    };
    fuller().unwrap_or(json)
}

/// The only element of `list`, or else `list`.
#[inline(never)]
pub(super) fn single<'a>(list: &Json<'a>) -> Json<'a> {
    let mut value = list.clone();
    for _ in 0..DEEPEST_LIST {
        let mut all = elements(&value);
        match all.next() {
            Some(only) if value.kind() == Kind::Array && all.next().is_none() => value = only,
            _ => break,
        }
    }
    value
}
