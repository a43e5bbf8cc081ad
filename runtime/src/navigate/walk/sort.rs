//! Sorts an array in place.

use std::cmp::Ordering;

use super::relatives::Children;
use super::{items, member, root, value};
use crate::{Datum, Node, Page};

const MOST_KEYS: usize = 3;

/// Sorts the JSON array at `path` by the first three of `keys` in its items: stably, with null before
/// numbers before text. Negative indexes count from the end. Nodes taken earlier are no longer valid.
///
/// False, with nothing changed, if there is no array there or an item lacks a key.
pub fn sort(path: &Datum<'_>, keys: &Datum<'_>, page: &mut Page<'_>) -> bool {
    let (Some((array, order)), Some(tokens)) = (sorted_items(path, keys, page), &mut page.json) else {
        return false;
    };
    // The other patterns of a set must not get the sorted tree.
    page.cached = None;
    tokens.reorder(array, order.into_iter());
    page.lookups.take();
    true
}

fn sorted_items(path: &Datum<'_>, keys: &Datum<'_>, page: &Page<'_>) -> Option<(Node, Vec<Node>)> {
    let tokens = page.json.as_ref()?;
    let array = items(path).iter().try_fold(root(page), |node, key| step(node, key, page));
    let array = array.filter(|&node| tokens.is_array(node))?;
    let with_values = |item: Node| {
        let mut values: [Datum<'_>; MOST_KEYS] = Default::default();
        for (slot, key) in values.iter_mut().zip(items(keys)) {
            *slot = value(step(item, key, page)?, page);
        }
        Some((values, item))
    };
    let mut rows = Children::of(array, page).map(with_values).collect::<Option<Vec<_>>>()?;
    rows.sort_by(|(left, _), (right, _)| {
        left.iter().zip(right).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    Some((array, rows.into_iter().map(|(_, item)| item).collect()))
}

fn step(node: Node, key: &Datum<'_>, page: &Page<'_>) -> Option<Node> {
    match *key {
        Datum::Int(index @ ..0) => {
            member(node, &Datum::Int(index + Children::of(node, page).count() as i64), page)
        }
        _ => member(node, key, page),
    }
}

fn order((left, right): (&Datum<'_>, &Datum<'_>)) -> Ordering {
    match (left, right) {
        (Datum::Text(left), Datum::Text(right)) => left.cmp(right),
        (Datum::Text(_), _) => Ordering::Greater,
        (_, Datum::Text(_)) => Ordering::Less,
        // JSON has no NaN.
        _ => number(left).partial_cmp(&number(right)).unwrap_or(Ordering::Equal),
    }
}

/// The second part tells apart the integers that round to one float. Booleans are 0 and 1.
fn number(value: &Datum<'_>) -> Option<(f64, i128)> {
    match *value {
        Datum::Bool(truth) => Some((truth.into(), truth.into())),
        Datum::Int(whole) => Some((whole as f64, whole.into())),
        Datum::Float(number) => Some((number, number as i128)),
        _ => None,
    }
}
