//! Finding and listing what an array or object holds.

use super::skip::Quoted;
use super::value::{Json, Kind};
use super::walk::Walk;
use super::wildcard;
use crate::simd::with_lanes;
use crate::{Text, steps};

/// Passing so many bytes takes about as long as passing an entry of a tape.
const BYTES_PER_ENTRY: usize = 2;

/// The first member of an object whose decoded key is `key`.
#[inline]
pub fn member<'a>(json: &Json<'a>, key: &str) -> Json<'a> {
    let start = walk_of(json, b'{').and_then(|_| member_start(json, key));
    start.map_or(Json::MISSING, |start| json.at(start))
}

fn member_start(object: &Json<'_>, key: &str) -> Option<usize> {
    let (text, bracket) = (object.text(), object.start);
    let (found, reached) = with_lanes!(object.instructions, lanes => {
        let mut walk = Walk::inside(bracket);
        loop {
            match walk.next_member(lanes, text.as_bytes()) {
                Some((other, _)) if !other.is(text, key) => {}
                found => break (found.is_some(), walk.offset()),
            }
        }
    });
    steps::take_search((reached - bracket) / BYTES_PER_ENTRY);
    found.then_some(reached)
}

/// The element of an array at `index`.
pub fn element<'a>(json: &Json<'a>, index: usize) -> Json<'a> {
    elements(json).nth(index).unwrap_or_default()
}

/// The [`item`] of an array, or the [`member`] of an object.
pub fn child<'a>(json: &Json<'a>, key: &str, index: i64) -> Json<'a> {
    if json.kind() == Kind::Array { item(json, index) } else { member(json, key) }
}

/// The [`element`] at `index`, which counts from the end if it is negative.
pub fn item<'a>(json: &Json<'a>, index: i64) -> Json<'a> {
    let from_start = if index < 0 { index + elements(json).count() as i64 } else { index };
    usize::try_from(from_start).map_or(Json::MISSING, |index| element(json, index))
}

/// The elements of an array. Any other value has none.
pub fn elements<'a>(json: &Json<'a>) -> Items<'a> {
    Items { parent: json.clone(), rest: walk_of(json, b'[').map_or(Rest::Nothing, Rest::Elements) }
}

/// The elements of an array, the values of an object, or a scalar once. Null has none.
pub fn items<'a>(json: &Json<'a>) -> Items<'a> {
    let rest = match json.kind() {
        Kind::Missing | Kind::Null => Rest::Nothing,
        Kind::Array => Rest::Elements(Walk::inside(json.start)),
        Kind::Object => Rest::Values(Walk::inside(json.start)),
        Kind::Boolean(_) | Kind::Number | Kind::String => Rest::Itself,
    };
    Items { parent: json.clone(), rest }
}

/// The decoded keys and the values of an object, repeats included. Any other value has none.
pub fn members<'a>(json: &Json<'a>) -> Members<'a> {
    Members { parent: json.clone(), walk: walk_of(json, b'{') }
}

/// The values of the members whose key fits `pattern`, in which `*` is any text, `?` is any one
/// character and `\` takes the next one literally.
pub fn members_matching<'a, 'p>(
    json: &Json<'a>,
    pattern: &'p str,
) -> impl Iterator<Item = Json<'a>> + use<'a, 'p> {
    members(json).filter(|(key, _)| wildcard::matches(pattern, key)).map(|(_, value)| value)
}

#[inline]
fn walk_of(json: &Json<'_>, bracket: u8) -> Option<Walk> {
    (json.first_byte() == Some(bracket)).then(|| Walk::inside(json.start))
}

/// Steps a walk of the array `parent` by one.
pub(super) fn next_element(parent: &Json<'_>, walk: &mut Walk) -> Option<usize> {
    let from = walk.offset();
    let found = with_lanes!(parent.instructions, lanes => walk.next_element(lanes, parent.text().as_bytes()));
    steps::take_search((walk.offset() - from) / BYTES_PER_ENTRY);
    found
}

/// Steps a walk of the object `parent` by one.
pub(super) fn next_member(parent: &Json<'_>, walk: &mut Walk) -> Option<(Quoted, usize)> {
    let from = walk.offset();
    let found = with_lanes!(parent.instructions, lanes => walk.next_member(lanes, parent.text().as_bytes()));
    steps::take_search((walk.offset() - from) / BYTES_PER_ENTRY);
    found
}

/// The iterator of [`items`] and [`elements`].
#[derive(Clone, Debug)]
pub struct Items<'a> {
    parent: Json<'a>,
    rest: Rest,
}

#[derive(Clone, Copy, Debug)]
enum Rest {
    Elements(Walk),
    Values(Walk),
    Itself,
    Nothing,
}

impl<'a> Iterator for Items<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let start = match &mut self.rest {
            Rest::Elements(walk) => next_element(&self.parent, walk),
            Rest::Values(walk) => next_member(&self.parent, walk).map(|(_, start)| start),
            Rest::Itself => Some(self.parent.start),
            Rest::Nothing => None,
        };
        if start.is_none() || matches!(self.rest, Rest::Itself) {
            self.rest = Rest::Nothing;
        }
        Some(self.parent.at(start?))
    }
}

/// The iterator of [`members`].
#[derive(Clone, Debug)]
pub struct Members<'a> {
    parent: Json<'a>,
    walk: Option<Walk>,
}

impl<'a> Members<'a> {
    fn step(&mut self) -> Option<(Quoted, Json<'a>)> {
        let found = next_member(&self.parent, self.walk.as_mut()?);
        if found.is_none() {
            self.walk = None;
        }
        found.map(|(key, start)| (key, self.parent.at(start)))
    }

    /// The same members, with a cursor on each key in place of its decoded text.
    pub(super) fn spelled(mut self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        std::iter::from_fn(move || self.step().map(|(key, value)| (value.at(key.start - 1), value)))
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (Text<'a>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.step().map(|(key, value)| (value.lend(|text| key.decode(text)), value))
    }
}
