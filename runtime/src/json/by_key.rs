//! Finds several members of an object in one pass.

use super::children::{elements, settle, whole};
use super::skip::{Quoted, rest_end};
use super::token::{Kind, Token};
use super::value::{Json, exists, is_linked};
use super::walk::Walk;
use super::{graph, progress};
use crate::simd::with_lanes;

/// Finds the [`member`](super::member) for each of several keys. `slot_of` gives the place in `found` for a
/// key that is wanted, and `found` starts with every place missing.
#[inline]
pub fn members_by_key<'a>(
    object: &Json<'a>,
    slot_of: impl Fn(&[u8]) -> Option<usize>,
    found: &mut [Json<'a>],
) {
    if is_linked(object) {
        linked_members(object, &slot_of, found);
    } else {
        own_members(object, slot_of, found.len(), found);
    }
}

/// Fills the places in `found` that are still missing, of which there are `missing`.
#[inline(always)]
fn own_members<'a>(
    object: &Json<'a>,
    slot_of: impl Fn(&[u8]) -> Option<usize>,
    mut missing: usize,
    found: &mut [Json<'a>],
) {
    if object.kind() != Kind::Object {
        return;
    }
    let (text, mut walk) = (object.text(), object.walk());
    let (mut stops, mut is_in_step) = (walk.stops(text.as_bytes()), true);
    // The text after the last member that is wanted may be cut off, which must go unnoticed.
    while missing > 0 {
        if !is_in_step {
            if walk.is_on_container() {
                walk.resume_at(rest_end(text, walk.offset(), walk.offset() + 1, object.instructions));
            }
            stops = walk.stops(text.as_bytes());
        }
        let (key, mut value, slot);
        if let Some(usual) = walk.next_usual_member(text.as_bytes(), &mut stops) {
            (key, value) = usual;
            (slot, is_in_step) = (slot_of(&text.as_bytes()[key.start..key.end]), !value.is_container());
        } else {
            let any;
            (any, walk) = next_slot(object, walk, &slot_of);
            let Some(any) = any else { break };
            ((key, value, slot), is_in_step) = (any, false);
        }
        let Some(place) = slot.map(|slot| &mut found[slot]).filter(|place| !exists(place)) else { continue };
        if value.is_container() {
            // Only a copy is lent, so that the walk can stay in registers.
            let mut ahead = walk;
            value = whole(object, &mut ahead, Some(key), value);
            walk = ahead;
            if value.kind == Kind::Code {
                continue;
            }
        }
        (*place, missing) = (object.at(value), missing - 1);
    }
    settle(object, &walk, object.start());
    progress::note(text, object.start(), &walk);
}

/// The next member however it is written, with its slot, and the walk after it.
#[inline(never)]
fn next_slot(
    object: &Json<'_>,
    mut walk: Walk,
    slot_of: &dyn Fn(&[u8]) -> Option<usize>,
) -> (Option<(Quoted, Token, Option<usize>)>, Walk) {
    let text = object.text();
    let member = with_lanes!(object.instructions, lanes => walk.next_member(lanes, text, None));
    let member = member.filter(|(_, value)| value.kind != Kind::Missing);
    (member.map(|(key, value)| (key, value, slot_of(key.decode(text).as_bytes()))), walk)
}

#[inline(never)]
fn linked_members<'a>(json: &Json<'a>, slot_of: &dyn Fn(&[u8]) -> Option<usize>, found: &mut [Json<'a>]) {
    let mut elements = elements(json);
    while let missing @ 1.. = found.iter().filter(|value| !exists(value)).count()
        && let Some(element) = elements.next()
    {
        own_members(&element.single(), slot_of, missing, found);
    }
    found.iter_mut().for_each(|value| *value = graph::resolved(std::mem::take(value)));
}
