//! Finding and listing what an array or object holds.

use std::marker::PhantomData;

use super::escape::push_quoted;
use super::skip::{Quoted, rest_end};
use super::token::{Kind, Token};
use super::value::{Json, exists, is_linked, is_null};
use super::walk::Walk;
use super::wildcard;
use super::{graph, progress};
use crate::Text;
use crate::budget;
use crate::simd::{Lanes, with_lanes};

/// Passing so many bytes takes about as long as passing an entry of a tape.
const BYTES_PER_ENTRY: usize = 2;

/// The first member of an object whose decoded key is `key`. For a JSON-LD list, that of the first
/// element which has one.
#[inline]
pub fn member<'a>(json: &Json<'a>, key: &str) -> Json<'a> {
    if is_linked(json) { linked_member(json, key) } else { own_member(json, key) }
}

#[inline]
fn own_member<'a>(json: &Json<'a>, key: &str) -> Json<'a> {
    if json.kind() != Kind::Object {
        return Json::MISSING;
    }
    // The value is made inside, as a token that is handed out through memory stalls the processor.
    with_lanes!(json.instructions, lanes => {
        match next_whole_member(lanes, json, &mut json.walk(), Some(key)) {
            Some((_, value)) => json.at(value),
            None => Json::MISSING,
        }
    })
}

#[inline(never)]
fn linked_member<'a>(json: &Json<'a>, key: &str) -> Json<'a> {
    let found = elements(json).map(|element| own_member(&element.single(), key)).find(exists);
    graph::resolved(found.unwrap_or_default())
}

/// The element of an array at `index`.
pub fn element<'a>(json: &Json<'a>, index: usize) -> Json<'a> {
    elements(json).nth(index).unwrap_or_default()
}

/// The [`item`] of an array, or the [`member`] of an object. In JSON-LD a single value is its own first item.
pub fn child<'a>(json: &Json<'a>, key: &str, index: i64) -> Json<'a> {
    if json.kind() == Kind::Array {
        return item(json, index);
    }
    let found = member(json, key);
    if !exists(&found) && is_linked(json) { item(json, index) } else { found }
}

/// The [`element`] at `index`, which counts from the end if it is negative.
pub fn item<'a>(json: &Json<'a>, index: i64) -> Json<'a> {
    let from_start = if index < 0 { index + elements(json).count() as i64 } else { index };
    usize::try_from(from_start).map_or(Json::MISSING, |index| element(json, index))
}

/// The elements of an array, or a single JSON-LD value once. Any other value has none.
pub fn elements<'a>(json: &Json<'a>) -> Items<'a> {
    let rest = match json.kind() {
        Kind::Array => Rest::Elements(json.walk()),
        _ if is_linked(json) && !is_null(json) => Rest::Itself,
        _ => Rest::Nothing,
    };
    Items { parent: json.clone(), rest, thread: PhantomData }
}

/// The elements of an array, the values of an object, or a scalar or a JSON-LD object once. Null has none.
pub fn items<'a>(json: &Json<'a>) -> Items<'a> {
    let rest = match json.kind() {
        _ if is_null(json) => Rest::Nothing,
        Kind::Array => Rest::Elements(json.walk()),
        Kind::Object if !is_linked(json) => Rest::Values(json.walk()),
        _ => Rest::Itself,
    };
    Items { parent: json.clone(), rest, thread: PhantomData }
}

/// The elements of an array, or any other value once, leaving out null. An inner array is not opened.
pub fn leaves<'a>(json: &Json<'a>) -> impl Iterator<Item = Json<'a>> + use<'a> {
    let rest = if json.kind() == Kind::Array { Rest::Elements(json.walk()) } else { Rest::Itself };
    Items { parent: json.clone(), rest, thread: PhantomData }.filter(|item| !is_null(item))
}

/// The decoded keys and the values of an object, repeats included. Any other value has none.
pub fn members<'a>(json: &Json<'a>) -> Members<'a> {
    Members { parent: json.clone(), walk: (json.kind() == Kind::Object).then(|| json.walk()) }
}

/// The values of the members whose key fits `pattern`, in which `*` is any text, `?` is any one
/// character and `\` takes the next one literally. For a JSON-LD list, those of each element in turn.
pub fn members_matching<'a, 'p>(
    json: &Json<'a>,
    pattern: &'p str,
) -> impl Iterator<Item = Json<'a>> + use<'a, 'p> {
    let of_elements = json.is_linked_list().then(|| elements(json)).into_iter().flatten();
    members(json)
        .chain(of_elements.flat_map(|element| members(&element.single())))
        .filter(|(key, _)| wildcard::matches(pattern, key))
        .map(|(_, value)| value)
}

/// Steps a walk of the array `parent` by one.
#[inline(always)]
pub(super) fn next_element(lanes: impl Lanes, parent: &Json<'_>, walk: &mut Walk) -> Option<Token> {
    let from = walk.offset();
    let found = walk.next_element(lanes, parent.text());
    settle(parent, walk, from);
    found.filter(|value| value.kind != Kind::Missing)
}

/// Steps a walk of the object `parent` to its next member, or the next whose key is `wanted`.
#[inline(always)]
pub(super) fn next_member(
    lanes: impl Lanes,
    parent: &Json<'_>,
    walk: &mut Walk,
    wanted: Option<&str>,
) -> Option<(Quoted, Token)> {
    let from = walk.offset();
    let found = walk.next_member(lanes, parent.text(), wanted);
    settle(parent, walk, from);
    found.filter(|(_, value)| value.kind != Kind::Missing)
}

