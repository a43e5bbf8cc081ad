//! The fields of a pattern's result, and how a page fills them.

use std::collections::HashMap;

use scrapec_compiler::ir::{Plan, RecordId, RecordKind, Type};
use serde_json::Value;

use super::text::shortened;
use super::trace::Trace;
use super::typed_form::TypedForm;

const EXAMPLES: usize = 3;
/// What the result is called where it is not an object.
const RESULT: &str = "(result)";

/// The first is the result itself, and each comes before those inside it.
pub struct Fields {
    names: Vec<String>,
    /// Whether it is an object, and so has nothing of its own to show.
    is_object: Vec<bool>,
    typed_forms: Vec<TypedForm>,
    /// By record type and position.
    indexes: HashMap<(usize, usize), usize>,
}

/// How one field fared.
#[derive(Clone, Default)]
pub struct Tally {
    /// How often it could have had a value: once a page, or once for each item of its list. For a
    /// required field, the items that were left out count too.
    pub total: u64,
    /// How often it was not null, `""`, missing, or a list or object with nothing else in it.
    pub filled: u64,
    /// How many items it had, if it is a list.
    pub items: u64,
    /// How many of its values could not be converted.
    pub unconverted: u64,
    /// How often its one value came from several nodes.
    pub several: u64,
    /// The first different values.
    pub examples: Vec<String>,
}

impl Tally {
    pub(crate) fn add(&mut self, other: &Tally) {
        self.total += other.total;
        self.filled += other.filled;
        self.items += other.items;
        self.unconverted += other.unconverted;
        self.several += other.several;
        other.examples.iter().for_each(|example| self.show(|| example.clone()));
    }

    /// Whether it was ever empty or not converted.
    pub fn has_gap(&self) -> bool {
        self.filled < self.total || self.unconverted > 0
    }

    fn show(&mut self, example: impl FnOnce() -> String) {
        let example = (self.examples.len() < EXAMPLES).then(example);
        self.examples.extend(example.filter(|example| !self.examples.contains(example)));
    }
}

impl Fields {
    pub(super) fn of(plan: &Plan) -> Fields {
        let result = plan.type_of(&plan.result);
        let mut fields = Fields {
            names: vec![RESULT.to_owned()],
            is_object: vec![matches!(result, Type::Record(_))],
            typed_forms: vec![TypedForm::of(None, &result)],
            indexes: HashMap::new(),
        };
        fields.add_inside(&result, "", plan, &mut HashMap::new());
        fields
    }

    fn add_inside(&mut self, ty: &Type, prefix: &str, plan: &Plan, known: &mut HashMap<String, usize>) {
        let record = match ty {
            Type::Option(item) | Type::List(item) => return self.add_inside(item, prefix, plan, known),
            Type::Record(record) => *record,
            _ => return,
        };
        for (position, field) in plan[record].fields.iter().enumerate() {
            if plan[record].kind == RecordKind::Choice {
                self.add_inside(&field.ty, prefix, plan, known);
                continue;
            }
            let name = format!("{prefix}{}", field.key);
            let index = *known.entry(name.clone()).or_insert_with(|| {
                self.names.push(name.clone());
                self.is_object.push(matches!(field.ty, Type::Record(_)));
                self.typed_forms.push(TypedForm::of(Some(&field.key), &field.ty));
                self.names.len() - 1
            });
            self.indexes.insert((record.0, position), index);
            self.add_inside(&field.ty, &format!("{name}."), plan, known);
        }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The index and the dotted name of each field that holds values or a list.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &str)> {
        self.names.iter().map(String::as_str).enumerate().filter(|&(index, _)| !self.is_object[index])
    }

    pub(super) fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    pub(super) fn typed_form(&self, index: usize) -> &TypedForm {
        &self.typed_forms[index]
    }

    pub(super) fn index(&self, record: RecordId, position: usize) -> Option<usize> {
        self.indexes.get(&(record.0, position)).copied()
    }

    /// Completes the `tallies` of one page. Its `result` is null if it is no match.
    pub(super) fn tally(
        &self,
        plan: &Plan,
        result: &Value,
        traces: &[Trace],
        mut tallies: Vec<Tally>,
    ) -> Vec<Tally> {
        for (tally, trace) in tallies.iter_mut().zip(traces) {
            tally.unconverted += trace.unconverted;
            tally.several += trace.several;
        }
        let mut counter = Counter { fields: self, plan, tallies };
        counter.field(0, &plan.type_of(&plan.result), result);
        counter.tallies
    }
}

struct Counter<'f> {
    fields: &'f Fields,
    plan: &'f Plan,
    tallies: Vec<Tally>,
}

impl Counter<'_> {
    fn field(&mut self, field: usize, ty: &Type, value: &Value) -> bool {
        let is_filled = self.value(field, ty, value);
        self.tallies[field].total += 1;
        self.tallies[field].filled += u64::from(is_filled);
        is_filled
    }

    /// Counts what is inside a value of `field`, and says whether it has data.
    fn value(&mut self, field: usize, ty: &Type, value: &Value) -> bool {
        let plan = self.plan;
        match (ty, value) {
            (Type::Option(inner), _) => self.value(field, inner, value),
            (Type::List(item), Value::Array(items)) => {
                self.tallies[field].items += items.len() as u64;
                items.iter().fold(false, |has_data, one| self.value(field, item, one) | has_data)
            }
            (Type::Record(record), _) if plan[*record].kind == RecordKind::Choice => {
                let chosen = plan[*record].fields.iter().find(|one| self.fits(&one.ty, value));
                self.value(field, chosen.map_or(&Type::Datum, |chosen| &chosen.ty), value)
            }
            (Type::Record(record), _) => {
                plan[*record].fields.iter().enumerate().fold(false, |has_data, (position, member)| {
                    let inner = value.get(position).unwrap_or(&value[&member.key]);
                    let index = self.fields.index(*record, position);
                    index.is_some_and(|index| self.field(index, &member.ty, inner)) | has_data
                })
            }
            _ if has_data(value) => {
                self.tallies[field].show(|| shortened(&value.to_string()));
                true
            }
            _ => false,
        }
    }

    fn fits(&self, ty: &Type, value: &Value) -> bool {
        let fields = self.plan.fields(ty);
        match (ty, value) {
            (Type::Record(_), Value::Object(members)) => {
                fields.iter().all(|field| members.contains_key(&field.key))
            }
            (Type::Record(record), Value::Array(items)) => {
                self.plan[*record].kind == RecordKind::Tuple && items.len() == fields.len()
            }
            _ => matches!((ty, value), (Type::List(_), Value::Array(_))),
        }
    }
}

fn has_data(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => items.iter().any(has_data),
        Value::Object(members) => members.values().any(has_data),
        _ => true,
    }
}
