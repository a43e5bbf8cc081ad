//! Counts how often each field of the results is empty, in one pass over their events.

use std::ops::Range;

use scrapec_runtime::extractor::Event;

/// A result that holds a document's own JSON may have any number of fields. Those past either limit
/// count only as part of their parent.
const MAX_FIELDS: usize = 200;
const MAX_DEPTH: usize = 8;

/// The index of the result itself.
const ROOT: usize = 0;

#[derive(Clone, Debug, Default)]
struct Field {
    /// Its key, in `FieldCounts::keys`.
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
pub(crate) struct FieldCounts {
    /// A parent comes before its fields.
    fields: Vec<Field>,
    keys: String,
    /// The lists and objects that the next event is in, the innermost last. There are none between values.
    open: Vec<Container>,
    /// The field that the next value belongs to, unless it is past a limit.
    current: Option<usize>,
}

#[derive(Clone, Debug)]
struct Container {
    /// The field that holds it, if what is inside it is counted.
    field: Option<usize>,
    /// What `current` was when it started.
    outer: Option<usize>,
    is_object: bool,
    has_data: bool,
    /// The field of its latest member.
    previous: Option<usize>,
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
    pub(crate) fn clear(&mut self) {
        self.fields.clear();
        self.keys.clear();
        self.open.clear();
    }

    /// Counts the next values as results, or as parts of the result's member with this key.
    pub(crate) fn start(&mut self, key: Option<&str>) {
        if self.fields.is_empty() {
            self.fields.push(Field::default());
        }
        self.current = key.map_or(Some(ROOT), |key| self.find(ROOT, key, ROOT));
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event<'_>) {
        match event {
            Event::Null | Event::Text("") => {}
            Event::Bool(_) | Event::Int(_) | Event::Float(_) | Event::Text(_) => self.add_data(),
            Event::Key(key) => self.enter_member(key),
            Event::StartList => self.enter(false),
            Event::StartObject => self.enter(true),
            Event::EndList | Event::EndObject => {
                let ended = self.open.pop().expect("only what has started ends");
                self.current = ended.outer;
                if ended.has_data {
                    self.add_data();
                }
            }
        }
    }

    /// Notes that the value which has just ended is not empty.
    #[inline]
    fn add_data(&mut self) {
        let Some(container) = self.open.last_mut() else { return };
        container.has_data = true;
        if let Some(member) = self.current.filter(|_| container.is_object) {
            self.fields[member].filled += 1;
        }
    }

    #[inline]
    fn enter(&mut self, is_object: bool) {
        let (outer, field) = (self.current, self.current.filter(|_| self.open.len() < MAX_DEPTH));
        field.inspect(|&field| self.fields[field].objects += u64::from(is_object));
        self.open.push(Container { field, outer, is_object, has_data: false, previous: None });
        self.current = field;
    }

    #[inline]
    fn enter_member(&mut self, key: &str) {
        let depth = self.open.len() - 1;
        let Container { field: Some(parent), previous, .. } = self.open[depth] else { return };
        let guess = previous.map_or(self.fields[parent].first, |previous| self.fields[previous].next);
        self.current = self.find(parent, key, guess);
        if let Some(field) = self.current {
            match previous {
                Some(previous) => self.fields[previous].next = field,
                None => self.fields[parent].first = field,
            }
            self.open[depth].previous = self.current;
        }
    }

    #[inline]
    fn find(&mut self, parent: usize, key: &str, guess: usize) -> Option<usize> {
        let is_it = |&index: &usize| {
            let field = &self.fields[index];
            field.parent == parent && self.keys.as_bytes()[field.key.clone()] == *key.as_bytes()
        };
        let mut members = ROOT + 1..self.fields.len();
        if members.contains(&guess) && is_it(&guess) {
            return Some(guess);
        }
        members.find(is_it).or_else(|| {
            (self.fields.len() <= MAX_FIELDS).then(|| {
                let start = self.keys.len();
                self.keys.push_str(key);
                self.fields.push(Field { key: start..self.keys.len(), parent, ..Field::default() });
                self.fields.len() - 1
            })
        })
    }

    pub(crate) fn merge(&mut self, other: &FieldCounts) {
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
    pub(crate) fn emptiness(&self) -> Vec<Emptiness> {
        let mut all = Vec::new();
        self.list_inside(ROOT, "", &mut all);
        all
    }

    fn list_inside(&self, parent: usize, prefix: &str, all: &mut Vec<Emptiness>) {
        for (index, field) in
            self.fields.iter().enumerate().skip(1).filter(|(_, field)| field.parent == parent)
        {
            let path = format!("{prefix}{}", &self.keys[field.key.clone()]);
            let total = self.fields[parent].objects;
            all.push(Emptiness { field: path.clone(), empty: total.saturating_sub(field.filled), total });
            self.list_inside(index, &format!("{path}."), all);
        }
    }
}