/// As [`next_member`], but passes over code that starts like an array or object.
#[inline(always)]
fn next_whole_member(
    lanes: impl Lanes,
    parent: &Json<'_>,
    walk: &mut Walk,
    wanted: Option<&str>,
) -> Option<(Quoted, Token)> {
    loop {
        let (key, value) = next_member(lanes, parent, walk, wanted)?;
        let value = whole(parent, walk, Some(key), value);
        if value.kind != Kind::Code {
            return Some((key, value));
        }
    }
}

/// The `child` that `walk` has just given, or the code that it is the start of.
#[inline(always)]
pub(super) fn whole(parent: &Json<'_>, walk: &mut Walk, key: Option<Quoted>, child: Token) -> Token {
    if may_start_code(parent, key, child) { passed(parent, walk, key, child) } else { child }
}

/// To tell whether a container starts some code takes a skip, so it is done only where code is likely:
/// after a key without double quotes, and in a script for an array or an element.
#[inline(always)]
pub(super) fn may_start_code(parent: &Json<'_>, key: Option<Quoted>, child: Token) -> bool {
    let is_in_script = || key.is_some_and(|key| key.is_bare(parent.text().as_bytes()));
    child.is_container()
        && (((child.kind == Kind::Array || key.is_none()) && !parent.is_plain) || is_in_script())
}

#[inline(never)]
fn passed(parent: &Json<'_>, walk: &mut Walk, key: Option<Quoted>, child: Token) -> Token {
    let Some(end) = parent.at(child).end() else {
        budget::take_search((parent.text().len() - child.start) / BYTES_PER_ENTRY);
        return child;
    };
    let passed = walk.pass(parent.text().as_bytes(), child, end, key.is_some());
    settle(parent, walk, child.start);
    passed
}

/// Pays for what a step has read, and notes if that was the end of the text.
#[inline(always)]
pub(super) fn settle(parent: &Json<'_>, walk: &Walk, from: usize) {
    budget::take_search((walk.offset() - from) / BYTES_PER_ENTRY);
    if walk.is_cut_off() {
        parent.run_out();
    }
}

/// The iterator of [`items`] and [`elements`].
#[derive(Clone, Debug)]
pub struct Items<'a> {
    parent: Json<'a>,
    rest: Rest,
    /// It relies on its thread's [`progress`], so it must not be sent to another.
    thread: PhantomData<*const ()>,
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

    #[inline(always)]
    fn next(&mut self) -> Option<Json<'a>> {
        let Items { parent, rest, .. } = self;
        if let Rest::Elements(walk) | Rest::Values(walk) = rest
            && let Some(read) = progress::take(parent.text(), walk)
        {
            let from = walk.offset();
            walk.resume_at(rest_end(parent.text(), from, read, parent.instructions));
            settle(parent, walk, from);
            if let Rest::Elements(walk) = rest
                && parent.is_plain
            {
                let from = walk.offset();
                if let Some(container) = walk.next_usual_container(parent.text().as_bytes()) {
                    settle(parent, walk, from);
                    return Some(parent.at(container));
                }
            }
        }
        self.step().map(Json::by_fields)
    }
}

impl<'a> Items<'a> {
    #[inline]
    fn step(&mut self) -> Option<Json<'a>> {
        let Items { parent, rest, .. } = self;
        with_lanes!(parent.instructions, lanes => {
            let token = match rest {
                Rest::Elements(walk) => next_element(lanes, parent, walk).map(|element| whole(parent, walk, None, element)),
                Rest::Values(walk) => next_whole_member(lanes, parent, walk, None).map(|(_, value)| value),
                Rest::Itself => {
                    *rest = Rest::Nothing;
                    return Some(parent.clone());
                }
                Rest::Nothing => None,
            };
            if token.is_none() {
                *rest = Rest::Nothing;
            }
            if is_linked(parent) { linked_item(parent, token) } else { Some(parent.at(token?)) }
        })
    }
}

/// Out of line, so that a plain item is built where it is returned.
#[inline(never)]
fn linked_item<'a>(parent: &Json<'a>, token: Option<Token>) -> Option<Json<'a>> {
    Some(graph::resolved(parent.at(token?)))
}

/// The iterator of [`members`].
#[derive(Clone, Debug)]
pub struct Members<'a> {
    parent: Json<'a>,
    walk: Option<Walk>,
}

impl<'a> Members<'a> {
    fn step(&mut self) -> Option<(Quoted, Json<'a>)> {
        let walk = self.walk.as_mut()?;
        let found = with_lanes!(self.parent.instructions, lanes => next_whole_member(lanes, &self.parent, walk, None));
        if found.is_none() {
            self.walk = None;
        }
        let (key, value) = found?;
        let value = self.parent.at(value);
        Some((key, if is_linked(&value) { graph::resolved(value) } else { value }))
    }

    /// The same members, with each key as a JSON string in place of its decoded text.
    pub(super) fn spelled(mut self) -> impl Iterator<Item = (Text<'a>, Json<'a>)> {
        std::iter::from_fn(move || {
            let (key, value) = self.step()?;
            Some((self.parent.lend(|text| quoted_key(key, text)), value))
        })
    }
}

/// The key as it is written, unless that is not with just two double quotes.
fn quoted_key(key: Quoted, text: &str) -> Text<'_> {
    if !key.is_bare(text.as_bytes()) && !text[key.start..key.end].contains('"') {
        return key.spelling(text).into();
    }
    let mut spelling = String::new();
    push_quoted(&mut spelling, &key.decode(text));
    spelling.into()
}

impl<'a> Iterator for Members<'a> {
    type Item = (Text<'a>, Json<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.step().map(|(key, value)| (self.parent.lend(|text| key.decode(text)), value))
    }
}
