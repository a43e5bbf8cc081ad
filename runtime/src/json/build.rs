//! New values, spelled with no added spaces around the source spelling of what they hold.

use super::children::{elements, members};
use super::descent::{Descent, Event};
use super::escape::push_quoted;
use super::skip::{Unclosed, walked_end};
use super::token::{Kind, Token};
use super::value::{Json, exists, is_array};
use crate::{Instructions, Text, budget};

/// A new array of the values that exist.
pub fn array<'a>(values: impl IntoIterator<Item = Json<'a>>) -> Json<'a> {
    container(['[', ']'], values.into_iter().map(|value| ((), value)), |_, ()| {})
}

/// A new object of the members whose value exists. The names are plain text, not yet escaped.
pub fn object<'a, 'n>(
    names: impl IntoIterator<Item = Text<'n>>,
    values: impl IntoIterator<Item = Json<'a>>,
) -> Json<'a> {
    container(['{', '}'], names.into_iter().zip(values), |spelling, name| {
        push_quoted(spelling, &name);
        spelling.push(':');
    })
}

/// The number of elements of an array. Missing for any other value.
pub fn length<'a>(json: &Json<'a>) -> Json<'a> {
    if !is_array(json) {
        return Json::MISSING;
    }
    Json::new(elements(json).count().to_string().into(), json.instructions)
}

/// An array or object with its last child first. Any other value is unchanged.
pub fn reverse<'a>(json: &Json<'a>) -> Json<'a> {
    let json = &*json.single();
    match json.kind() {
        Kind::Array => array(last_first(elements(json))),
        Kind::Object => container(['{', '}'], last_first(members(json).spelled()), |spelling, key| {
            spelling.push_str(&key);
            spelling.push(':');
        }),
        _ => json.clone(),
    }
}

/// An array with each array in it replaced by its elements. Any other value is unchanged.
pub fn flatten<'a>(json: &Json<'a>) -> Json<'a> {
    if json.kind() != Kind::Array {
        return json.clone();
    }
    array(elements(json).flat_map(|inner| elements(&inner).chain((!is_array(&inner)).then_some(inner))))
}

/// An array of the keys of an object. Missing for any other value.
pub fn keys<'a>(json: &Json<'a>) -> Json<'a> {
    let json = &*json.single();
    let key = |(key, _)| Json::new(key, json.instructions);
    match json.kind() {
        Kind::Object => array(members(json).spelled().map(key)),
        _ => Json::MISSING,
    }
}

/// An array of the values of an object. An array is unchanged, and any other value gives none.
pub fn values<'a>(json: &Json<'a>) -> Json<'a> {
    let json = &*json.single();
    match json.kind() {
        Kind::Object => array(members(json).map(|(_, value)| value)),
        Kind::Array => json.clone(),
        _ => Json::MISSING,
    }
}

/// An array of every member called `name`, at any depth, in source order. Missing only if `json` is.
pub fn dig<'a>(json: &Json<'a>, name: &str) -> Json<'a> {
    if !exists(json) {
        return Json::MISSING;
    }
    let (text, mut found) = (json.text(), Vec::<Token>::new());
    for event in Descent::new(json) {
        match event {
            Event::Code(_, code) => while found.pop_if(|inner| inner.start > code.start).is_some() {},
            Event::Value(Some(key), value) if key.is(text, name) => found.push(value),
            _ => {}
        }
    }
    found.sort_unstable_by_key(|value| value.start);
    // A member is copied again with each one around it, which can be quadratic.
    let length = |value: &Token| if value.end == 0 { text.len() } else { value.end } - value.start;
    array(found.into_iter().take_while(|value| budget::take_text(length(value))).map(|value| json.at(value)))
}

fn last_first<T>(children: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    children.collect::<Vec<_>>().into_iter().rev()
}

fn container<'a, Label>(
    [opening, closing]: [char; 2],
    children: impl IntoIterator<Item = (Label, Json<'a>)>,
    push_label: impl Fn(&mut String, Label),
) -> Json<'a> {
    let (mut spelling, mut instructions, mut graph) = (String::from(opening), None, None);
    for (label, value) in children.into_iter().filter(|(_, value)| exists(value)) {
        if instructions.replace(value.instructions).is_some() {
            spelling.push(',');
        }
        graph = graph.or_else(|| value.graph().cloned());
        push_label(&mut spelling, label);
        push_value(&mut spelling, &value);
    }
    spelling.push(closing);
    let token = Token { end: spelling.len(), ..Token::container(opening as u8, 0) };
    Json::of(spelling.into(), token, graph, instructions.unwrap_or(Instructions::PORTABLE))
}

fn push_value(spelling: &mut String, value: &Json<'_>) {
    match value.end() {
        _ if value.kind() == Kind::Code => spelling.push_str("null"),
        Some(end) => spelling.push_str(&value.text()[value.start()..end]),
        None => push_closed(spelling, value),
    }
}

/// Closes what a cut-off value leaves open, or it would swallow the values written after it.
#[cold]
fn push_closed(spelling: &mut String, cut_off: &Json<'_>) {
    cut_off.run_out();
    let Unclosed { end, closers } = walked_end(cut_off.text(), cut_off.start())
        .map_or_else(|unclosed| unclosed, |end| Unclosed { end, closers: Vec::new() });
    spelling.push_str(&cut_off.text()[cut_off.start()..end]);
    spelling.extend(closers.into_iter().rev().map(char::from));
}
