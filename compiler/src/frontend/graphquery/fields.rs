//! Lowers fields and their children.

use std::collections::HashMap;

use super::Lowering;
use super::parse::{Call, Children, Field, Query};
use super::selection::{Selection, Sourced};
use crate::ir::{Builder, Expr, Field as Alternative, Record, RecordKind, Step, Type};

impl<'t> Lowering<'t> {
    pub(super) fn query(&mut self, query: &Query<'t>) -> Expr {
        let input = Sourced::INPUT;
        match query {
            Query::Object(fields) => self.object("", fields, input),
            Query::Bare(field) => match self.level(std::slice::from_ref(field), input).pop() {
                Some((_, value)) => value,
                None => self.builder.plan.record("", Vec::new()),
            },
        }
    }

    /// The name and value of each of `fields` that is not hidden.
    fn level(&mut self, fields: &[Field<'t>], parent: Sourced) -> Vec<(&'t str, Expr)> {
        // All the pipelines come first, since children may refer to later fields of this level.
        let depth = self.levels.len();
        self.levels.push(Vec::new());
        let mut converted = Vec::new();
        for field in fields {
            let (selection, value) = match &field.declared {
                Some(declared) => self.typed_field(field, declared, parent),
                None => self.alternatives(field, parent),
            };
            self.levels[depth].push((field.name, selection));
            converted.push(value);
        }
        let mut values = Vec::new();
        for (index, (field, converted)) in fields.iter().zip(converted).enumerate() {
            let since = self.builder.plan.now();
            self.path.push(field.name);
            let value = converted.unwrap_or_else(|| self.value(field, parent, depth, index));
            self.path.pop();
            self.builder.plan.place(since, field.span.clone());
            values.extend((!field.is_hidden()).then_some((field.name, value)));
        }
        self.levels.pop();
        values
    }

    fn object(&mut self, name: &str, fields: &[Field<'t>], parent: Sourced) -> Expr {
        let values = self.level(fields, parent);
        let last: HashMap<&str, usize> =
            values.iter().enumerate().map(|(index, &(name, _))| (name, index)).collect();
        let output = values.into_iter().enumerate().filter(|(index, (name, _))| last[name] == *index);
        self.builder.plan.record(name, output.map(|(_, (name, value))| (name.to_owned(), value)).collect())
    }

    /// The value of a field, which is at `index` in the level at `depth`.
    fn value(&mut self, field: &Field<'t>, parent: Sourced, depth: usize, index: usize) -> Expr {
        let whole = self.levels[depth][index].1;
        let (Children::Objects(fields) | Children::List(fields)) = &field.children else {
            return match &field.children {
                Children::Object(fields) => self.object(field.name, fields, whole),
                _ => whole.selection.text(&mut self.builder).into(),
            };
        };
        let item_name = format!("{} item", field.name);
        let (all, removals) = self.before_removals(field, parent).unwrap_or((whole, &[]));
        let selection = all.selection;
        let item = self.builder.start_list(&selection.items());
        // Under an array, the field's own name means the current item.
        let current = all.then(selection.with_items(item), &self.builder);
        let current = self.pipeline(field, removals, current).0;
        self.levels[depth][index].1 = current;
        self.requirements.push(Vec::new());
        let values = match field.children {
            Children::Objects(_) => vec![self.object(&item_name, fields, current)],
            _ => {
                let values = self.level(fields, current);
                of_one_type(values, item_name, &mut self.builder)
            }
        };
        self.levels[depth][index].1 = whole;
        let ty = values.first().map_or(Type::Text, |value| self.builder.plan.type_of(value));
        let requirements = self.requirements.pop().unwrap_or_default();
        let list = self.builder.end_list(field.name, ty, item, selection.items(), |_, list| {
            let pushes = values.into_iter().map(|value| Step::Push(list, value)).collect();
            Step::all_if(Expr::all(requirements), pushes)
        });
        Expr::Take(list)
    }

    /// The nodes of a list whose pipeline ends in `remove`, and those calls. Each item gets a copy of its own, so
    /// one that is removed from the item around it, as a reply is from a comment, is still there.
    fn before_removals<'f>(
        &mut self,
        field: &'f Field<'t>,
        parent: Sourced,
    ) -> Option<(Sourced, &'f [Call<'t>])> {
        let [calls] = &field.pipelines[..] else { return None };
        let (selecting, removals) = calls.split_at(calls.iter().rposition(|call| call.name != "remove")? + 1);
        let all = (!removals.is_empty()).then(|| self.pipeline(field, selecting, parent).0)?;
        matches!(all.selection, Selection::Nodes { texts: None, .. }).then_some((all, removals))
    }
}

/// The values themselves if they have one type, or else as the alternatives of a choice.
fn of_one_type(values: Vec<(&str, Expr)>, name: String, builder: &mut Builder) -> Vec<Expr> {
    let (mut fields, mut indexes): (Vec<Alternative>, Vec<usize>) = (Vec::new(), Vec::new());
    for (key, value) in &values {
        let ty = builder.plan.type_of(value);
        indexes.push(fields.iter().position(|field| field.ty == ty).unwrap_or_else(|| {
            fields.push(Alternative::new(*key, ty));
            fields.len() - 1
        }));
    }
    let values = values.into_iter().map(|(_, value)| value);
    if fields.len() < 2 {
        return values.collect();
    }
    let choice = builder.plan.record_type(Record { name, fields, kind: RecordKind::Choice });
    values.zip(indexes).map(|(value, index)| Expr::Alternative(choice, index, Box::new(value))).collect()
}
