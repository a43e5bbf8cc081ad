//! Counts how often each field of the results is empty, in one pass over their JSON.

use std::ops::Range;

use super::json_text::{next_token, pass_value, string_end, text};

/// A result that holds a document's own JSON may have any number of fields. Those past either limit
/// count only as part of their parent.
const MAX_FIELDS: usize = 200;
const MAX_DEPTH: usize = 8;

/// The index of the result itself.
const ROOT: usize = 0;

#[derive(Clone, Debug, Default)]
struct Field {
    /// Its quoted key, in `FieldCounts::keys`.
    key: Range<usize>,
    parent: usize,
    filled: u64,
    /// How many objects it has held, directly or in lists: the chances that its own fields had.
    objects: u64,
    /// The field that came after it last time, and the first one inside it. Objects repeat their order.
    next: usize,
    first: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FieldCounts {
    /// A parent comes before its fields.
    fields: Vec<Field>,
    keys: Vec<u8>,
}

/// How often a field was null, `""`, missing, or a list or object with nothing else in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emptiness {
    /// Its dotted path.
    pub field: String,
    /// How often it was empty.
    pub empty: u64,
    /// How often it could have had a value.
    pub total: u64,
}

impl FieldCounts {
    pub(super) fn clear(&mut self) {
        self.fields.clear();
        self.keys.clear();
    }

    pub(super) fn add(&mut self, result: &[u8]) {
        self.add_under(None, result);
    }

    /// Counts a value as part of the result's member with this quoted key.
    pub(super) fn add_under(&mut self, key: Option<&[u8]>, value: &[u8]) {
        if self.fields.is_empty() {
            self.fields.push(Field::default());
        }
        if let Some(field) = key.map_or(Some(ROOT), |key| self.find(ROOT, key, ROOT)) {
            self.count(value, 0, field, 0);
        }
    }

    /// Gives the value's end, and whether it has data.
    #[inline(always)]
    fn count(&mut self, json: &[u8], start: usize, field: usize, depth: usize) -> (usize, bool) {
        match json.get(start) {
            Some(b'"') => {
                let end = string_end(json, start);
                (end, end - start > 2)
            }
            Some(b'{' | b'[') if depth < MAX_DEPTH => self.count_inside(json, start, field, depth),
            _ => pass_value(json, start),
        }
    }

    fn count_inside(&mut self, json: &[u8], start: usize, field: usize, depth: usize) -> (usize, bool) {
        let is_object = json[start] == b'{';
        self.fields[field].objects += u64::from(is_object);
        let (mut at, mut has_data, mut previous) = (next_token(json, start + 1), false, None);
        while !matches!(json.get(at), None | Some(b'}' | b']')) {
            let (end, is_filled) = if is_object {
                self.count_member(json, at, field, &mut previous, depth + 1)
            } else {
                self.count(json, at, field, depth + 1)
            };
            has_data |= is_filled;
            at = next_token(json, end);
        }
        (at + 1, has_data)
    }

    #[inline]
    fn count_member(
        &mut self,
        json: &[u8],
        at: usize,
        parent: usize,
        previous: &mut Option<usize>,
        depth: usize,
    ) -> (usize, bool) {
        let guess = previous.map_or(self.fields[parent].first, |previous| self.fields[previous].next);
        let expected = &self.keys[self.fields[guess].key.clone()];
        let (field, value) = if guess != ROOT && json[at..].starts_with(expected) {
            (guess, next_token(json, at + expected.len()))
        } else {
            let key_end = string_end(json, at);
            let value = next_token(json, key_end);
            let Some(field) = self.find(parent, &json[at..key_end], guess) else {
                return pass_value(json, value);
            };
            match *previous {
                Some(previous) => self.fields[previous].next = field,
                None => self.fields[parent].first = field,
            }
            (field, value)
        };
        *previous = Some(field);
        let (end, is_filled) = self.count(json, value, field, depth);
        self.fields[field].filled += u64::from(is_filled);
        (end, is_filled)
    }

    fn find(&mut self, parent: usize, key: &[u8], guess: usize) -> Option<usize> {
        let is_it = |field: &Field| field.parent == parent && self.keys[field.key.clone()] == *key;
        if self.fields.get(guess).is_some_and(is_it) {
            return Some(guess);
        }
        self.fields.iter().position(is_it).or_else(|| {
            (self.fields.len() <= MAX_FIELDS).then(|| {
                let start = self.keys.len();
                self.keys.extend_from_slice(key);
                self.fields.push(Field { key: start..self.keys.len(), parent, ..Field::default() });
                self.fields.len() - 1
            })
        })
    }

    pub(super) fn merge(&mut self, other: &FieldCounts) {
        if self.fields.is_empty() {
            return self.clone_from(other);
        }
        let mut ours: Vec<Option<usize>> = Vec::with_capacity(other.fields.len());
        for (index, theirs) in other.fields.iter().enumerate() {
            let key = &other.keys[theirs.key.clone()];
            let field = match index {
                ROOT => Some(ROOT),
                _ => ours[theirs.parent].and_then(|parent| self.find(parent, key, index)),
            };
            if let Some(field) = field {
                self.fields[field].filled += theirs.filled;
                self.fields[field].objects += theirs.objects;
            }
            ours.push(field);
        }
    }

    /// Each field, followed by those inside it.
    pub(super) fn emptiness(&self) -> Vec<Emptiness> {
        let mut all = Vec::new();
        self.list_inside(ROOT, "", &mut all);
        all
    }

    fn list_inside(&self, parent: usize, prefix: &str, all: &mut Vec<Emptiness>) {
        for (index, field) in
            self.fields.iter().enumerate().skip(1).filter(|(_, field)| field.parent == parent)
        {
            let path = format!("{prefix}{}", text(&self.keys[field.key.clone()]).unwrap_or_default());
            let total = self.fields[parent].objects;
            all.push(Emptiness { field: path.clone(), empty: total.saturating_sub(field.filled), total });
            self.list_inside(index, &format!("{path}."), all);
        }
    }
}
